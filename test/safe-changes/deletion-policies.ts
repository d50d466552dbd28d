import { appDeployments } from '../../api/app-deployment.js';
import { events } from '../../api/objects.js';
import { Environment } from '../operation/environment.js';
import { cli } from '../support/cli.js';
import { feature as test } from '../support/feature.js';
import { until } from '../support/until.js';

export function deletionPolicies() {
  test('Protect refuses a deletion once it has been Ready, and Retain lets go', async ({ box, expect }) => {
    await box.create('never', {
      deletionPolicy: 'Protect',
      provision: box.job('+never', 'exit 1'),
      retry: { attempts: 1 },
    });
    await box.reason('never', 'ProvisionFailed');
    await box.deleted('never');
    await box.provisioned('db', { deletionPolicy: 'Protect' });
    await expect(box.delete('db')).rejects.toThrow('deletionPolicy: Protect');
    await box.provisioned('other', { provision: box.job('+other') });
    expect((await cli(box, 'delete appdeployments other db').result()).output).toContain('Protect');
    await box.edit('db', { deletionPolicy: 'Retain' });
    await box.deleted('db');
    expect((await box.event('Retained')).message).toContain('its deletionPolicy is Retain');
    expect(box.ledger()).toEqual(['+never', '-never', '+db', '+other']);
  });

  test('an edit of the policy counts for a deletion that follows at once', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db')]);
    await env.edit({ applications: [env.app('db', [], { deletionPolicy: 'Protect' })] });
    await expect(env.delete()).rejects.toThrow('Protect');
    await env.status('protected', ({ applications }) => applications[0].protected);
    await env.edit({ applications: [env.app('db')] });
    await env.deleted();
    expect(box.ledger()).toEqual(['+db', '-db']);
  });

  test('nothing tears down a protected application: no undo, edit, expiry or deletion', async ({ box, expect }) => {
    const env = new Environment(box);
    const db = (deletionPolicy) => env.app('db', ['net'], { deletionPolicy });
    await env.create([env.app('net'), db('Protect'), env.running('api', '+api', 'exit 1', ['db'])]);
    expect((await env.reason('ProvisionFailed')).message).toMatch(/These remain.*db.*net/);
    await expect(env.delete()).rejects.toThrow('its application db has deletionPolicy: Protect');
    await expect(box.kube.delete(appDeployments, box.at(await env.child('db')))).rejects.toThrow('Protect');

    await env.edit({ applications: [env.running('net', 'changed', '')] });
    await env.says(/drops an application.*Protect on db/);
    await env.edit({ applications: [env.app('net'), db('Protect')], ttl: '1s' });
    expect((await env.says(/has expired.*Protect on db/)).phase).toBe('Failed');
    expect(box.ledger()).toEqual(['+net', '+db', '+api', '-api']);

    await env.edit({ applications: [env.app('net'), db('Retain')] });
    await env.gone();
    expect(box.ledger().slice(4)).toEqual([]);
    const says = async (text) => (await box.list(events)).some(({ message }) => message.includes(text));
    await until('the Event', () => says('net is not torn down, because db is retained and depends on it'));
  });
}
