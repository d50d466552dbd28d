// The oracle is only of use if it refuses wrong logs. These need no cluster.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Case } from './cases/actions.js';
import { drawCase } from './cases/draw.js';
import { shrink } from './cases/shrink.js';
import { Oracle } from './oracle/index.js';
import { type AppView, type Entry, INTERRUPTIONS, type Script, type Spec, Violation } from './oracle/log.js';

const script = (version: number): Script => ({ version, output: 1, reports: 'fixed' });
const spec = (dependencies: string[] = [], version = 1, others = {}): Spec => ({
  script: script(version),
  dependencies,
  attempts: 1,
  onFailure: 'Compensate',
  hasTeardown: true,
  ...others,
});

let steps = 0;
const apply = (app: string, ...details: Parameters<typeof spec>): Entry => ({
  is: 'apply',
  app,
  spec: spec(...details),
});
const teardown = (app: string, env = {}): Entry => ({ is: 'start', app, env, job: app, stepId: `${steps++}` });
const provision = (app: string, version = 1, env = {}) => ({ ...teardown(app, env), script: script(version) });
const exit = (app: string, exitCode = 0, others = {}): Entry => ({ is: 'end', app, exitCode, ...others });
const reports = (app: string, value: string) => exit(app, 0, { outputs: { value } });
const ask = (is: 'delete' | 'retry' | 'suspend', target: string): Entry => ({ is, target });

/** c needs b, which needs a. All are Ready, and have no outputs. */
const chain = () => [
  ...[apply('a'), apply('b', ['a']), apply('c', ['b'])],
  ...['a', 'b', 'c'].flatMap((app) => [provision(app), exit(app)]),
];

function after(log: Entry[]) {
  const oracle = new Oracle();
  for (const entry of log) oracle.record(entry);
  return oracle;
}

function ruleBrokenBy(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof Violation) return error.rule;
    throw error;
  }
}

const showing = (a: Partial<AppView>) => ({
  apps: { a: { observed: true, script: script(1), dependencies: [], suspended: false, held: false, ...a } },
});

const twoAttempts = () => [apply('a', [], 1, { attempts: 2 }), provision('a'), exit('a', 1)];
const operation = (applications): Entry => ({ is: 'applyOperation', applications });

/** Each log is right but for its last entry. */
const WRONG: [string, string, Entry[]][] = [
  ['order', 'a start before a dependency is Ready', [apply('a'), apply('b', ['a']), provision('a'), provision('b')]],
  [
    'order',
    'a start while something far upstream runs',
    [...chain(), apply('a', [], 2), provision('a', 2), apply('c', ['b'], 2), provision('c', 2)],
  ],
  [
    'order',
    'a start while an edit far upstream is suspended',
    [...chain(), ask('suspend', 'a'), apply('a', [], 2), apply('c', ['b'], 2), provision('c', 2)],
  ],
  ['order', 'two pods of one object at once', [apply('a'), provision('a'), apply('a', [], 2), provision('a', 2)]],
  ['order', 'a teardown before that of a dependant', [...chain(), ask('delete', 'b'), teardown('b')]],
  ['order', 'a start while suspended', [...chain(), ask('suspend', 'a'), apply('a', [], 2), provision('a', 2)]],
  [
    'order',
    'a working pod that is stopped',
    [apply('a'), provision('a'), ask('delete', 'a'), { is: 'stop', app: 'a' }],
  ],
  ['order', 'an application out of turn', [operation({ a: spec(), b: spec(['a']) }), provision('b')]],
  ['count', 'a finished step that runs again', [...chain(), provision('a')]],
  ['count', 'an attempt too many', [apply('a'), provision('a'), exit('a', 1), provision('a')]],
  [
    'count',
    'a teardown that undoes an update',
    [...chain(), apply('a', [], 2), provision('a', 2), exit('a', 1), teardown('a')],
  ],
  [
    'inputs',
    'outputs that are out of date',
    [apply('a'), apply('b', ['a']), provision('a'), reports('a', 'new'), provision('b', 1, { DEP_A_VALUE: 'old' })],
  ],
  [
    'inputs',
    'a teardown without its outputs',
    [apply('a'), provision('a'), reports('a', 'x'), ask('delete', 'a'), teardown('a')],
  ],
  ['step ID', 'a later attempt under a new ID', [...twoAttempts(), provision('a')]],
];

test.each(WRONG)('the rule on %s refuses %s', (rule, _, log) => {
  const oracle = after(log.slice(0, -1));
  expect(ruleBrokenBy(() => oracle.record(log.at(-1)))).toBe(rule);
});

test.each(INTERRUPTIONS)('a pod that exits 0 after an interruption by %s has not succeeded', (interruption) => {
  const provisioned = after([apply('a'), provision('a'), exit('a', 0, { interruption })]);
  expect(ruleBrokenBy(() => provisioned.outstanding(showing({ phase: 'Ready' })))).toBe('false success');

  const deleted = [apply('a'), provision('a'), exit('a'), ask('delete', 'a'), teardown('a')];
  expect(after([...deleted, exit('a')]).outstanding({ apps: {} })).toEqual([]);
  const interrupted = after([...deleted, exit('a', 0, { interruption })]);
  expect(ruleBrokenBy(() => interrupted.outstanding({ apps: {} }))).toBe('false success');
});

test('a missing pod, a wrong phase and wrong outputs stay outstanding', () => {
  expect(after(twoAttempts()).outstanding(showing({ phase: 'Deploying' }))).toEqual([
    'the provision of a has not started',
  ]);
  const oracle = after([apply('a'), provision('a'), reports('a', 'new')]);
  expect(oracle.outstanding(showing({ phase: 'Ready', outputs: { value: 'new' } }))).toEqual([]);
  expect(oracle.outstanding(showing({ phase: 'Failed', outputs: { value: 'old' } }))).toHaveLength(2);
});

test('a failed update of an Operation is undone in the application, then upstream', () => {
  const oracle = after([
    operation({ a: spec(), b: spec(['a']) }),
    ...[provision('a'), exit('a'), provision('b'), exit('b')],
    operation({ a: spec([], 2), b: spec(['a'], 2) }),
    ...[provision('a', 2), exit('a'), provision('b', 2), exit('b', 1), provision('b', 1), exit('b')],
  ]);
  expect(oracle.graph.dueSteps()).toEqual([{ app: 'a', name: 'provision', script: script(1), env: {} }]);
});

test('the oracle imports nothing but itself and Node.js', () => {
  const folder = new URL('oracle/', import.meta.url);
  const sources = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), 'utf8'));
  const imports = sources.flatMap((source) => [...source.matchAll(/ from '(.+)';/g)].map(([, path]) => path));
  expect(imports).toContain('./log.js');
  expect(imports.filter((path) => !/^(node:|\.\/[\w-]+\.js$)/.test(path))).toEqual([]);
});

test('a seed always gives the same case', () => {
  expect(drawCase('one', 0)).toEqual(drawCase('one', 0));
  expect(drawCase('one', 0)).not.toEqual(drawCase('other', 0));
});

test('shrinking leaves only what a failure needs', async () => {
  const fails = ({ actions }: Case) => actions.some((action) => action.do === 'fail');
  const long = Array.from({ length: 10 }, (_, number) => drawCase('shrinking', number)).find(fails);
  const attempt = async (candidate: Case) => (fails(candidate) ? { case: candidate } : undefined);
  const shortest = await shrink({ case: long }, { attempt, sideBySide: 2, signal: new AbortController().signal });
  expect(shortest.case.actions.length).toBeLessThanOrEqual(3);
  expect(long.actions.length).toBeGreaterThan(10);
});
