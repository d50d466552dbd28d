import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { ProgramCache } from '../../local-cluster/programs/cache.js';
import type { Program } from '../../local-cluster/programs/catalog.js';
import { findInCatalog, type FindOptions } from '../../local-cluster/programs/index.js';
import { eventually, isRunning, linesOf, run, scratchDirectory } from './support.js';

const TOOL = '#!/bin/sh\necho tool 1.2.3\n';

let routes: Record<string, string | Buffer | ((response: ServerResponse) => void)>;
let requests: string[];
let base: string;
let dir: string;
let env: { PATH: string; XDG_CACHE_HOME: string };

const server = createServer(({ url = '' }, response) => {
  requests.push(url);
  const route = routes[url];
  if (typeof route === 'function') route(response);
  else response.writeHead(route ? 200 : 404).end(route);
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => server.close().closeAllConnections());

beforeEach(() => {
  routes = { '/tool': TOOL, '/sums': sha256(TOOL) };
  requests = [];
  dir = scratchDirectory();
  env = { PATH: join(dir, 'bin'), XDG_CACHE_HOME: join(dir, 'cache') };
  mkdirSync(env.PATH);
  onTestFinished(() => rmSync(dir, { recursive: true }));
});

function sha256(content: string | Buffer) {
  return createHash('sha256').update(content).digest('hex');
}

function putOnPath(name: string, script: string) {
  writeFileSync(join(env.PATH, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
  return join(env.PATH, name);
}

async function findTool(options: FindOptions = {}, member?: string) {
  const tool: Program = {
    version: '1.2.3',
    versionArgs: ['--version'],
    fits: /tool 1\.2\./,
    condaPackage: 'tool-package',
    release: () => ({ url: `${base}/tool`, checksums: `${base}/sums`, member }),
  };
  return (await findInCatalog({ tool }, ['tool'], { env, ...options })).tool;
}

function installs() {
  return readdirSync(join(new ProgramCache(env).root, 'installs'));
}

test('a program on PATH is used if its version fits, and asked again only when it changes', async () => {
  const onPath = putOnPath('tool', `echo asked >> ${dir}/asked; echo tool 1.2.9`);
  expect([await findTool(), await findTool()]).toEqual([onPath, onPath]);
  expect(linesOf(`${dir}/asked`)).toHaveLength(1);
  expect(requests).toEqual([]);

  putOnPath('tool', 'echo tool 1.3.0');
  expect(readFileSync(await findTool(), 'utf8')).toBe(TOOL);
});

test('conda-forge comes before a download, with the version pinned and no other channel', async () => {
  putOnPath('mamba', `echo "$@" > ${dir}/args; mkdir -p "$5/bin"; cp /bin/true "$5/bin/tool"`);
  expect(await findTool()).toMatch(/\/bin\/tool$/);
  expect(linesOf(`${dir}/args`)[0]).toMatch(/--override-channels --channel conda-forge tool-package==1\.2\.3$/);
  expect(requests).toEqual([]);
});

test('a failed conda install falls back to the download, and both failures are told', async () => {
  putOnPath('conda', 'mkdir -p "$5/bin"; echo no such package; exit 1');
  delete routes['/tool'];
  await expect(findTool()).rejects.toThrow(/Cannot install tool 1\.2\.3.*no such package.*404/s);
  routes['/tool'] = TOOL;
  expect((await run(await findTool())).stdout).toBe('tool 1.2.3\n');
  expect(installs()).toHaveLength(1);
});

test('concurrent installs download once, and a later start not at all', async () => {
  const found = await Promise.all([findTool(), findTool(), findTool()]);
  expect(new Set([...found, await findTool()]).size).toBe(1);
  expect(requests).toEqual(['/sums', '/tool']);
});

test('an archive is checked against its own line in a list of checksums', async () => {
  mkdirSync(`${dir}/v1`);
  writeFileSync(`${dir}/v1/tool`, TOOL);
  await run('tar', ['-czf', 'tool.tar.gz', 'v1'], { cwd: dir });
  const archive = readFileSync(`${dir}/tool.tar.gz`);
  routes = { '/tool': archive, '/sums': `${sha256('other')}  other-tool\n${sha256(archive)}  tool\n` };
  expect((await run(await findTool({}, 'v1/tool'))).stdout).toBe('tool 1.2.3\n');
});

function breakOff(response: ServerResponse) {
  response.writeHead(200, { 'content-length': 1000 }).write('#!', () => response.destroy());
}

test.for([
  ['corrupt', { '/tool': `${TOOL}#` }, /does not match its published checksum/],
  ['truncated', { '/tool': breakOff }, /cannot download .*\/tool: /],
  ['missing', { '/tool': '' }, /\/tool: the server answered 404/],
  ['without a checksum file', { '/sums': '' }, /\/sums: the server answered 404/],
  ['not among the checksums', { '/sums': `${sha256(TOOL)}  other` }, /has no checksum for tool/],
] as const)('a download that is %s is refused and leaves nothing', async ([, fault, message]) => {
  Object.assign(routes, fault);
  await expect(findTool()).rejects.toThrow(message);
  expect(installs()).toEqual([]);
});

test('an interrupted install stops the installer, leaves nothing, and tries no other source', async () => {
  putOnPath('micromamba', `mkdir -p "$5/bin"; touch "$5/bin/tool"; echo $$ > ${dir}/pid; sleep 600`);
  const interrupt = new AbortController();
  const finding = findTool({ signal: interrupt.signal });
  await eventually(() => expect(linesOf(`${dir}/pid`)).toHaveLength(1));
  interrupt.abort(new Error('interrupted'));
  await expect(finding).rejects.toThrow('interrupted');
  expect(isRunning(Number(linesOf(`${dir}/pid`)[0]))).toBe(false);
  expect([installs(), requests]).toEqual([[], []]);
});
