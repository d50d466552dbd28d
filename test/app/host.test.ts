// The manager without a cluster: real processes, and a real registry.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { obtainPackage, runPackage } from '../../provisioners/host/index.js';
import { Command, ROOT } from '../support/command.js';
import { until } from '../support/until.js';
import { startGitLab } from './gitlab.js';
import { type Registry, startRegistry } from './registry.js';

const dir = mkdtempSync(join(tmpdir(), 'windlass-test-'));
let registry: Registry;
beforeAll(async () => void (registry = await startRegistry(join(dir, 'registry'))));
afterAll(() => (registry.stop(), rmSync(dir, { recursive: true, force: true })));

const settings = (more = {}) => ({
  allowProvisioner: ['@acme/*'],
  provisionerRegistry: registry.url,
  provisionerNpmrc: registry.npmrc,
  provisionerCache: join(dir, 'cache'),
  provisionerFolders: [join(ROOT, 'test/app/packages/puppet')],
  ...more,
});
const obtain = (requested, more = {}, pin = {}) => obtainPackage({ service: 'app', requested, ...pin }, settings(more));
const refusal = (...args) =>
  obtain(...args).then(
    () => 'obtained',
    ({ reason, message }) => `${reason}: ${message}`,
  );

const answering = (expression, imports = '') => `import { ProvisionerBase } from 'windlass/provisioner'; ${imports}
  export class Provisioner extends ProvisionerBase { static api = ['serve']; serve() { return ${expression} } }`;

const order = (provisioner = {}) => ({
  context: { app: { metadata: { name: 'app', namespace: 'here' }, spec: { provisioner } }, secrets: {}, links: [] },
  task: { to: 'call', method: 'serve', args: [] },
});
const call = (found, provisioner = {}, options = {}) =>
  runPackage(found, { ...order(provisioner), manager: () => ({}), ...options });
const play = async (serve, options = {}) => call(await obtain('@test/puppet'), { serve }, options);

describe.concurrent('packages', () => {
  test('one is installed with its dependencies and the host’s SDK, and none of their scripts run', async () => {
    const scripts = { postinstall: `touch ${dir}/ran` };
    const peerDependencies = { windlass: '*' };
    await registry.publish({ name: 'helper', scripts, peerDependencies }, { 'index.js': 'export default 42' });
    const files = { 'lib/index.js': answering('answer', "import answer from 'helper';") };
    await registry.publish({ name: '@acme/full', scripts, peerDependencies, dependencies: { helper: '^1' } }, files);
    expect(await call(await obtain('@acme/full'))).toBe(42);
    expect(existsSync(join(dir, 'ran'))).toBe(false);
  });

  test('a range takes the newest version that is allowed, and a pin needs no registry', async () => {
    const index = `const { ProvisionerBase } = require('windlass/provisioner');
      exports.Provisioner = class extends ProvisionerBase { static api = ['serve']; serve() { return require('./package.json').version } }`;
    for (const version of ['1.0.0', '1.1.0', '2.0.0'])
      await registry.publish({ name: '@acme/many', version, type: 'commonjs' }, { 'index.js': index });
    const { pin } = await obtain('@acme/many@^1');
    expect(pin).toMatchObject({ version: '1.1.0', source: 'registry', integrity: expect.stringMatching(/^sha512-/) });
    const narrow = { allowProvisioner: ['@acme/many@~1.0'] };
    expect((await obtain('@acme/many', narrow)).pin.version).toBe('1.0.0');
    expect(await refusal('@acme/many@2', narrow)).toMatch(/^PackageForbidden: .* only at ~1.0/);
    expect(await refusal('@acme/many@^1', narrow, pin)).toMatch(/^PackageForbidden: .* 1.1.0 is installed/);
    expect(await refusal('@acme/many@3')).toMatch(/^PackageNotFound: .* newest are 2.0.0, 1.1.0, 1.0.0/);
    expect(await call(await obtain('@acme/many@^1', { provisionerNpmrc: join(dir, 'absent') }, pin))).toBe('1.1.0');
  });

  test('a tarball that is not the one published, or not the one pinned, is refused', async () => {
    const [good, other] = await Promise.all(['@acme/good', '@acme/other'].map((name) => registry.publish({ name })));
    const integrity = `sha512-${Buffer.alloc(64).toString('base64')}`;
    expect(await refusal('@acme/other', {}, { version: '1.0.0', integrity })).toMatch(/^PackageInvalid: .*integrity/i);
    copyFileSync(other, good);
    expect(await refusal('@acme/good')).toMatch(/^PackageInvalid: .*integrity/i);
  });

  test('what cannot be had is refused with its cause', async () => {
    expect(await refusal('@acme/absent')).toMatch(/^PackageNotFound: .*404/);
    expect(await refusal('@acme/absent', { provisionerNpmrc: undefined })).toMatch(
      /^PackageNotFound: .*Unable to authenticate/,
    );
    for (const name of ['left-pad', '@acmeish/x', '@provisioner/absent'])
      expect(await refusal(name)).toContain(`PackageForbidden: The package ${name} is not on the allow-list`);
    for (const text of ['', './local', '@acme/x@file:../x', '@acme/x@npm:other', 'user/repo', '@acme/../x'])
      expect(await refusal(text, { allowProvisioner: ['*'] })).toMatch(/^PackageNotFound: .* is not a package's name/);
    await registry.publish({ name: '@acme/linked', dependencies: { near: 'file:../near' } });
    expect(await refusal('@acme/linked')).toMatch(/^PackageInvalid: .* near from outside a registry/);
  });

  test('dependencies come from wherever the registry keeps its tarballs, and only its host gets the token', async (t) => {
    const gitlab = await startGitLab(registry, dir, { onOtherHost: ['far', 'pinned'] });
    t.onTestFinished(gitlab.stop);
    const exporting = (name, from) => ({ 'index.js': `import got from '${from}'; export default '${name} ' + got` });
    for (const name of ['far', 'pinned']) await registry.publish({ name }, { 'index.js': `export default '${name}'` });
    await registry.publish({ name: 'pinned', version: '1.1.0' });
    await registry.publish({ name: '@acme/near', dependencies: { far: '1' } }, exporting('near', 'far'));
    // Its author installed from a registry of their own.
    const dependencies = { pinned: '1' };
    const pinned = { version: '1.0.0', resolved: `${gitlab.otherHost}/authors/pinned.tgz` };
    const shrinkwrap = { lockfileVersion: 3, packages: { '': { dependencies }, 'node_modules/pinned': pinned } };
    await registry.publish(
      { name: 'wrapped', dependencies, _hasShrinkwrap: true },
      { ...exporting('wrapped', 'pinned'), 'npm-shrinkwrap.json': JSON.stringify(shrinkwrap) },
    );
    await registry.publish(
      { name: '@acme/hosted', dependencies: { alias: 'npm:@acme/near@1', wrapped: '1' } },
      { 'index.js': answering('[a, b]', "import a from 'alias'; import b from 'wrapped';") },
    );
    expect(await call(await obtain('@acme/hosted', gitlab.settings))).toEqual(['near far', 'wrapped pinned']);

    // A URL that a package names is still no registry's, however deep it is.
    await registry.publish({ name: 'by-url', dependencies: { far: `${gitlab.otherHost}/far.tgz` } });
    await registry.publish({ name: '@acme/deep', dependencies: { 'by-url': '1' } });
    expect(await refusal('@acme/deep', gitlab.settings)).toMatch(/^PackageInvalid: .*"remote"/);
    expect(gitlab.seenByOtherHost.toSorted((a, b) => a.url.localeCompare(b.url))).toEqual([
      { url: '/api/v4/projects/7/packages/npm/far/-/far-1.0.0.tgz', authorization: undefined },
      { url: '/api/v4/projects/7/packages/npm/pinned/-/pinned-1.0.0.tgz', authorization: undefined },
    ]);
  });

  test('the cache loses what has not been used for long, and nothing else', async () => {
    const cache = join(dir, 'pruned');
    const own = { provisionerCache: cache };
    const names = ['@acme/unused', '@acme/recent', '@acme/wanted'];
    for (const name of names) await registry.publish({ name }, { 'index.js': answering('1') });
    const [unused, recent, wanted] = await Promise.all(names.map((name) => obtain(name, own)));
    const today = readdirSync(join(cache, 'npm'));
    const aged = (path, days) => {
      const then = new Date(Date.now() - days * 86_400_000);
      mkdirSync(resolve(cache, path, 'inside'), { recursive: true });
      utimesSync(resolve(cache, path), then, then);
      return basename(path);
    };
    for (const path of [unused.root, 'installed/.draft-killed', 'npm/2020-01-01', 'npm/content-v2']) aged(path, 31);
    const kept = [aged(recent.root, 29), aged(wanted.root, 31), aged('installed/.draft-at-work', 0.01)];
    kept.push(aged('installed/notes', 99), aged('npm/notes', 99), ...today);

    await obtain('@acme/wanted', { ...own, provisionerNpmrc: join(dir, 'absent') }, wanted.pin);
    expect(['installed', 'npm'].flatMap((folder) => readdirSync(join(cache, folder))).sort()).toEqual(kept.sort());
    expect(await call(await obtain('@acme/unused', own, unused.pin))).toBe(1);
  });

  test('one without a Provisioner cannot be loaded', async () => {
    await registry.publish({ name: '@acme/empty' }, { 'index.js': 'export class Provisioner {}' });
    await expect(call(await obtain('@acme/empty'))).rejects.toMatchObject({ how: 'unloadable' });
  });

  test("the example's own test passes", async () => {
    const { folder } = await obtain('@example/noticeboard', { provisionerFolders: [`${ROOT}examples/provisioner`] });
    const { code, output } = await new Command(process.execPath, ['test/noticeboard.js'], { cwd: folder }).result();
    expect([code, output]).toEqual([0, expect.stringMatching(/pass 2/)]);
  });
});

describe.concurrent('a process', () => {
  test('has none of our environment, and can read only code', async () => {
    writeFileSync(join(dir, 'kubeconfig'), 'credentials');
    const attempts = [
      `fs.readFileSync('${dir}/kubeconfig')`,
      `fs.readFileSync('${registry.npmrc}')`,
      `fs.readFileSync('${ROOT}README.md')`,
      `fs.writeFileSync('index.js', '')`,
      `(await import('node:child_process')).execSync('true')`,
      `fs.readFileSync('package.json')`,
    ].map((code) => `await (async () => (${code}, 'done'))().catch((error) => error.code)`);
    const seen = await play(`const fs = await import('node:fs'); return [Object.keys(process.env), ${attempts}]`);
    expect(seen).toEqual([
      process.platform === 'linux' ? [] : expect.anything(),
      ...Array(5).fill('ERR_ACCESS_DENIED'),
      'done',
    ]);
  });

  test.for([
    ['throws', 'throw new Error("no")', 'threw', /^no$/],
    ['refuses', 'throw new Refusal("no")', 'refused', /^no$/],
    ['throws from a timer', 'setTimeout(() => { throw "late" }); await new Promise(() => {})', 'threw', /^late$/],
    ['exits', 'console.error("last words"); process.exit(0)', 'died', /exited with code 0: last words/],
    ['fills its heap', 'for (const all = []; ; ) all.push(Array(1e6).fill(1))', 'died', /more than 128 MiB/],
    ['answers too much', 'return "x".repeat(5e6)', 'refused', /more than 4 MiB/],
  ])('that %s is reported', async ([, code, how, message]) => {
    await expect(play(code, { memoryMib: 128 })).rejects.toMatchObject({
      how,
      message: expect.stringMatching(message),
    });
  });

  test.runIf(process.platform === 'linux')('that holds too much outside its heap is ended', async () => {
    const code = 'globalThis.held = Buffer.alloc(2e8, 1); await new Promise(() => {})';
    await expect(play(code, { memoryMib: 128 })).rejects.toThrow('more than 128 MiB');
  });

  test.for([
    ['waits', 'await new Promise(() => {})'],
    ['spins', 'for (;;);'],
    ['floods its output', 'for (;;) await new Promise((go) => process.stdout.write("x".repeat(1e5), go))'],
    ['floods the manager', 'for (;;) this.progress("again")'],
  ])('that %s is ended at its timeout', async ([, code]) => {
    const manager = () => ({ progress: async () => {} });
    await expect(play(code, { timeoutMs: 1000, manager })).rejects.toThrow('did not finish within 1s');
  });

  test('is not done until what it did not wait for is', async () => {
    const manager = () => ({ apply: () => new Promise((_, reject) => setTimeout(reject, 50, new Error('refused'))) });
    await expect(play('this.config("x")', { manager })).rejects.toThrow('refused');
  });

  test.runIf(process.platform === 'linux')(
    'does not outlive a parent that is killed, even while it spins',
    async () => {
      const serve = 'console.log(process.pid); for (;;);';
      const parent = spawn(process.execPath, [
        '--input-type=module',
        '-e',
        `import { runPackage } from '${ROOT}dist/provisioners/host/run.js';
       const options = { ...${JSON.stringify(order({ serve }))}, manager: () => ({}), onOutput: console.log };
       await runPackage(${JSON.stringify(await obtain('@test/puppet'))}, options);`,
      ]);
      const pid = Number(await once(parent.stdout, 'data'));
      const isAlive = () => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
      expect(isAlive()).toBe(true);
      parent.kill('SIGKILL');
      await until('the orphan to end', () => !isAlive(), 5000).catch((error) => {
        process.kill(pid, 'SIGKILL');
        throw error;
      });
    },
  );
});

test.concurrent('a process that is evicted while it waits still times out', async () => {
  const waits = [];
  const manager = (ended) => ({ waitUntilReady: () => once(ended, 'abort') });
  const run = play(`await this.waitUntilReady({ kind: 'Pod', metadata: { name: 'web' } })`, {
    manager,
    timeoutMs: 6000,
    shouldEvict: (wait) => waits.push(wait) > 0,
  });
  await expect(run).rejects.toThrow('it did not finish within 6s');
  expect(waits).toEqual(['["waitUntilReady","Pod","web"]']);
});
