import { expect, test } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { tidy } from '../../controllers/children.js';

// Kubernetes marks a Job as complete a second after its pod has succeeded, which a test on a cluster meets only by luck.
test.for([
  ['Succeeded', ['earlier']],
  ['Running', []],
])('an earlier Job that is not yet marked as complete, and whose pod is %s', async ([phase, expected]) => {
  const annotations = { 'windlass.dev/completions': '1' };
  const stored = {
    jobs: [{ metadata: { name: 'earlier', uid: 'job' } }],
    pods: [{ metadata: { annotations, ownerReferences: [{ uid: 'job' }] }, status: { phase } }],
  };
  const deleted = [];
  const kube = { list: async ({ plural }) => stored[plural] ?? [], delete: async (_, { name }) => deleted.push(name) };
  const status = { jobCounts: { provision: 2 } };
  const ref = { kind: 'AppDeployment', name: 'db' };
  await tidy({ kube, ref, status, kind: appDeployments, object: { metadata: ref, status } }, [], []);
  expect(deleted).toEqual(expected);
});
