// Orders that race for a pool, and a takeover of what the original operator has left.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { blueprints } from '../../api/blueprint.js';
import { caches } from '../../api/cache.js';
import { operations } from '../../api/operation.js';
import { requirements } from '../../api/requirement.js';
import { Environment } from '../operation/environment.js';
import { gone, Platform, statusOf, Team } from '../self-service/support.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { type Rig, startRig } from './rig/rig.js';
import { Dice } from './rig/seed.js';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
  await rig.startWindlass();
});
afterAll(() => rig?.stop());

test("a takeover runs nothing, and lets no two Requirements share the original's mistake", async () => {
  const box = await Sandbox.create(rig.stack);
  const { kube } = box;
  const template = { applications: [new Environment(box).app('db')] };
  const labels = { 'operation-cache-controller.azure.github.com/cache-key': 'abc' };
  // The takeover of an Operation has tests of its own, so these are provisioned by Windlass.
  for (const name of ['claimed', 'spare'])
    await new Environment(box, name).create(
      template.applications,
      { expireAt: name === 'claimed' ? '2099-01-01T00:00:00Z' : undefined },
      { labels },
    );
  await Promise.all(['claimed', 'spare'].map((name) => new Environment(box, name).phase('Reconciled')));
  await rig.killWindlass();

  const own = ({ apiVersion, kind, metadata: { name, uid } }, operation: string) =>
    kube.merge(operations, box.at(operation), {
      metadata: { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] },
    });
  await own(
    await kube.create(caches, { metadata: box.at('cache-abc'), spec: { operationTemplate: template, size: 1 } }),
    'spare',
  );
  const team = new Team(box);
  // The original's key ignores the teardown, so a member need not have the one that was asked for.
  const asked = { applications: [{ ...template.applications[0], teardown: box.job('-asked') }] };
  for (const name of ['winner', 'loser']) {
    const requirement = await team.order(name, { template: asked, enableCache: true });
    await kube.merge(
      requirements,
      box.at(name),
      { status: { phase: 'Ready', operationName: 'claimed', operationId: '' } },
      'status',
    );
    if (name === 'winner') await own(requirement, 'claimed');
  }
  await rig.startWindlass();

  expect(await team.status('winner', 'Provisioned')).toMatchObject({
    operationName: 'claimed',
    operationId: expect.stringMatching(/./),
  });
  await team.status('loser', 'EnvironmentLost');
  expect((await statusOf(box, caches, 'cache-abc', 'Filled')).availableCaches).toEqual(['spare']);
  expect((await kube.get(operations, box.at('claimed'))).spec.expireAt).toBeUndefined();
  await team.deleted('loser');
  expect(box.ledger()).toEqual(['+db', '+db']);
  await team.deleted('winner');
  expect(box.ledger().slice(2)).toEqual(['-db']);
});

test('fifty orders that race for a pool of five share no environment and leak none, whichever write fails', async () => {
  await rig.start('worker');
  const box = await Sandbox.create(rig.stack);
  const platform = new Platform(box);
  const db = { name: 'db', provision: box.job('+ $OPERATION_ID'), teardown: box.job('- $OPERATION_ID') };
  const [team] = await Promise.all([
    platform.team(),
    platform.offer({ template: { applications: [db] }, outputs: {}, pool: { size: 5 } }),
  ]);
  const { availableCaches } = await platform.pool();

  // The first of each sort of write by each order and by the pool is refused, or made with its reply lost.
  const [dice, struck] = [new Dice('pools'), new Set<string>()];
  const lift = rig.proxy.intercept(({ method, url, body }) => {
    const [, resource] = /\/(requirements|caches|blueprints|operations)\b/.exec(url.pathname) ?? [];
    if (
      method === 'GET' ||
      !resource ||
      (resource === 'operations' && (method === 'PATCH' || url.pathname.endsWith('/status')))
    )
      return;
    const { metadata, status } = JSON.parse(body || '{}');
    const write = JSON.stringify([
      method,
      url.pathname,
      metadata?.name,
      metadata?.labels,
      status?.operationName,
      status?.orders && method === 'PATCH' && status.orders,
    ]);
    if (struck.has(write)) return;
    struck.add(write);
    return dice.pick([{ code: 503 }, { lost: true }]);
  });
  const names = Array.from({ length: 50 }, (_, index) => `e${index}`);
  await Promise.all(names.map((name) => team.order(name)));
  const all = (what: string, check) => until(what, async () => check(await team.box.list(requirements)), 480_000);
  const ready = await all(
    'all to be Ready',
    (orders) => orders.every(({ status }) => status.phase === 'Ready') && orders,
  );
  const held = ready.map(({ status }) => status.operationName);
  expect(new Set(ready.map(({ status }) => status.operationId)).size).toBe(50);
  expect((await platform.environments()).map(({ metadata }) => metadata.name).sort()).toEqual(held.toSorted());
  expect(availableCaches.filter((name) => !held.includes(name))).toEqual([]);

  await Promise.all(names.map((name) => box.kube.delete(requirements, team.box.at(name))));
  await box.kube.delete(blueprints, box.at('preview'));
  await all('all to go', (orders) => orders.length === 0);
  await gone(box, blueprints, 'preview');
  lift();
  const ids = (sign: string) =>
    box
      .ledger()
      .flatMap((line) => (line.startsWith(sign) ? [line.slice(2)] : []))
      .sort();
  expect([ids('-'), new Set(ids('+')).size, await box.names(operations), rig.casualties()]).toEqual([
    ids('+'),
    ids('+').length,
    [],
    [],
  ]);
  console.log(`${struck.size} writes failed, and ${ids('+').length} environments and members were made`);
});
