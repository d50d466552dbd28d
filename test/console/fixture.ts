// One cluster, one `windlass run`, one `windlass console` and one browser, for all of the tests.
import { cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { serviceAccounts } from '../../api/objects.js';
import { ROOT } from '../support/command.js';
import { grant } from '../support/rights.js';
import { Sandbox } from '../support/sandbox.js';
import { startStack } from '../support/stack.js';
import { faultsOf, launchChromium, WIDE } from './browser.js';

const HERE = join(ROOT, 'test/console');
const PATIENCE_MS = Number(process.env.TEST_PATIENCE_MS ?? 60_000);
const PACKAGES = {
  WINDLASS_PROVISIONER_FOLDERS: ['notes', 'shelf'].map((name) => join(HERE, 'packages', name)).join(delimiter),
};

async function startWorld(stack, browser) {
  const catalog = join(stack.dir, 'catalog');
  for (const source of [join(ROOT, 'examples/catalog'), join(HERE, 'catalog')]) {
    cpSync(source, catalog, { recursive: true });
  }
  async function startConsole(kubeconfig: string, ...flags: string[]) {
    const command = stack.launch(['console', '--catalog', catalog, ...flags], { ...PACKAGES, KUBECONFIG: kubeconfig });
    const [url, origin, token] = await command.says(/(http:\S+)\/#token=(\S+)/);
    const request = (path: string, body?: object) =>
      fetch(`${origin}/api/${path}`, {
        headers: { authorization: `Bearer ${token}` },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
    return { command, url, origin, token, request };
  }
  const [windlass, admin] = await Promise.all([stack.serve('run', PACKAGES), startConsole(stack.cluster.kubeconfig)]);
  return { stack, browser, windlass, admin, startConsole, box: (name: string) => Sandbox.create(stack, name) };
}

export const scenario = test.extend({
  world: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await launchChromium();
      const stack = await startStack();
      try {
        await use(await startWorld(stack, browser));
      } finally {
        await Promise.all([browser.close(), stack.stop()]);
      }
    },
    { scope: 'worker' },
  ],
  /** Opens a console's address, and then a view. Any script error, or request to another server, fails the test. */
  visit: async ({ world, task }, use) => {
    const context = await world.browser.newContext({ viewport: WIDE, reducedMotion: 'reduce' });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = faultsOf(context);
    await use(async (view = '', { url, origin } = world.admin) => {
      const page = await context.newPage();
      page.on('pageerror', (error) => faults.push(error.stack));
      page.on(
        'request',
        (request) => [origin, 'data:'].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
      );
      await page.goto(url);
      if (view) await page.goto(`${origin}/#/${view}`);
      return page;
    });
    for (const page of task.result?.state === 'fail' ? context.pages() : []) {
      console.error(`${task.name}: ${page.url()} shows\n${await page.locator('body').innerText()}`);
    }
    await context.close();
    expect(faults).toEqual([]);
  },
});

/** An account with no rights, and the way to give it some in its namespace. */
export async function newUser(box: Sandbox, name: string) {
  const metadata = box.at(name);
  await box.kube.create(serviceAccounts, { metadata });
  return {
    kubeconfig: await box.stack.cluster.serviceAccountKubeconfig(box.namespace, name),
    grant: (rules: object[]) => grant(box.kube, box.namespace, metadata, rules),
  };
}
