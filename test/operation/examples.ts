import { events, services } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { Environment } from './environment.js';

const DIR = 'examples/preview-environment';

export function examples() {
  test('the example of expiry is torn down on time, stays Expired, and can be revived', async ({ box, expect }) => {
    const env = new Environment(box, 'brief');
    await box.kubectl(['apply', '-f', `${DIR}/expiry.yaml`]);
    // However slow the machine, it is provisioned first. After that the test need not wait for the example's time.
    const { metadata } = await env.edit({ ttl: '1h' });
    await env.phase('Reconciled');
    // No workflow waits for the expiry.
    await env.settled();
    await env.edit({ ttl: `${Date.now() - Date.parse(metadata.creationTimestamp) + 3000}ms` });

    const { expiresAt, ...status } = await env.phase('Expired');
    expect(status).toMatchObject({ ready: '0/1', owesTeardown: false });
    expect(Date.parse((await box.event('TornDown')).firstTimestamp)).toBeGreaterThanOrEqual(
      Date.parse(expiresAt) - 1000,
    );
    expect((await env.settled()).startTime.getTime()).toBeLessThan(Date.parse(expiresAt) + 15_000);
    expect((await box.event('TornDown')).message).toBe('Torn down');
    expect(await env.children()).toEqual([]);

    await env.edit({ ttl: '1h' });
    expect((await env.phase('Reconciled')).ready).toBe('1/1');
  });

  test('the example environment comes up, shows its outputs, and leaves nothing', async ({ box, expect }) => {
    const env = new Environment(box, 'preview');
    await box.kubectl(['apply', '-f', `${DIR}/account.yaml`, '-f', `${DIR}/environment.yaml`]);
    const { applications, operationId: id, message } = await env.phase('Reconciled');
    expect(id).toMatch(/^[0-9a-f]{32}$/);
    expect(message).toBe('5/5 ready');
    expect(applications[0]).toEqual({
      name: 'database',
      appDeployment: `${id}-database`,
      phase: 'Ready',
      outputs: { id: `db-${id}` },
      secretOutputs: { secretName: `${id}-database-outputs`, keys: ['password'] },
    });
    expect(applications[4].outputs.address).toBe((await box.kube.get(services, box.at(`web-${id}`))).spec.clusterIP);
    expect((await box.kubectl(['get', 'operations'])).stdout).toMatch(/preview +Reconciled +True +5\/5 +20\S+Z/);
    const owners = (await env.children()).map(({ metadata }) => metadata.ownerReferences[0].uid);
    expect(owners).toEqual(Array(5).fill((await env.get()).metadata.uid));

    await env.deleted();
    expect(await env.children()).toEqual([]);
    await expect.poll(() => box.leftovers(), { timeout: 30_000 }).toEqual([]);
  });

  test('the example of a failure is compensated, and keeps its cause', async ({ box, expect }) => {
    const env = new Environment(box, 'broken');
    await box.kubectl(['apply', '-f', `${DIR}/failure.yaml`]);
    const { message, operationId } = await env.reason('ProvisionFailed');
    expect(message).toMatch(/^Application api failed: .*exit code 3: Migration 42 failed[^.]*\. It was undone: [^.]*$/);
    expect(await env.children()).toEqual([]);
    const involved = (await box.list(events)).map(({ involvedObject }) => involvedObject.name);
    expect(involved).toContain(`${operationId}-database`);
    expect(involved).not.toContain(`${operationId}-web`);
  });
}
