// What `windlass app remove` writes and `windlass delete` refuses, against one App in memory.
import { expect, test } from 'vitest';
import { APP_ANNOTATION, apps } from '../../api/app.js';
import { ANNOTATION } from '../../api/labels.js';
import { deleteAs } from '../../apps/store.js';
import { requireRemovable } from '../../cli/objects/removable.js';
import { found } from '../../inspect/target.js';
import { removalOptions } from '../../plan/app/spec.js';
import { readBoolean } from '../../sdk/provisioner/index.js';

const live = { metadata: { namespace: 'n', name: 'a', uid: 'u', generation: 1 }, spec: { provisioner: { size: 1 } } };
const wanted = { ...live, spec: { provisioner: { size: 1, deprovision: { 'keep-vol': false } } } };

function clusterWhere(deletion: () => Promise<void>) {
  const kube = {
    app: live,
    get: async () => kube.app,
    replace: async (_kind, { metadata, spec }) =>
      (kube.app = { metadata: { ...metadata, generation: metadata.generation + 1 }, spec }),
    delete: deletion,
  };
  return kube;
}

test('the removal options are in the App when it is deleted', async () => {
  const deleted = [];
  const kube = clusterWhere(async () => void deleted.push(kube.app.spec));
  await deleteAs(kube, live, wanted);
  expect(deleted).toEqual([wanted.spec]);
});

test('an App whose deletion is refused is not left set to lose its data', async () => {
  const kube = clusterWhere(() => Promise.reject(new Error('forbidden')));
  await expect(deleteAs(kube, live, wanted)).rejects.toThrow('forbidden');
  expect(kube.app.spec).toEqual({ provisioner: { size: 1 } });
});

test.for([true, false, 1, 0, 2, null, 'true', 'False', 'YES', 'no', 'y', 'n', 'on', 'Off', '1', '0', '', 'maybe'])(
  'Windlass and a package read the removal option %j alike',
  (value) => {
    const spec = { provisioner: { deprovision: { 'keep-vol': value, force: value } } };
    const read = readBoolean(value);
    expect(removalOptions({ spec })).toEqual({ keepVolumes: read ?? true, force: read ?? false });
  },
);

test('delete refuses an App that no watcher would remove, unless it is abandoned', () => {
  const doomed = (annotations) => [found(apps, { ...live, metadata: { ...live.metadata, annotations } })];
  const direct = { [APP_ANNOTATION.direct]: 'true' };
  expect(() => requireRemovable(doomed(direct))).toThrow('Run: windlass app remove a -n n --direct');
  expect(() => requireRemovable(doomed({ ...direct, [ANNOTATION.abandon]: 'true' }))).not.toThrow();
  expect(() => requireRemovable(doomed({}))).not.toThrow();
});

test('delete refuses an App that is linked to, unless that is forced or the consumer goes too', () => {
  const target = { ...live, status: { linkedBy: [{ namespace: 'other', name: 'b' }] } };
  const forced = { ...target, spec: { provisioner: { deprovision: { force: true } } } };
  const consumer = { ...live, metadata: { namespace: 'other', name: 'b' } };
  const deleting =
    (...objects) =>
    () =>
      requireRemovable(objects.map((one) => found(apps, one)));
  expect(deleting(target)).toThrow('app/a is linked to by other/b');
  expect(deleting(forced)).not.toThrow();
  expect(deleting(target, consumer)).not.toThrow();
});
