// Pods with more than one container, and what a container's message may disclose.
import { events, jobs, secrets } from '../../api/objects.js';
import { feature as test } from '../support/feature.js';
import { emit } from '../support/sandbox.js';

const ONCE = { attempts: 1 };
const container = (name, script, fields = {}) => ({ name, image: 'busybox', command: ['sh', '-c', script], ...fields });
const proxy = container('proxy', 'exec sleep 999', { restartPolicy: 'Always' });

test("an init container's outputs are kept, and its failure is not blamed on a sidecar", async ({ box, expect }) => {
  const initContainers = [
    proxy,
    container('reserve', emit({ id: 'vm-1' })),
    container('prepare', 'echo no room; exit 3'),
  ];
  const provision = box.job('+app', '', { pod: { initContainers } });
  await box.create('app', { provision, teardown: box.job('-app $OUTPUT_ID'), retry: ONCE });
  const { ready } = await box.phase('app', 'Failed');
  expect(ready.message).toContain('container prepare ended with exit code 3: no room.');
  expect(box.ledger()).toEqual(['-app vm-1']);
});

test('outputs that the share of four containers cuts short are an error', async ({ box, expect }) => {
  const initContainers = ['a', 'b', 'c'].map((name) => container(name, 'true'));
  const provision = box.job('+app', emit({ text: 'x'.repeat(5000) }), { pod: { initContainers } });
  await box.create('app', { provision, retry: ONCE });
  const { ready } = await box.phase('app', 'Failed');
  expect(ready.reason).toBe('InvalidOutputs');
  expect(ready.message).toContain("cut off at 3072 bytes, which is all that each of the pod's 4 containers gets");
});

test('a log that stands in for the termination message is never taken for outputs', async ({ box, expect }) => {
  await box.kube.create(secrets, { metadata: box.at('cloud'), stringData: { TOKEN: 'tok-1234' } });
  const fields = { terminationMessagePolicy: 'FallbackToLogsOnError', envFrom: [{ secretRef: { name: 'cloud' } }] };
  const provision = box.job('+app', `echo "{\\"error\\": \\"refused $TOKEN\\"}"; exit 1`, { container: fields });
  await box.create('app', { provision, teardown: box.job('-app$OUTPUT_ERROR'), retry: ONCE });
  expect((await box.phase('app', 'Failed')).ready.message).toContain('{"error": "refused [redacted]"}');
  expect(box.ledger()).toEqual(['+app', '-app']);
  const seen = [await box.get('app'), await box.list(jobs), await box.list(events), await box.historyText('app')];
  expect(JSON.stringify(seen)).not.toContain('tok-1234');
});

test('an output that contains a secret is secret too, and dependants still get it', async ({ box, expect }) => {
  const report = `printf '{"password": "%s", "url": "pg://me:%s@db", "host": "db"}' pa'@'ss-1 pa'%40'ss-1`;
  const provision = box.job('+db', `${report} > /dev/termination-log`);
  const db = await box.provisioned('db', { provision, secretOutputs: ['password'] });
  expect([db.outputs, db.secretOutputs.keys]).toEqual([{ host: 'db' }, ['password', 'url']]);

  expect((await box.event('OutputsConcealed')).message).toMatch(/the Secret db-outputs: url$/);

  const passOn = 'echo "{\\"the dsn\\": [\\"$DEP_DB_URL/shop\\"]}" > /dev/termination-log';
  const api = await box.provisioned('api', { dependencies: ['db'], provision: box.job('+api', passOn) });
  expect([api.outputs, api.secretOutputs.keys]).toEqual([undefined, ['THE_DSN']]);
  await box.provisioned('web', { dependencies: ['api'], provision: box.job('web', 'echo "$DEP_API_THE_DSN" > dsn') });
  expect(box.read('dsn')).toBe('["pg://me:pa%40ss-1@db/shop"]\n');
  expect(JSON.stringify([db, api, await box.list(jobs)])).not.toMatch(/pa(@|%40)ss-1/);
});

test('only the keys of a Secret that the pod was given make an output secret', async ({ box, expect }) => {
  await box.kube.create(secrets, { metadata: box.at('login'), stringData: { user: 'postgres', token: 'tok-1234' } });
  const env = [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'login', key: 'token' } } }];
  const report =
    'echo "{\\"host\\": \\"$(echo postgres).svc\\", \\"auth\\": \\"Bearer $TOKEN\\"}" > /dev/termination-log';
  const db = await box.provisioned('db', { provision: box.job('+db', report, { container: { env } }) });
  expect([db.outputs, db.secretOutputs.keys]).toEqual([{ host: 'postgres.svc' }, ['auth']]);
});
