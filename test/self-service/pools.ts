import { caches } from '../../api/cache.js';
import { secrets } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { Environment } from '../operation/environment.js';
import { feature as test } from '../support/feature.js';
import { gone, Platform, statusOf, Team } from './support.js';

export function pools() {
  test("an order takes a member of its Blueprint's pool, and removing the pool spares that one", async ({
    box,
    expect,
  }) => {
    const platform = new Platform(box);
    const [team] = await Promise.all([platform.team(), platform.offer({ pool: { size: 1 } })]);
    const { availableCaches } = await platform.pool();
    const status = await team.ready('pr');
    expect([status.operationName, status.fromPool, status.operationId]).toEqual([
      availableCaches[0],
      true,
      expect.any(String),
    ]);
    await platform.pool(({ availableCaches: [member] }) => member && member !== status.operationName);
    expect(box.ledger().sort()).toEqual(['+db', '+db', '+web pr']);

    await platform.apply();
    await gone(box, caches, 'preview-pool');
    expect([box.ledger().slice(3), await box.names(operations)]).toEqual([['-db'], [status.operationName]]);
    expect((await team.ready('cold')).fromPool).toBe(false);
  });

  test('a template makes a pool, and gets a member only if its whole spec is the same', async ({ box, expect }) => {
    const [team, env] = [new Team(box), new Environment(box)];
    const template = { applications: [env.app('db')], expireAt: '2099-01-01T00:00:00Z' };
    const first = await team.ready('first', { template, enableCache: true, cacheSize: 1 });
    const pool = `cache-${first.originalCacheKey}`;
    const { availableCaches } = await statusOf(box, caches, pool, 'Filled');
    expect([first.operationName, availableCaches]).toEqual([
      'first',
      [expect.stringMatching(/^cached-operation-[0-9a-f]{8}-\w{5}$/)],
    ]);
    expect((await box.kube.get(operations, box.at(availableCaches[0]))).spec.expireAt).toBeUndefined();

    const otherTeardown = { applications: [env.app('db', undefined, { teardown: box.job('-other') })] };
    const other = await team.ready('other', { template: otherTeardown, enableCache: true, cacheSize: 0 });
    expect([other.originalCacheKey, other.fromPool]).toEqual([first.originalCacheKey, false]);
    await box.kube.merge(caches, box.at(pool), { spec: { expireTime: '2098-01-01T00:00:00Z' } });
    const hit = await team.ready('hit', { template: { applications: template.applications }, enableCache: true });
    expect([hit.operationName, hit.expiresAt]).toEqual([availableCaches[0], undefined]);
    expect((await box.kube.get(caches, box.at(pool))).spec.expireTime).toBe('2098-01-01T00:00:00Z');

    await team.patch('hit', { spec: { template: { applications: [env.running('db', 'edited', '')] } } });
    expect((await team.status('hit', 'Provisioned')).operationName).toBe(hit.operationName);
    await new Environment(box, 'taken').create([env.running('db', '+foreign', '')]);
    await team.order('taken', { template: { applications: [env.app('db')] } });
    await team.status('taken', 'ObjectConflict');
    await team.deleted('taken');
    await box.kube.merge(caches, box.at(pool), { spec: { expireTime: '2020-01-01T00:00:00Z' } });
    await gone(box, caches, pool);
    expect(await box.names(operations)).toEqual([hit.operationName, 'first', 'other', 'taken']);
  });

  test('failed members are replaced one at a time after a backoff, and outdated ones at once', async ({
    box,
    expect,
  }) => {
    const env = new Environment(box);
    await box.kube.create(secrets, { metadata: box.at('cloud'), stringData: { TOKEN: 'old' } });
    const provision = box.job('+$TOKEN', '[ "$TOKEN" = new ]', {
      container: { envFrom: [{ secretRef: { name: 'cloud' } }] },
    });
    const operationTemplate = { applications: [env.app('db', undefined, { provision, teardown: undefined })] };
    await box.kube.create(caches, { metadata: box.at('pool'), spec: { operationTemplate, size: 2 } });
    const { backoff } = await statusOf(
      box,
      caches,
      'pool',
      (status) => status.backoff?.failures === 2 && status.reason === 'MemberFailed',
    );
    expect([box.ledger(), Date.parse(backoff.until) - Date.parse(backoff.at)]).toEqual([
      ['+old', '+old', '+old'],
      20_000,
    ]);

    await box.kube.merge(secrets, box.at('cloud'), { stringData: { TOKEN: 'new' } });
    const { availableCaches } = await statusOf(box, caches, 'pool', 'Filled');
    await box.kube.merge(secrets, box.at('cloud'), { stringData: { OTHER: 'x' } });
    await statusOf(
      box,
      caches,
      'pool',
      (status) => status.reason === 'Filled' && !status.availableCaches.some((name) => availableCaches.includes(name)),
    );
  });
}
