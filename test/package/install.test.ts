// The package as users get it: installed outside the checkout, without its development dependencies.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Command, ROOT } from '../support/command.js';

const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
afterAll(() => rmSync(dir, { recursive: true, force: true }));

async function succeed(program, args, cwd = ROOT) {
  const { code, output } = await new Command(program, args, { cwd }).result();
  expect(code, output).toBe(0);
  return output;
}

const sources = {
  async 'npm pack'() {
    await succeed('npm', ['pack', '--pack-destination', dir]);
    return join(
      dir,
      readdirSync(dir).find((file) => file.endsWith('.tgz')),
    );
  },
  // This is the last commit, not the work tree.
  'a git URL': () => `git+file://${ROOT}`,
};

const USER_CODE = `
import { type AppDeploymentManifest, Windlass } from 'windlass';
export async function url(manifest: AppDeploymentManifest): Promise<unknown> {
  // @ts-expect-error -- the spec is typed
  manifest.spec.onFailure = 'Ignore';
  return (await (await Windlass.connect()).apply(manifest)).outputs?.url;
}`;

/** The page, each file that it names, and the catalog that the package ships. */
async function expectConsole(origin: string, token: string) {
  const get = async (path: string) => {
    const response = await fetch(origin + path, { headers: { authorization: `Bearer ${token}` } });
    expect(response.status, path).toBe(200);
    return response.text();
  };
  const files = [...(await get('/')).matchAll(/(?:href|src)="(\/.+?)"/g)].map(([, path]) => path);
  expect(files).toContain('/page.js');
  expect((await Promise.all(files.map(get))).join()).toContain('wl-shell');
  expect(await get('/api/catalog')).toContain('"hello"');
}

async function useConsoleAndProvisioner(project: string) {
  const windlass = (line: string) =>
    new Command(join(project, 'node_modules/.bin/windlass'), line.split(' '), { cwd: project });
  const dev = windlass('dev --no-examples --dir cluster');
  try {
    const [, origin, token] = await dev.says(/Console: +(http:\S+)\/#token=(\S+)\s/);
    await expectConsole(origin, token);
    const installed = await windlass('app install hello --yes --kubeconfig cluster/kubeconfig').result();
    expect(installed).toMatchObject({ code: 0, output: expect.stringContaining('hello is Running') });
  } finally {
    await dev.stop();
  }
}

test.concurrent.for(Object.keys(sources))(
  'installed from %s, it runs the quick start, the console and an App, and has types',
  async (source) => {
    const project = join(dir, source.replaceAll(' ', '-'));
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{"type": "module"}');
    await succeed('npm', ['install', '--prefer-offline', await sources[source]()], project);
    expect(await succeed('npx', ['--no-install', 'windlass', 'dev', '--once'], project)).toMatch(
      /web +Ready[^]*network +Gone/,
    );
    await useConsoleAndProvisioner(project);

    writeFileSync(join(project, 'user.ts'), USER_CODE);
    await succeed(
      join(ROOT, 'node_modules/.bin/tsc'),
      ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'user.ts'],
      project,
    );
  },
);
