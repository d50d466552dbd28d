import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { configMaps, type Container, jobs, pods, secrets, serviceAccounts } from '../../api/objects.js';
import { type LocalCluster, startLocalCluster } from '../../local-cluster/cluster/index.js';
import { ROOT } from '../support/command.js';
import { at, eventually, isRunning, linesOf, mainOf, scratchDirectory, shell, User } from './support.js';

const ledger = scratchDirectory();
// The space must survive being pasted into scripts as part of the termination message's path.
const dir = join(ledger, 'state dir');
const held = { finalizers: ['windlass.dev/test'] };
const waitFor = (file: string) => `until [ -s ${ledger}/${file} ]; do sleep 0.05; done`;
const touch = (file: string) => writeFileSync(join(ledger, file), 'go');
const recorded = (file: string) => linesOf(join(ledger, file));

let cluster: LocalCluster;
let user: User;

beforeAll(async () => {
  const tools = join(ledger, 'tools');
  mkdirSync(tools);
  for (const name of ['tofu', 'whoami', 'ash'])
    writeFileSync(join(tools, name), `#!/bin/sh\necho my ${name}`, { mode: 0o755 });
  vi.stubEnv('PATH', `${relative('.', tools)}:${process.env.PATH}`);
  cluster = await startLocalCluster({ dir });
  user = new User(cluster);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  user?.kube.close();
  await cluster?.stop();
  rmSync(ledger, { recursive: true });
});

async function outcome(name: string, container: Container, phase = 'Succeeded') {
  await user.createPod(name, container);
  return mainOf(await user.inPhase(name, phase)).state!.terminated!;
}

function waitingFor(name: string, reason: string) {
  return user.until(name, (status) => status.containerStatuses?.[0]?.state?.waiting?.reason === reason);
}

function untilReady(name: string, ready: 'True' | 'False') {
  return user.until(
    name,
    (s) => s.phase === 'Running' && s.conditions?.some((c) => c.type === 'Ready' && c.status === ready),
  );
}

describe.concurrent('running', () => {
  test('a Job completes', async () => {
    const template = { spec: { restartPolicy: 'Never', containers: [shell('echo done')] } };
    await user.kube.create(jobs, { metadata: at('job'), spec: { template } });
    await eventually(async () => expect((await user.kube.get(jobs, at('job')))?.status?.succeeded).toBe(1));
    expect(await user.kubectl('logs', 'job/job')).toBe('done\n');
  });

  test('a container gets what it declares, and none of the host’s variables', async () => {
    await user.kube.create(secrets, { metadata: at('env'), stringData: { password: 'p$(A)é' } });
    await user.kube.create(configMaps, { metadata: at('env'), data: { A: 'from-map' } });
    const { message } = await outcome('env', {
      name: 'main',
      image: 'docker.io/library/node:22',
      args: ['-e', 'fs.writeFileSync("/dev/termination-log", JSON.stringify({...process.env, arg: "$(B) $$(B)"}))'],
      envFrom: [
        { configMapRef: { name: 'env' } },
        { secretRef: { name: 'env' }, prefix: 'my.' },
        { secretRef: { name: 'none', optional: true } },
      ],
      env: [
        { name: 'B', value: '$(A)/$(NAME)' },
        { name: 'NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
        { name: 'IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
        { name: 'SECRET', valueFrom: { secretKeyRef: { name: 'env', key: 'password' } } },
        { name: 'ABSENT', valueFrom: { configMapKeyRef: { name: 'env', key: 'none', optional: true } } },
      ],
    });
    const { podIP } = (await user.kube.get(pods, at('env')))!.status!;
    expect(JSON.parse(message!)).toEqual({
      A: 'from-map',
      B: 'from-map/$(NAME)',
      NAME: 'env',
      SECRET: 'p$(A)é',
      'my.password': 'p$(A)é',
      IP: podIP,
      POD_IP: podIP,
      HOSTNAME: 'env',
      HOME: expect.stringContaining(dir),
      PATH: expect.any(String),
      KUBECONFIG: expect.stringContaining(join(dir, 'node/pods')),
      KUBERNETES_SERVICE_HOST: '127.0.0.1',
      KUBERNETES_SERVICE_PORT: new URL(cluster.server).port,
      arg: 'from-map/$(NAME) $(B)',
    });
  });

  test('programs are found as in the user’s shell, after the commands of the image', async () => {
    const { message } = await outcome('path', shell('(tofu; whoami; ash -c "echo its ash") >/dev/termination-log'));
    expect(message).toBe('my tofu\nmy whoami\nits ash\n');
    await outcome('tofu', shell('', { command: ['tofu'] }));
  });

  test('kubectl, a client library and a script act as the pod’s account, for as long as the pod exists', async () => {
    await user.kubectl('create', 'namespace', 'team');
    await user.kubectl('-n', 'team', 'create', 'serviceaccount', 'deployer');
    const library = `
      const { KubeConfig, AuthenticationV1Api } = require(${JSON.stringify(`${ROOT}node_modules/@kubernetes/client-node`)});
      const config = new KubeConfig();
      config.loadFromDefault();
      config.makeApiClient(AuthenticationV1Api).createSelfSubjectReview({ body: {} })
        .then(({ status }) => console.log(status.userInfo.username));`;
    const byHand = `
      const read = (name) => fs.readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/' + name, 'utf8');
      const url = 'https://$(KUBERNETES_SERVICE_HOST):$(KUBERNETES_SERVICE_PORT)/api';
      https.get(url, { ca: read('ca.crt'), headers: { authorization: 'Bearer ' + read('token') } },
        (response) => console.log(read('namespace'), response.resume().statusCode));`;
    const containers = [
      shell(
        `kubectl auth whoami -o jsonpath={.status.userInfo.username}; kubectl get secrets; cp "$KUBECONFIG" ${ledger}`,
      ),
      { name: 'library', image: 'node', args: ['-e', library] },
      { name: 'by-hand', image: 'node', args: ['-e', byHand] },
    ];
    const spec = { restartPolicy: 'Never', serviceAccountName: 'deployer', containers };
    const { metadata } = await user.kube.create(pods, { metadata: { namespace: 'team', name: 'who' }, spec });
    await eventually(async () => expect((await user.kube.get(pods, metadata))?.status?.phase).toBe('Succeeded'));
    const logOf = (container: string) => user.kubectl('-n', 'team', 'logs', 'who', '-c', container);
    expect(await logOf('main')).toMatch(/^system:serviceaccount:team:deployer.*Forbidden.* in the namespace "team"/s);
    expect(await logOf('library')).toMatch(/^system:serviceaccount:team:deployer$/m);
    expect(await logOf('by-hand')).toBe('team 200\n');

    await user.kube.delete(pods, metadata);
    const afterwards = () => user.kubectl('--kubeconfig', join(ledger, 'kubeconfig'), 'auth', 'whoami');
    await eventually(async () => expect(await afterwards().catch(String)).toContain('Unauthorized'));
  });

  test.for([
    { account: true, pod: false, gets: 'nothing' },
    { account: false, pod: undefined, gets: 'nothing' },
    { account: false, pod: true, gets: 'token' },
  ])('with automountServiceAccountToken $account on the account and $pod on the pod, it gets $gets', async (given) => {
    const name = `automount-${given.account}-${given.pod}`;
    await user.kube.create(serviceAccounts, { metadata: at(name), automountServiceAccountToken: given.account });
    const script = 'find .. -name token -o -name kubeconfig; printenv KUBECONFIG; true';
    await user.createPod(name, shell(script), { serviceAccountName: name, automountServiceAccountToken: given.pod });
    await user.inPhase(name, 'Succeeded');
    expect(await user.kubectl('logs', name)).toMatch(given.gets === 'token' ? /serviceaccount\/token$/m : /^$/);
  });

  test('exit codes are those of a container runtime', async () => {
    expect(await outcome('three', shell('exit 3'), 'Failed')).toMatchObject({ exitCode: 3, reason: 'Error' });
    expect(await outcome('killed', shell('kill -9 $$$$'), 'Failed')).toMatchObject({ exitCode: 137 });
    const missing = await outcome('missing', shell('', { command: ['no-such-program'] }), 'Failed');
    expect(missing).toMatchObject({ exitCode: 128, reason: 'StartError', message: expect.stringContaining('no-such') });
  });

  test('the termination message is the last 4096 bytes, or on request the end of the log', async () => {
    const long = await outcome('long', shell('printf "start%05000dend" 0 >/dev/termination-log'));
    expect(long.message).toBe(`${'0'.repeat(4093)}end`);
    const elsewhere = shell('printf hi > "$OUT"', {
      terminationMessagePath: '/out',
      env: [{ name: 'OUT', value: '/out' }],
    });
    expect((await outcome('elsewhere', elsewhere)).message).toBe('hi');
    const fallback = shell('seq 100; exit 1', { terminationMessagePolicy: 'FallbackToLogsOnError' });
    expect((await outcome('fallback', fallback, 'Failed')).message).toMatch(/^21\n.*\n100\n$/s);
  });

  test('init containers run in order, and a sidecar is stopped after the main container', async () => {
    const note = (word: string) => `echo ${word} >> ${ledger}/order`;
    const sidecar = shell(`trap '${note('sidecar')}; exit 1' TERM; echo > ${ledger}/trapped; sleep 600 & wait`);
    await user.createPod('order', shell(`${waitFor('trapped')}; ${note('main')}`), {
      initContainers: [
        shell(note('first'), { name: 'first' }),
        { ...sidecar, name: 'sidecar', restartPolicy: 'Always' },
        shell(note('second'), { name: 'second' }),
      ],
    });
    await user.inPhase('order', 'Succeeded');
    expect(recorded('order')).toEqual(['first', 'second', 'main', 'sidecar']);
  });

  test('a failed init container fails the pod before its containers start', async () => {
    await user.createPod('bad-init', shell('true'), { initContainers: [shell('exit 1', { name: 'init' })] });
    const main = mainOf(await user.inPhase('bad-init', 'Failed'));
    expect([main.containerID, main.state]).toEqual([undefined, { waiting: { reason: 'PodInitializing' } }]);
  });

  test('a pod runs for as long as one of its containers does', async () => {
    await user.createPod('pair', shell(''), {
      containers: [shell('exit 1'), shell(waitFor('pair'), { name: 'other' })],
    });
    const pod = await user.until('pair', (status) => status.containerStatuses?.[0]?.state?.terminated);
    expect(pod.status?.phase).toBe('Running');
    touch('pair');
    await user.inPhase('pair', 'Failed');
  });

  test('OnFailure restarts until success, and Always backs off', async () => {
    const secondTime = `[ -e ${ledger}/tried ] && echo second && exit; touch ${ledger}/tried; echo first; exit 7`;
    await user.createPod('retry', shell(secondTime), { restartPolicy: 'OnFailure' });
    const retried = mainOf(await user.inPhase('retry', 'Succeeded'));
    expect(retried).toMatchObject({ restartCount: 1, lastState: { terminated: { exitCode: 7 } } });
    expect(await user.kubectl('logs', 'retry', '--previous')).toBe('first\n');
    expect(await user.kubectl('logs', 'retry')).toBe('second\n');

    await user.createPod('loop', shell('true'), { restartPolicy: 'Always' });
    expect((await waitingFor('loop', 'CrashLoopBackOff')).status?.phase).toBe('Running');
  });

  test('what a container leaves in the background ends with it', async () => {
    await outcome(
      'litter',
      shell(`timeout 600 sh -c 'echo $$$$ > ${ledger}/litter; sleep 600' & ${waitFor('litter')}`),
    );
    await eventually(() => expect(isRunning(Number(recorded('litter')[0]))).toBe(false));
  });

  test('activeDeadlineSeconds fails the pod', async () => {
    await user.createPod('late', shell('sleep 600'), { activeDeadlineSeconds: 1 });
    expect((await user.inPhase('late', 'Failed')).status?.reason).toBe('DeadlineExceeded');
  });
});

describe.concurrent('probes', () => {
  test.for([
    ['http', { httpGet: { port: 'web', path: '/ready' } }],
    ['tcp', { tcpSocket: { port: 18080 } }],
    ['exec', { exec: { command: ['test', '-e', 'listening'] } }],
  ] as [string, object][])('readiness by %s, with the same port in every pod', async ([name, probe]) => {
    const serve = `http.createServer((q, r) => r.end()).listen(18080, process.env.POD_IP); fs.writeFileSync("listening", "")`;
    const container = shell(`${waitFor(name)}; exec node -e '${serve}'`, {
      image: 'node',
      ports: [{ name: 'web', containerPort: 18080 }],
      readinessProbe: { ...probe, periodSeconds: 1 },
    });
    await user.createPod(name, container);
    await untilReady(name, 'False');
    touch(name);
    const { status } = await untilReady(name, 'True');
    expect(status?.conditions?.find(({ type }) => type === 'Ready')?.reason).toBeUndefined();
  });

  test('a failed liveness probe stops the container', async () => {
    const livenessProbe = { exec: { command: ['false'] }, failureThreshold: 1 };
    expect((await outcome('unwell', shell('sleep 600', { livenessProbe }), 'Failed')).exitCode).toBe(143);
  });
});

describe.concurrent('waiting', () => {
  test('an unknown image keeps the pod pending, and deleting it fails it', async () => {
    await user.createPod('nginx', shell('true', { image: 'example.com/busybox' }), {}, held);
    const pod = await waitingFor('nginx', 'ErrImagePull');
    expect(pod.status?.phase).toBe('Pending');
    expect(mainOf(pod).state?.waiting?.message).toMatch(/example\.com\/busybox.*no container runtime/);
    await user.kube.delete(pods, at('nginx'));
    const main = mainOf(await user.inPhase('nginx', 'Failed'));
    expect(main.state?.terminated?.reason).toBe('ContainerStatusUnknown');
    expect([main.containerID, main.state?.terminated?.startedAt ?? undefined]).toEqual([undefined, undefined]);
  });

  test('a missing Secret is waited for', async () => {
    await user.createPod('patient', shell('true', { envFrom: [{ secretRef: { name: 'late' } }] }));
    const pod = await waitingFor('patient', 'CreateContainerConfigError');
    expect(mainOf(pod).state?.waiting?.message).toBe('secret "late" not found');
    await user.kube.create(secrets, { metadata: at('late') });
    await user.inPhase('patient', 'Succeeded');
  });

  test('a volume is refused by name', async () => {
    const container = shell('true', { volumeMounts: [{ name: 'data', mountPath: '/data' }] });
    await user.createPod('volume', container, { volumes: [{ name: 'data', emptyDir: {} }] });
    expect(mainOf(await waitingFor('volume', 'UnsupportedVolume')).state?.waiting?.message).toContain('"data"');
  });

  test('a pod is unschedulable until the node has the label that it selects', async () => {
    await user.createPod('picky', shell('true'), { nodeSelector: { disk: 'ssd' } });
    await user.until('picky', (status) => status.conditions?.[0]?.reason === 'Unschedulable');
    await user.kubectl('label', 'node', 'windlass-local', 'disk=ssd');
    await user.inPhase('picky', 'Succeeded');
  });
});

describe.concurrent('deletion', () => {
  test('a pod gets SIGTERM, and then goes', async () => {
    await user.createPod(
      'polite',
      shell(`trap 'echo term >> ${ledger}/polite; exit' TERM; echo up > ${ledger}/polite; sleep 600 & wait`),
    );
    await eventually(() => expect(recorded('polite')).toEqual(['up']));
    await user.kube.delete(pods, at('polite'));
    await eventually(async () => expect(await user.kube.get(pods, at('polite'))).toBeUndefined());
    expect(recorded('polite')).toEqual(['up', 'term']);
  });

  test.for([1, 0])('with %i s of grace, a stubborn pod that a finalizer holds is killed for good', async (grace) => {
    const name = `stubborn-${grace}`;
    const container = shell(`trap '' TERM; echo $$$$ >> ${ledger}/${name}; sleep 600`);
    await user.createPod(name, container, { restartPolicy: 'Always' }, held);
    await eventually(() => expect(recorded(name)).toHaveLength(1));
    await user.kube.delete(pods, at(name), { gracePeriodSeconds: grace });
    expect(mainOf(await user.inPhase(name, 'Failed')).state?.terminated?.exitCode).toBe(137);
    await eventually(async () => {
      expect((await user.kube.get(pods, at(name)))?.metadata.deletionGracePeriodSeconds).toBe(0);
    });
    expect(recorded(name).map(Number).map(isRunning)).toEqual([false]);
  });

  test('its scratch files go with it', async () => {
    const { metadata } = await user.createPod('tidy', shell('touch file'));
    await user.inPhase('tidy', 'Succeeded');
    const scratch = join(dir, 'node', 'pods', metadata.uid);
    expect(existsSync(scratch)).toBe(true);
    await user.kube.delete(pods, at('tidy'));
    await eventually(() => expect(existsSync(scratch)).toBe(false));
  });
});

describe.concurrent('logs', () => {
  test('hold both streams, and can be cut', async () => {
    await outcome('chatty', shell('echo one; echo twö > /dev/stderr; printf three'));
    expect(await user.kubectl('logs', 'chatty')).toBe('one\ntwö\nthree');
    expect(await user.kubectl('logs', 'chatty', '--tail=2', '--limit-bytes=7')).toBe('twö\nth');
    expect(await user.kubectl('logs', 'chatty', '--tail=1', '--timestamps')).toMatch(/^\d{4}-\S+Z three$/);
    await expect(user.kubectl('logs', 'chatty', '--previous')).rejects.toThrow(/previous terminated container/);
  });

  test('can be followed until the container exits', async () => {
    await user.createPod('follow', shell(`echo before; ${waitFor('follow')}; echo after`));
    await user.inPhase('follow', 'Running');
    const env = { KUBECONFIG: cluster.kubeconfig, HOME: ledger };
    const kubectl = spawn(cluster.programs.kubectl, ['logs', '--follow', 'follow'], { env });
    let output = '';
    kubectl.stdout.on('data', (chunk) => (output += chunk));
    await eventually(() => expect(output).toBe('before\n'));
    touch('follow');
    await once(kubectl, 'close');
    expect(output).toBe('before\nafter\n');
  });

  test.for(['node', 'etcd', 'etcd-peer'])('%s refuses a client without a certificate', async (listener) => {
    const port = JSON.parse(readFileSync(join(dir, 'cluster.json'), 'utf8')).ports[listener];
    const request = get({ host: '127.0.0.1', port, path: '/version', ca: readFileSync(cluster.tls.ca) });
    await expect(once(request, 'response')).rejects.toThrow(/alert|socket hang up|ECONNRESET|EPIPE/);
  });
});
