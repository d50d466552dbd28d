import { secrets } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { Environment } from './environment.js';

export function deletion() {
  test('expiry can be put off, and then deletes it, in reverse order', async ({ box, expect }) => {
    const env = new Environment(box);
    const api = env.app('api', ['db'], { teardown: box.job('-api', box.gate('go')) });
    await env.provisioned([env.app('db'), api], { ttl: '1h' });
    const first = Date.now() + 3000;
    await env.edit({ expireAt: new Date(first).toISOString() });
    await env.edit({ expireAt: new Date(first + 2000).toISOString() });
    await box.noted('-api');
    const { deletionTimestamp } = (await env.get()).metadata;
    // Timestamps have whole seconds.
    expect(Date.parse(deletionTimestamp)).toBeGreaterThan(first + 1000);
    expect((await env.says(/^2 left to tear down\. api: Running Job/)).phase).toBe('Deleting');
    box.open('go');
    await env.gone();
    expect(box.ledger()).toEqual(['+db', '+api', '-api', '-db']);
  });

  test('suspending holds back its applications, expiry and teardown. Abandoning lets all go', async ({
    box,
    expect,
  }) => {
    const env = new Environment(box);
    await env.create([env.running('db', '+db', box.gate('go')), env.app('api', ['db'])]);
    await box.noted('+db');
    await env.annotate('suspend', 'true');
    await env.reason('Suspended');
    box.open('go');
    await env.status('half ready', ({ ready }) => ready === '1/2');
    await env.edit({ ttl: '1s' });
    expect((await env.reason('Suspended')).phase).toBe('Reconciling');
    await env.delete();
    expect((await env.reason('Suspended')).phase).toBe('Deleting');
    await env.annotate('abandon', 'true');
    await env.gone();
    expect(await env.children()).toEqual([]);
    expect(box.ledger()).toEqual(['+db']);
  });

  test('a teardown whose Secret is gone waits for it, and counts no attempt', async ({ box, expect }) => {
    const env = new Environment(box);
    const container = { env: [{ name: 'KEY', valueFrom: { secretKeyRef: { name: 'cloud', key: 'key' } } }] };
    await env.provisioned([env.app('db', [], { teardown: box.job('-db $KEY', '', { container }) })]);
    const name = await env.child('db');
    await env.delete();
    const { message, conditions } = await env.reason('SecretMissing');
    expect(message).toMatch(
      /db: The teardown needs the Secret cloud, which is gone\. Create it again.*windlass abandon/,
    );
    expect(conditions.map(({ type }) => type)).toContain('Stalled');
    await box.kube.create(secrets, { metadata: box.at('cloud'), stringData: { other: 'x' } });
    expect((await box.says(name, /the key key of the Secret cloud/)).work.failures).toBe(0);
    await box.kube.merge(secrets, box.at('cloud'), { stringData: { key: 'found' } });
    await env.gone();
    expect(box.ledger()).toEqual(['+db', '-db found']);
  });

  test('a teardown Job whose Secret goes before its pod starts is stopped, and not counted', async ({
    box,
    expect,
  }) => {
    await box.kube.create(secrets, { metadata: box.at('cloud'), stringData: { key: 'x' } });
    const initContainers = [box.job('init', box.gate('go')).template.spec.containers[0]].map((one) => ({
      ...one,
      name: 'init',
    }));
    const container = { envFrom: [{ secretRef: { name: 'cloud' } }] };
    await box.provisioned('app', { teardown: box.job('-app', '', { container, pod: { initContainers } }) });
    await box.delete('app');
    await box.noted('init');
    await box.kube.delete(secrets, box.at('cloud'));
    box.open('go');
    expect((await box.reason('app', 'SecretMissing')).work.failures).toBe(0);
  });
}
