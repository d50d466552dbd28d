// Whether a pod finished or was told to stop is read from what a kubelet leaves behind. This checks that on a real one.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jobs, namespaces, pods } from '../../api/objects.js';
import { hasJobSucceeded } from '../../plan/jobs/success.js';
import { resourcePath } from '../../platform/kube/client.js';
import { until } from '../support/until.js';
import { kube } from './cluster.js';

const namespace = 'windlass-test-kubelet';
let made;

beforeAll(async () => void (made = await kube.create(namespaces, { metadata: { name: namespace } })));
afterAll(async () => {
  if (!made) return;
  for (const { metadata } of await kube.list(pods, { namespace }))
    await kube.merge(pods, metadata, { metadata: { finalizers: null } });
  await kube.delete(namespaces, made.metadata);
  kube.close();
});

const UNTIL_STOPPED = "trap 'exit 0' TERM; touch /tmp/ready; sleep 999 & wait";
const remove = ({ metadata }) => kube.delete(pods, metadata);
const evict = ({ metadata: { name } }) =>
  kube.transport.json({
    method: 'POST',
    path: resourcePath(pods, { name, namespace }, 'eviction'),
    body: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } },
  });

test.concurrent.for([
  { name: 'deleted-after-its-end', script: 'true', stop: remove, succeeded: true },
  { name: 'evicted-after-its-end', script: 'true', stop: evict, succeeded: true },
  { name: 'deleted-at-work', script: UNTIL_STOPPED, stop: remove, succeeded: false },
  { name: 'evicted-at-work', script: UNTIL_STOPPED, stop: evict, succeeded: false },
])('of a pod that was $name, success is $succeeded', async ({ name, script, stop, succeeded }) => {
  const readinessProbe = { exec: { command: ['test', '-e', '/tmp/ready'] }, periodSeconds: 1 };
  const container = { name: 'main', image: 'busybox:1.37', command: ['sh', '-c', script], readinessProbe };
  const template = {
    metadata: { finalizers: ['windlass.dev/test'] },
    spec: { restartPolicy: 'Never', containers: [container] },
  };
  const { metadata } = await kube.create(jobs, {
    metadata: { namespace, name },
    spec: { backoffLimit: 0, podReplacementPolicy: 'Failed', template },
  });
  const podThat = (what, check) =>
    until(what, async () => (await kube.list(pods, { namespace, labelSelector: `job-name=${name}` })).find(check));
  const isThere = ({ status }) => (succeeded ? status.phase === 'Succeeded' : status.containerStatuses?.[0].ready);
  await stop(await podThat('the moment to stop it', isThere));

  await podThat('its deletion to be confirmed', (pod) => pod.metadata.deletionGracePeriodSeconds === 0);
  const job = await until('Kubernetes to call the Job complete', async () => {
    const found = await kube.get(jobs, metadata);
    return found.status.completionTime && found;
  });
  const pod = await podThat('the pod', Boolean);
  expect(pod.status.phase).toBe('Succeeded');
  // Before Kubernetes 1.34 a pod does not say what its kubelet had seen, and the doubt counts against it.
  const canTell = pod.status.observedGeneration !== undefined;
  if (canTell || !succeeded) expect(hasJobSucceeded(job, [pod]), JSON.stringify(pod)).toBe(succeeded);
});
