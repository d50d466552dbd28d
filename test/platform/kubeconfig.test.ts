// Each kubeconfig is given to the real kubectl and to Windlass. A server tells each what it received, which must be the same.
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { issueCertificates } from '../../local-cluster/cluster/certificates.js';
import { findPrograms } from '../../local-cluster/programs/index.js';
import { Kube } from '../../platform/kube/client.js';
import { isTransient } from '../../platform/kube/errors.js';
import { proxyFor } from '../../platform/kube/proxy.js';
import { Command, windlass } from '../support/command.js';
import { until } from '../support/until.js';

const { kubectl } = await findPrograms(['kubectl']);
const { ca, server: tls, client } = await issueCertificates('alice');
const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
const servers = [];

/** The proxy that each connection to the server came through, by the port that it came from. */
const proxied = new Map<number, string>();

function file(name: string, text: string) {
  writeFileSync(join(dir, name), text, { mode: 0o700 });
  return name;
}

async function listen(server): Promise<number> {
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function echo(request, response) {
  const { socket, headersDistinct, headers, url } = request;
  const identity = Object.entries(headersDistinct).filter(([name]) => /^(authorization|impersonate-)/.test(name));
  const proxy = url.startsWith('http://')
    ? `forward ${headers['proxy-authorization']}`
    : proxied.get(socket.remotePort);
  const received = { ...Object.fromEntries(identity), certificate: socket.getPeerCertificate?.().subject?.CN, proxy };
  response.writeHead(headers.authorization === 'Bearer revoked' ? 401 : 200).end(JSON.stringify(received));
}

const securePort = await listen(https.createServer({ ...tls, ca, requestCert: true, rejectUnauthorized: false }, echo));
const plainPort = await listen(http.createServer(echo));

/** Whatever it is asked for, a proxy leads to the test's own server. */
function tunnel(socket, description: string, answer: string | Buffer) {
  const upstream = net.connect(securePort, '127.0.0.1', () => {
    const port = upstream.localPort;
    proxied.set(port, description);
    upstream.on('close', () => proxied.delete(port));
    socket.write(answer);
    socket.pipe(upstream).pipe(socket);
  });
  for (const end of [socket, upstream]) end.on('error', () => (socket.destroy(), upstream.destroy()));
}

const onConnect = ({ url, headers }, socket) =>
  tunnel(socket, `connect ${url} ${headers['proxy-authorization']}`, 'HTTP/1.1 200 OK\r\n\r\n');
const proxy = `127.0.0.1:${await listen(http.createServer(echo).on('connect', onConnect))}`;
const secureProxy = `localhost:${await listen(https.createServer(tls).on('connect', onConnect))}`;
const socksPort = await listen(
  net.createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.of(5, 0));
    const [request] = await once(socket, 'data');
    const target = request[3] === 3 ? request.subarray(5, -2).toString() : 'an address';
    tunnel(socket, `socks ${target}`, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
  }),
);

/** This address leads to this machine, and yet is not loopback, which is never proxied. */
const remote = { server: `https://0.0.0.0:${securePort}`, 'tls-server-name': 'localhost' };
const throughProxy = { proxy: `connect 0.0.0.0:${securePort} undefined` };

const bearer = (token: string) => ({ authorization: [`Bearer ${token}`] });
const API_VERSION = 'client.authentication.k8s.io/v1';
const credential = (status: object) => JSON.stringify({ apiVersion: API_VERSION, kind: 'ExecCredential', status });

mkdirSync(join(dir, 'bin'));
function plugin(name: string, script: string, options = {}) {
  const command = file(`bin/${name}`, `#!/bin/sh\ncd '${dir}'\n${script}\n`);
  return { exec: { apiVersion: API_VERSION, command, interactiveMode: 'IfAvailable', args: null, ...options } };
}

function kubeconfig({ cluster = {}, user = { token: 't' } as object }) {
  const usual = { server: `https://127.0.0.1:${securePort}`, 'certificate-authority': file('ca.crt', ca) };
  const config = {
    'current-context': 'a',
    contexts: [{ name: 'a', context: { cluster: 'c', user: 'u' } }],
    clusters: [
      { name: 'unfinished', cluster: {} },
      { name: 'c', cluster: { ...usual, ...cluster } },
    ],
    users: [{ name: 'u', user }],
  };
  return join(dir, file('config', JSON.stringify(config)));
}

function connect(path: string) {
  const kube = Kube.connect({ kubeconfig: path });
  onTestFinished(() => kube.close());
  return kube;
}

const ask = (kube: Kube) => kube.transport.json({ method: 'GET', path: '/echo' });

async function askKubectl(path: string) {
  const env = { KUBECONFIG: path, KUBECACHEDIR: dir };
  const { code, output, stdout } = await new Command(kubectl, ['get', '--raw', '/echo'], { env }).result();
  expect(code, output).toBe(0);
  return JSON.parse(stdout);
}

beforeEach(() => {
  for (const name of ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY']) vi.stubEnv(name, '').stubEnv(name.toLowerCase(), '');
});
afterEach(() => void vi.unstubAllEnvs().useRealTimers());
afterAll(() => {
  for (const server of servers) server.close();
  rmSync(dir, { recursive: true });
});

const impersonating = {
  token: 't',
  as: 'zoë',
  'as-uid': '7',
  'as-groups': ['a, b', 'c'],
  'as-user-extra': { 'example.com/scope': ['x', 'y'] },
};
const certificate = { 'client-certificate': file('a.crt', client.cert), 'client-key': file('a.key', client.key) };
const t = bearer('t');

test.for(
  Object.entries({
    'a relative tokenFile': { user: { tokenFile: file('token', 'filed\n') }, expected: bearer('filed') },
    'a tokenFile beside a token': { user: { tokenFile: 'token', token: 't' }, expected: bearer('filed') },
    'a missing tokenFile beside a token': { user: { tokenFile: 'absent', token: 't' }, expected: t },
    'a client certificate': { user: certificate, expected: { certificate: 'alice' } },
    'a password': { user: { username: 'a', password: 'b' }, expected: { authorization: ['Basic YTpi'] } },
    impersonation: {
      user: impersonating,
      expected: {
        ...t,
        'impersonate-user': [Buffer.from('zoë').toString('latin1')],
        'impersonate-uid': ['7'],
        'impersonate-group': ['a, b', 'c'],
        'impersonate-extra-example.com%2fscope': ['x', 'y'],
      },
    },
    'a plain-HTTP server, which gets no credentials': {
      cluster: { server: `http://127.0.0.1:${plainPort}` },
      user: { token: 't', as: 'bob' },
      expected: { 'impersonate-user': ['bob'] },
    },
    'a plugin with arguments and variables': {
      user: plugin('token', `printf '${credential({ token: '%s' })}' "$1-$B"`, {
        args: ['a'],
        env: [{ name: 'B', value: 'b' }],
      }),
      expected: bearer('a-b'),
    },
    'a plugin that gives a certificate': {
      user: plugin(
        'certificate',
        `cat ${file('issued', credential({ clientCertificateData: client.cert, clientKeyData: client.key }))}`,
      ),
      expected: { certificate: 'alice' },
    },
    'a plugin beside a token': { user: { ...plugin('unused', 'exit 1'), token: 't' }, expected: t },
    'a plugin beside a certificate': {
      user: { ...plugin('unused', 'exit 1'), ...certificate },
      expected: { certificate: 'alice' },
    },
    HTTPS_PROXY: { cluster: remote, env: { HTTPS_PROXY: `http://${proxy}` }, expected: { ...t, ...throughProxy } },
    'https_proxy with a password and no scheme': {
      cluster: remote,
      env: { https_proxy: `a:b@${proxy}` },
      expected: { ...t, proxy: `connect 0.0.0.0:${securePort} Basic YTpi` },
    },
    'HTTPS_PROXY and a server on loopback': { env: { HTTPS_PROXY: proxy }, expected: t },
    'HTTP_PROXY and a server with TLS': { cluster: remote, env: { HTTP_PROXY: proxy }, expected: t },
    'HTTP_PROXY and a plain-HTTP server': {
      cluster: { server: `http://0.0.0.0:${plainPort}` },
      env: { HTTP_PROXY: `a:b@${proxy}` },
      expected: { proxy: 'forward Basic YTpi' },
    },
    'a range in NO_PROXY': { cluster: remote, env: { HTTPS_PROXY: proxy, NO_PROXY: 'a, 0.0.0.0/8' }, expected: t },
    'another port in no_proxy': {
      cluster: remote,
      env: { HTTPS_PROXY: proxy, no_proxy: '0.0.0.0:1' },
      expected: { ...t, ...throughProxy },
    },
    'a proxy-url with TLS, whatever NO_PROXY says': {
      cluster: { ...remote, 'proxy-url': `https://${secureProxy}` },
      env: { NO_PROXY: '*' },
      expected: { ...t, ...throughProxy },
    },
    'a SOCKS proxy, which resolves the name': {
      cluster: { server: `https://localhost:${securePort}`, 'proxy-url': `socks5://127.0.0.1:${socksPort}` },
      expected: { ...t, proxy: 'socks localhost' },
    },
  }),
)('%s', async ([, { env = {}, expected, ...config }]) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const path = kubeconfig(config);
  expect(await askKubectl(path)).toEqual(expected);
  const kube = connect(path);
  expect(await ask(kube)).toEqual(expected);
  // A fenced write waits for its connection before it is sent: once on a new one, and once on a pooled one.
  const fenced = connect(path).behind({ isOpen: () => true, reopen: async () => {} }).transport;
  for (const body of [1, 2]) expect(await fenced.json({ method: 'PUT', path: '/echo', body })).toEqual(expected);
});

test("acting as an account drops the kubeconfig's own impersonation", async () => {
  const kube = connect(kubeconfig({ user: impersonating })).as('tenant');
  expect(await ask(kube)).toEqual({ ...t, 'impersonate-user': ['tenant'] });
});

test('a tokenFile is read again as it is rotated', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const kube = connect(kubeconfig({ user: { tokenFile: file('rotated', 'one') } }));
  await ask(kube);
  file('rotated', 'two');
  vi.setSystemTime(Date.now() + 11_000);
  expect(await ask(kube)).toEqual(bearer('two'));
});

test.for([
  ['api.example.com', 'example.com', false],
  ['example.com', 'EXAMPLE.com', false],
  ['badexample.com', 'example.com', true],
  ['example.com', '.example.com', true],
  ['api.example.com', '.example.com', false],
  ['api.example.com', '*.example.com', false],
  ['api.example.com', 'example.com:443', false],
  ['api.example.com:6443', 'example.com:443', true],
  ['api.example.com', 'a,,*', false],
  ['api.example.com', '', true],
  ['192.0.2.7', '192.0.2.0/24', false],
  ['192.0.2.7', '192.0.2.0/30, 2.7, 192.0.2.0/99, ::/0', true],
  ['[2001:db8::1]', '2001:db8::/32', false],
  ['[2001:db8::1]', '2001:db8:0::1', false],
  ['[2001:db8::1]:6443', '[2001:db8::1]:6443', false],
  ['[::1]', '', false],
  ['localhost', '', false],
])('whether %s is proxied with NO_PROXY="%s" is %s', ([host, NO_PROXY, isProxied]) => {
  expect(Boolean(proxyFor(new URL(`https://${host}`), undefined, { HTTPS_PROXY: proxy, NO_PROXY }))).toBe(isProxied);
});

test('a proxy that is not a URL is refused without its password', () => {
  expect(() => proxyFor(new URL(remote.server), undefined, { HTTPS_PROXY: 'ftp://a:hunter2@b' })).toThrow(
    /^HTTPS_PROXY is not a URL(?!.*hunter2)/,
  );
});

describe('a credential plugin', () => {
  const read = (name: string) => readFileSync(join(dir, name), 'utf8');
  const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'shop' } }];

  test.for([
    [false, {}],
    [true, {}],
    [true, { ...remote, 'proxy-url': `http://${proxy}`, extensions }],
  ])('is told what kubectl tells it (provideClusterInfo: %s, case %#)', async ([provideClusterInfo, cluster]) => {
    const script = `echo "$KUBERNETES_EXEC_INFO" >info; echo '${credential({ token: 't' })}'`;
    const path = kubeconfig({ cluster, user: plugin('info', script, { provideClusterInfo }) });
    await askKubectl(path);
    const expected = JSON.parse(read('info'));
    file('info', '');
    await ask(connect(path));
    expect(JSON.parse(read('info'))).toEqual(expected);
    expect('cluster' in expected.spec).toBe(provideClusterInfo);
  });

  test('runs once for all requests, and again when its token is refused or expires', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const pass = (ms: number) => vi.setSystemTime(Date.now() + ms);
    const kube = connect(kubeconfig({ user: plugin('counted', 'printf x >>runs; cat answer') }));
    file('answer', credential({ token: 'revoked' }));
    const first = ask(kube);
    pass(30_000);
    await Promise.all([first, ask(kube)].map((answer) => expect(answer).rejects.toMatchObject({ code: 401 })));
    file('answer', credential({ token: 'hour', expirationTimestamp: new Date(Date.now() + 3_600_000) }));
    await ask(kube);
    file('answer', credential({ token: 'lasting' }));
    pass(3_000_000);
    expect([await ask(kube), read('runs')]).toEqual([bearer('hour'), 'xx']);
    pass(600_000);
    expect(await ask(kube)).toEqual(bearer('lasting'));
    pass(600_000);
    expect([await ask(kube), read('runs')]).toEqual([bearer('lasting'), 'xxx']);
  });

  test.for([
    [{ command: 'no-such-plugin', installHint: 'Install it.' }, /no-such-plugin cannot be started .*Install it\.$/],
    [{ interactiveMode: 'Always' }, /needs a terminal/],
    [{}, /printed no ExecCredential(?!.*hunter2)/],
  ])('fails with %j as %s', async ([options, message]) => {
    const error = await ask(connect(kubeconfig({ user: plugin('bad', 'echo hunter2', options) }))).catch((e) => e);
    expect([error.message, isTransient(error)]).toEqual([expect.stringMatching(message), true]);
  });

  test('is ended when its time is up', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const answer = ask(connect(kubeconfig({ user: plugin('hung', 'echo $$ >p; mv p pid; exec sleep 600') })));
    await until('the plugin to start', () => existsSync(join(dir, 'pid')));
    vi.advanceTimersByTime(300_000);
    await expect(answer).rejects.toThrow(/the credential plugin .*hung did not finish in \d+ s/);
    await vi.waitFor(() => expect(() => process.kill(Number(read('pid')), 0)).toThrow('ESRCH'), 20_000);
  });

  test('speaks to the user of a command, which then fails without a stack trace', async () => {
    const env = { KUBECONFIG: kubeconfig({ user: plugin('expired', 'echo "Sign in again." >&2; exit 3') }) };
    expect(await windlass(['install'], { env }).result()).toMatchObject({
      code: 1,
      output: expect.stringMatching(/^Sign in again\.\nerror: .*the credential plugin \S+ failed with exit code 3\n$/),
    });
  });

  test('is heard while it waits, and does not keep a process from stopping', async () => {
    const env = { KUBECONFIG: kubeconfig({ user: plugin('waits', 'echo "Open the link." >&2; exec sleep 600') }) };
    const watcher = windlass(['watcher'], { env: { ...env, TEMPORAL_ADDRESS: `127.0.0.1:${plainPort}` } });
    await watcher.says(/Open the link/);
    expect(await watcher.stop()).toBe(0);
    expect(watcher.output).not.toContain('did not finish');
  });
});
