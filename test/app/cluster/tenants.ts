import { expect } from 'vitest';
import { configMaps } from '../../../api/objects.js';
import { AppBox, puppet } from '../app-box.js';
import { appTest as test } from '../fixture.js';

test('forty Apps that wait in one namespace hold up no other App, and no process', async ({ apps, site }) => {
  const names = Array.from({ length: 40 }, (_, index) => `stuck-${index}`);
  // An object that is missing is waited for like a pod whose image is mistyped, and costs the cluster less.
  const waits = puppet({
    apply: `await this.note(this.serviceName);
      await this.waitUntilReady({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: this.serviceName } })`,
  });
  await Promise.all(names.map((name) => apps.add(name, waits)));

  const other = await AppBox.create(site.stack);
  await other.install('app', puppet());
  for (const name of names) await apps.says(name, /Waiting for ConfigMap/);
  await Promise.all([other.remove('app'), apps.install('neighbour', puppet())]);
  other.close();

  // The first to start has lost its process to a later one. It runs again once its wait is over, in the same attempt.
  const [first] = apps.notes;
  await apps.kube.create(configMaps, { metadata: apps.box.at(first) });
  await apps.reason(first, 'Running');
  expect(apps.notes.toSorted()).toEqual([...names, first].toSorted());
  // The cluster is shared, and should not have to poll for the rest.
  await Promise.all(names.map((name) => apps.annotate(name, { 'windlass.dev/abandon': 'true' })));
  await Promise.all(names.map((name) => apps.delete(name)));
});
