// Follows docs/guides/opentofu.md, with real OpenTofu and PostgreSQL from conda-forge.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findConda } from '../../local-cluster/programs/conda.js';
import { Environment } from '../operation/environment.js';
import { succeeds } from '../safe-changes/support.js';
import { cli } from '../support/cli.js';
import { ROOT } from '../support/command.js';
import { Sandbox } from '../support/sandbox.js';
import { type Stack, startStack } from '../support/stack.js';

const EXAMPLE = join(ROOT, 'examples/production-database');
const dir = mkdtempSync(join(tmpdir(), 'windlass-postgres-'));
const [programs, data] = [join(dir, 'programs'), join(dir, 'data')];
/** PostgreSQL refuses to run as root. */
const unprivileged = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
let stack: Stack;
let port: number;

const run = (program: string, args: string[], env = {}) =>
  execFileSync(program, args, { ...unprivileged, cwd: dir, env: { PATH: process.env.PATH, ...env }, encoding: 'utf8' });

function sql(query: string, database = 'postgres') {
  const env = {
    PGHOST: '127.0.0.1',
    PGPORT: port,
    PGUSER: 'admin',
    PGPASSWORD: readFileSync(`${data}.password`, 'utf8').trim(),
  };
  return run('psql', ['-d', database, '-Atc', query], env).trim();
}

const roles = () => sql("SELECT string_agg(rolname, ' ' ORDER BY rolname) FROM pg_roles WHERE rolname LIKE 'shop%'");

beforeAll(async () => {
  chmodSync(dir, 0o777);
  const conda = findConda(process.env.PATH);
  if (!conda) throw new Error('This test needs micromamba, mamba or conda');
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  execFileSync(conda, ['create', '--yes', '--quiet', '--prefix', programs, ...channel, 'opentofu', 'postgresql']);
  process.env.PATH = join(programs, 'bin') + delimiter + process.env.PATH;
  stack = await startStack();
  port = await stack.cluster.port('postgres');
  await stack.serve();
});

afterAll(async () => {
  await stack?.stop();
  if (existsSync(join(data, 'postmaster.pid'))) run('pg_ctl', ['--pgdata', data, '--mode', 'immediate', 'stop']);
  rmSync(dir, { recursive: true, force: true });
});

test('plan, approve, drift, repair, rename, a refused deletion, and a rollback', async () => {
  const box = await Sandbox.create(stack);
  const env = new Environment(box, 'production');
  let manifest = readFileSync(join(EXAMPLE, 'production.yaml'), 'utf8');
  const edit = (from: string, to: string) => {
    expect(manifest).toContain(from);
    writeFileSync(join(box.dir, 'production.yaml'), (manifest = manifest.replace(from, to)));
  };
  const approve = async (summary: string) => {
    await env.says(new RegExp(`Waiting for approval of: ${summary}`));
    await succeeds(cli(box, 'approve operation/production'));
    await env.phase('Reconciled');
  };

  copyFileSync(join(EXAMPLE, 'start-postgres.sh'), join(dir, 'start-postgres.sh'));
  await succeeds({
    result: () => box.kubectl(['apply', '-f', '-'], run('./start-postgres.sh', [data], { PGPORT: port })),
  });
  edit('every: 30s', 'every: 10s');
  await succeeds(cli(box, `apply -f ${EXAMPLE}/tofu-files.yaml -f production.yaml --no-wait`));
  await env.reason('AwaitingApproval');
  expect(await succeeds(cli(box, 'logs operation/production/db'))).toContain('terraform_data.database will be created');
  expect(roles()).toBe('');
  await approve('2 to add, 0 to change, 0 to destroy');
  sql('INSERT INTO orders DEFAULT VALUES', 'shop');

  sql('DROP ROLE shop_app');
  expect((await box.event('Drifted')).message).toBe('1 to add, 0 to change, 1 to destroy');
  await approve('1 to add, 0 to change, 1 to destroy');
  expect(roles()).toBe('shop_app');

  edit('dependencies: [db]', 'dependencies: [database]');
  edit('name: db\n', 'name: database\n');
  const refused = await cli(box, 'plan -f production.yaml').result();
  expect([refused.code, refused.output]).toEqual([1, expect.stringContaining('To rename it, use previousNames')]);
  edit('name: database\n', 'name: database\n      previousNames: [db]\n');
  await succeeds(cli(box, 'apply -f production.yaml'));
  expect((await box.get(await env.child('db'))).status.jobCounts).toMatchObject({ provision: 2 });
  expect((await cli(box, 'delete operation/production').result()).output).toContain(
    'database has deletionPolicy: Protect',
  );

  edit('["shop_app"]', '["shop_app", "shop_reports"]');
  await succeeds(cli(box, 'apply -f production.yaml --no-wait'));
  await approve('1 to add, 0 to change, 0 to destroy');
  expect(roles()).toBe('shop_app shop_reports');
  await succeeds(cli(box, 'rollback operation/production --no-wait'));
  await approve('0 to add, 0 to change, 1 to destroy');
  expect([roles(), sql('SELECT count(*) FROM orders', 'shop')]).toEqual(['shop_app', '1']);

  edit(', "shop_reports"', '');
  edit('deletionPolicy: Protect', 'deletionPolicy: Teardown');
  await succeeds(cli(box, 'apply -f production.yaml'));
  await succeeds(cli(box, 'delete operation/production'));
  expect([roles(), sql("SELECT datname FROM pg_database WHERE datname = 'shop'")]).toEqual(['', '']);
}, 600_000);
