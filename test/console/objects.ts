import { expect } from 'vitest';
import { operations } from '../../api/operation.js';
import { systems } from '../../api/system.js';
import { ROOT } from '../support/command.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { button, byKeyboard, inspect, link, NARROW, sees } from './browser.js';
import { scenario } from './fixture.js';

const MARKUP = '<img src=x onerror=alert(1)>';

scenario.concurrent('a graph turns Ready while it is watched', async ({ world, visit }) => {
  const box = await world.box('previews');
  const application = (name, dependencies, script = '') => ({
    name,
    dependencies,
    provision: box.job(name, script),
    teardown: box.job(name),
  });
  const applications = [
    application(
      'database',
      [],
      `echo Created the database; ${emit({ host: 'db.previews.svc', url: 'https://db.example/', trap: 'javascript:alert(1)' })}`,
    ),
    application('queue', []),
    application('orders', ['database', 'queue'], box.gate('orders')),
    application('web', ['orders', 'database']),
  ];
  const page = await visit('objects/Operation/previews/pr-418');
  await sees(page, 'There is no Operation previews/pr-418');
  await inspect(page, 'detail-missing');
  await box.kube.create(operations, { metadata: box.at('pr-418'), spec: { applications } });

  const graph = page.getByRole('group', { name: 'Steps' });
  await graph.locator('.node.working', { hasText: /^\s*orders/ }).waitFor();
  await sees(page, '2 of 4 ready');
  expect(await graph.locator('.node.waiting').textContent()).toMatch(/web[^]*after orders, database/);
  await inspect(page, 'detail-graph');
  await link(graph, 'orders').click();
  await button(page, 'Restart the Job').click();
  await page.keyboard.press('Escape');
  await page.goBack();
  box.open('orders');
  await sees(page, '4 of 4 ready');
  expect(await graph.locator('.node.ready').count()).toBe(4);
  expect(box.ledger().filter((entry) => entry === 'orders')).toHaveLength(1);
  expect(await link(page, 'Workflow').getAttribute('href')).toContain(world.stack.cluster.temporal.uiUrl);
  const outputs = page.locator('.card', { has: page.getByRole('heading', { name: 'Outputs' }) });
  expect(await outputs.innerText()).toMatch(/database[^]*db\.previews\.svc[^]*javascript:alert/);
  expect(await outputs.locator('a').evaluateAll((all) => all.map(({ href }) => href))).toEqual(['https://db.example/']);
  await inspect(page, 'detail-outputs');

  await link(graph, 'database').click();
  const dependencies = page.getByRole('group', { name: 'Dependencies' });
  await dependencies.waitFor();
  expect(await dependencies.locator('.node :is(a, b)').allTextContents()).toEqual(['database', 'orders', 'web']);
  await sees(page, 'db.previews.svc');
  await button(page, 'Show the log').click();
  await sees(page, 'Created the database');
  await inspect(page, 'detail-dependencies');
});

scenario.concurrent(
  'a failure comes first, shows its log as text, and is retried by keyboard',
  async ({ world, visit }) => {
    const box = await world.box('billing');
    const script = `[ -e mended ] || { echo Applying 0042_invoices.sql; echo 'ERROR: no table ${MARKUP}'; exit 3; }`;
    await box.create('ledger');
    await box.create('migrations', {
      provision: box.job('migrate', script),
      retry: { attempts: 1 },
      onFailure: 'Keep',
    });
    await box.create('reports', { dependencies: ['migrations'] });
    const page = await visit();
    await page.getByLabel('Namespace').selectOption('billing');
    await page.locator('tr.failed').waitFor();
    await page.locator('tr.ready').waitFor();
    expect(await page.locator('tbody a').allTextContents()).toEqual(['migrations', 'reports', 'ledger']);
    await page.getByLabel('Namespace').selectOption('');
    await inspect(page, 'overview');

    await page.locator('main').focus();
    await page.keyboard.press('/');
    await page.keyboard.type('billing xyzzy');
    await sees(page, 'Nothing matches');
    await inspect(page, 'overview-no-match');
    await page.getByLabel('Search').fill('billing migrations');
    await byKeyboard(page, link(page, 'migrations'));
    await sees(page.locator('.log'), `ERROR: no table ${MARKUP}`);
    await page.locator('.timeline li.failed').first().waitFor();
    expect(await page.locator('main img').count()).toBe(0);
    await inspect(page, 'detail-failed');

    await byKeyboard(page, button(page, 'Suspend'));
    await button(page, 'Resume').waitFor();
    expect((await box.get('migrations')).metadata.annotations['windlass.dev/suspend']).toBe('true');
    await page.goBack();
    await page.getByLabel('Search').fill('billing suspended provision failed');
    await page.locator('footer', { hasText: '1 resource' }).waitFor();
    await page.getByLabel('Search').fill('billing migrations');
    await link(page, 'migrations').click();

    // The second half of a double click lands on what the button has become.
    const asked = [];
    page.on('request', (request) => request.method() === 'POST' && asked.push(/\w+(?=\?)/.exec(request.url())[0]));
    await button(page, 'Resume').click();
    await button(page, 'Suspend').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    box.open('mended');
    await byKeyboard(page, button(page, 'Retry'));
    await page.locator('.title .badge.ready').waitFor();
    expect(asked).toEqual(['resume', 'retry']);
    await box.phase('reports', 'Ready');
    await page.goBack();
    expect(await page.getByLabel('Search').inputValue()).toBe('billing migrations');
  },
);

scenario.concurrent("a System's versions show what they share, and one is released", async ({ world, visit }) => {
  const box = await world.box('shop');
  const files = ['0-system', 'a', 'b', 'c'].flatMap((name) => ['-f', `${ROOT}examples/order-system/${name}.yaml`]);
  expect(await box.kubectl(['apply', ...files])).toMatchObject({ code: 0 });
  const page = await visit('objects/System/shop/order');
  await button(page, 'Release c').waitFor();
  await button(page, 'Release b').click();
  await inspect(page, 'system-release');
  await button(page.getByRole('dialog'), 'Release').click();
  await sees(page.locator('.version.chosen'), 'Released');
  await until('the release', async () => (await box.kube.get(systems, box.at('order'))).status.release === 'b');

  const bars = (component) =>
    page
      .getByRole('row', { name: component })
      .locator('td')
      .evaluateAll((cells) =>
        cells.map(
          (cell) => `${cell.colSpan} ${cell.firstElementChild.classList[1]} ${cell.querySelector('small').textContent}`,
        ),
      );
  expect(await bars('worker')).toEqual(['3 serving From a, shared by 3 versions']);
  expect(await bars('order-ui')).toEqual(['1 running From a', '2 serving From b, shared by 2 versions']);
  await inspect(page, 'system');

  const spec = async () => (await box.kube.get(systems, box.at('order'))).spec;
  const withdraw = async () => {
    await button(page, 'Withdraw').click();
    await until('the withdrawal', async () => (await spec()).release === 'b');
    await button(page, 'Withdraw').waitFor({ state: 'detached' });
  };
  await box.kube.merge(systems, box.at('order'), { spec: { release: 'unknown' } });
  await sees(page, 'The release of unknown is requested');
  await withdraw();
  await button(page, 'Suspend').click();
  await page.locator('.title .badge', { hasText: 'Suspended' }).waitFor();
  await button(page, 'Release c').click();
  await button(page.getByRole('dialog'), 'Release').click();
  await sees(page, 'It waits until the System is resumed');
  await inspect(page, 'system-request');
  await withdraw();

  await page.setViewportSize(NARROW);
  await until('the release and its images to be in view', () =>
    page.locator('.version.chosen, .bar.serving code').evaluateAll(
      (all) =>
        all.length === 4 &&
        all.every((one) => {
          const { left, right } = one.getBoundingClientRect();
          return left >= document.querySelector('.matrix th').getBoundingClientRect().right && right <= innerWidth;
        }),
    ),
  );
});

scenario.concurrent('after an undo, the graph shows what failed and what never started', async ({ world, visit }) => {
  const box = await world.box('staging');
  const application = (name, dependencies, script = '') => ({
    name,
    dependencies,
    provision: box.job(name, script),
    teardown: box.job(name),
    retry: { attempts: 1 },
  });
  const withSchema = (script) => ({
    applications: [
      application('database'),
      application('schema', ['database'], script),
      application('web', ['schema']),
    ],
  });
  await box.kube.create(operations, { metadata: box.at('env'), spec: withSchema('exit 3') });
  const page = await visit('objects/Operation/staging/env');
  const graph = page.getByRole('group', { name: 'Steps' });
  const after = async (badge) => {
    await page.locator('.title .badge', { hasText: badge }).waitFor();
    return graph.locator('.node small').allTextContents();
  };
  expect(await after('Failed')).toEqual(['Torn down', 'Failed', 'Not started']);
  expect(await link(graph, 'schema').getAttribute('href')).toContain(world.stack.cluster.temporal.uiUrl);
  await inspect(page, 'detail-undone');

  await box.kube.merge(operations, box.at('env'), { spec: withSchema('') });
  await after('Reconciled');
  await box.kube.merge(operations, box.at('env'), { spec: withSchema('exit 4') });
  await sees(page, 'the last good applications are back');
  expect(await after('Failed')).toEqual(['Ready', 'Rolled back', 'Ready']);
  await inspect(page, 'detail-rolled-back');
});

scenario.concurrent('when the undo fails too, each log is under its own step', async ({ world, visit }) => {
  const box = await world.box('imports');
  await box.create('schema', {
    provision: box.job('+schema', 'echo ERROR: column email exists; exit 3'),
    teardown: box.job('-schema', 'echo ERROR: the table is locked; exit 4'),
    retry: { attempts: 1, initialBackoff: '1h', maxBackoff: '1h' },
  });
  await box.reason('schema', 'UndoFailed');
  const page = await visit('objects/AppDeployment/imports/schema');
  await sees(page, 'The undo is failing');
  await sees(page.locator('.log').nth(1), 'locked');
  expect(await page.locator('.log').allInnerTexts()).toEqual([
    expect.stringMatching(/^Provision \(failed\)[^]*column email exists\s*$/),
    expect.stringMatching(/^Undo: teardown \(failed\)[^]*the table is locked\s*$/),
  ]);
  await inspect(page, 'detail-undo-failing');
  await box.edit('schema', { teardown: box.job('-schema') });
  await box.reason('schema', 'ProvisionFailed');
});
