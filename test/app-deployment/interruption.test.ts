// A step that is told to stop is unfinished, whatever its exit code.
import { pods } from '../../api/objects.js';
import { resourcePath } from '../../platform/kube/client.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';
import { until } from '../support/until.js';

/** Shell that works until it is told to stop, the first time that it runs, and then exits with this code. */
const untilStopped = (entry, code = 0) =>
  `[ -e '${entry}' ] && exit 0; : > '${entry}'; trap 'exit ${code}' TERM; echo 'ready to stop' >> ledger; sleep 999 & wait`;

const evict = (box, { metadata: { name, namespace } }) =>
  box.kube.transport.json({
    method: 'POST',
    path: resourcePath(pods, { name, namespace }, 'eviction'),
    body: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } },
  });

const runningPod = (box) =>
  until('a running pod', async () => (await box.list(pods)).find(({ status }) => status.phase === 'Running'));

test('a provision that exits 0 at its timeout fails, and its dependant never starts', async ({ box, expect }) => {
  await box.create('db', { provision: box.job('+db', untilStopped('up')), timeout: '6s', retry: { attempts: 1 } });
  await box.create('web', { dependencies: ['db'] });
  const { ready } = await box.phase('db', 'Failed');
  expect(ready.message).toMatch(
    /timed out after 6s: pod \S+ was stopped .* exit code 0 does not count\. It was undone/,
  );
  await box.says('web', /db \(failed\)/);
  expect(box.ledger()).toEqual(['+db', 'ready to stop', '-db']);
});

test.for([
  ['evicted', evict],
  ['deleted', (box, pod) => box.kube.delete(pods, pod.metadata)],
])('a teardown whose pod is %s and exits 0 runs again', async ([how, stop], { box, expect }) => {
  await box.provisioned('db', { teardown: box.job('-db', untilStopped('down')) });
  await box.delete('db');
  await box.noted('ready to stop');
  await stop(box, await runningPod(box));
  await box.gone('db');
  expect(box.ledger()).toEqual(['+db', '-db', 'ready to stop', '-db']);
  expect((await box.event('TeardownFailed')).message).toMatch(new RegExp(`was interrupted: pod \\S+ was ${how}`));
});

test('an evicted pod is let go while its Job goes on, and what it reported is kept', async ({ box, expect }) => {
  const first = `[ -e up ] || ${emit({ id: 'vm-1' })}; (${untilStopped('up', 143)}) & trap 'exit 143' TERM; wait`;
  const provision = box.job('+db', `${first}; ${box.gate('second')}; exit 1`, { backoffLimit: 1 });
  await box.create('db', { provision, teardown: box.job('-db $OUTPUT_ID'), retry: { attempts: 1 } });
  await box.noted('ready to stop');
  const pod = await runningPod(box);
  await evict(box, pod);
  await until('the evicted pod to go', async () => !(await box.kube.get(pods, pod.metadata)));
  expect((await box.get('db')).status.work.job.evicted.cause).toMatch(/was evicted .*exit code 143/);
  box.open('second');
  await box.phase('db', 'Failed');
  expect(box.ledger()).toEqual(['+db', 'ready to stop', '+db', '-db vm-1']);
});
