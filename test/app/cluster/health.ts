import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { puppet } from '../app-box.js';
import { appTest as test } from '../fixture.js';

test('status follows the pods, and no provisioner runs for that', async ({ apps, site }) => {
  const healthy = join(site.stack.dir, `${apps.namespace}-healthy`);
  const readinessProbe = { exec: { command: ['test', '-e', healthy] }, periodSeconds: 1, failureThreshold: 1 };
  const containers = [{ name: 'web', image: 'busybox', command: ['sleep', '600'], readinessProbe }];
  const labels = { is: 'web' };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  const web = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec };
  await apps.add('app', puppet({ web, apply: 'await this.note(argument); await this.apply(this.spec.web)' }));
  expect((await apps.reason('app', 'PodsNotReady')).phase).toBe('Installing');
  writeFileSync(healthy, '');
  await apps.reason('app', 'Running');

  rmSync(healthy);
  expect(await apps.reason('app', 'PodsNotReady')).toMatchObject({
    phase: 'Degraded',
    message: 'No pod of the Deployment web is ready',
    conditions: expect.arrayContaining([expect.objectContaining({ type: 'Ready', status: 'False' })]),
  });
  // No run stays open to poll.
  await apps.settled('app');
  writeFileSync(healthy, '');
  await apps.reason('app', 'Running');
  expect(apps.notes).toEqual(['create']);
  await apps.remove('app');
});
