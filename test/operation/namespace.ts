// What happens when Kubernetes itself deletes things: a namespace, or an owner's dependants.
import { appDeployments } from '../../api/app-deployment.js';
import { LABEL } from '../../api/labels.js';
import { guardFor } from '../../api/manifests/namespace-guard.js';
import { namespaces } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import { feature as test } from '../support/feature.js';
import type { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { Environment } from './environment.js';

/** A dry run, repeated until the API server's copy of the objects has caught up. Gives `allowed`, or the refusal. */
export function tryDeleting(box: Sandbox, expected: 'allowed' | 'refused') {
  return until(`deleting the namespace to be ${expected}`, async () => {
    const answer = await box.kube.delete(namespaces, { name: box.namespace }, { dryRun: ['All'] }).then(
      () => 'allowed',
      ({ message }) => message,
    );
    return (answer === 'allowed') === (expected === 'allowed') && answer;
  });
}

export function guard() {
  test('a namespace is guarded from the first Job until nothing is owed', async ({ box, expect }) => {
    await box.create('waiting', { dependencies: ['missing'] });
    await box.provisioned('no-teardown', { teardown: undefined });
    await box.create('app', { provision: box.job('+app', `${box.gate('go')}; exit 1`), retry: { attempts: 1 } });
    await box.noted('+app');
    expect(await tryDeleting(box, 'refused')).toContain(
      `AppDeployment app still owes a teardown, which cannot run once its namespace is being deleted. Run: windlass delete namespace ${box.namespace}`,
    );
    box.open('go');
    await box.phase('app', 'Failed');
    await tryDeleting(box, 'allowed');

    const env = new Environment(box);
    await env.provisioned([env.app('db')]);
    expect(await tryDeleting(box, 'refused')).toContain('Operation env still owes a teardown');
    await env.annotate('abandon', 'true');
    await tryDeleting(box, 'allowed');
  });

  test('in a namespace that is deleted all the same, it says how to go on, and that works', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db')]);
    const name = await env.child('db');
    await tryDeleting(box, 'refused');
    await box.kube.merge(namespaces, { name: box.namespace }, { metadata: { labels: { [LABEL.guard]: 'off' } } });
    await box.kube.delete(namespaces, { name: box.namespace });
    expect((await env.reason('NamespaceTerminating')).message).toContain(
      `windlass abandon operation/env -n ${box.namespace}`,
    );
    expect((await box.get(name)).status.work.failures).toBe(0);
    await env.annotate('abandon', 'true');
    await env.gone();
    expect(await env.children()).toEqual([]);
  });
}

export function collection() {
  test('foreground deletion keeps the order', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db'), env.app('api', ['db'])]);
    await env.deleted({ propagationPolicy: 'Foreground' });
    expect(box.ledger()).toEqual(['+db', '+api', '-api', '-db']);
  });

  test('orphans are not torn down, and a successor takes them on', async ({ box, expect }) => {
    const env = new Environment(box);
    const { operationId } = await env.provisioned([env.app('db')]);
    await env.deleted({ propagationPolicy: 'Orphan' });
    expect(await tryDeleting(box, 'refused')).toContain(`AppDeployment ${operationId}-db`);
    expect(await env.provisioned([env.app('db')])).toMatchObject({ operationId, inherited: true });
    expect(box.ledger()).toEqual(['+db']);
  });

  test('an AppDeployment that is restored with its old owner reference is not torn down', async ({ box, expect }) => {
    const env = new Environment(box);
    await env.provisioned([env.app('db')]);
    const [{ metadata, spec }] = await env.children();
    await env.annotate('abandon', 'true');
    await env.deleted();
    await box.kube.create(appDeployments, {
      metadata: { ...metadata, uid: undefined, resourceVersion: undefined },
      spec,
    });
    await box.gone(metadata.name);
    expect(box.ledger()).not.toContain('-db');
  });
}

export function switchingOff() {
  test('fails open without its CRD, and install switches it off and on', async ({ stack, box, expect }) => {
    const orphaned = guardFor({ ...operations, kind: 'Missing', plural: 'missings' });
    for (const { resource, object } of orphaned) await box.kube.apply(resource, object);
    await box.provisioned('app');
    await tryDeleting(box, 'refused');
    const install = (...flags) =>
      stack.launch(['install', ...flags], { KUBECONFIG: stack.cluster.kubeconfig }).result();
    expect((await install('--no-namespace-guard')).output).toContain('operations-namespace-guard.windlass.dev deleted');
    await tryDeleting(box, 'allowed');
    await install();
    expect(await tryDeleting(box, 'refused')).toContain('AppDeployment app');
  });
}
