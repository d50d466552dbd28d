// Each rule of the oracles for safe changes and environments refuses a wrong log, and takes the right one beside it.
import { expect, test } from 'vitest';
import { EnvironmentOracle } from './oracle/environments.js';
import { SafetyOracle } from './oracle/safety.js';

let count = 0;
const start = (role, version, app = 'a') => ({
  is: 'start',
  app,
  role,
  version,
  stepId: `${++count}`,
  pod: `${count}`,
});
function run(role, version, { succeeded = true, changes = true } = {}) {
  const pod = start(role, version);
  return [pod, { is: 'end', pod: pod.pod, succeeded, changes }];
}
const approve = (version) => ({ is: 'approve', app: 'a', version });
const rerun = { is: 'rerun', app: 'a' };

function brokenRule(...entries) {
  const settings = { approval: 'Updates', deletionPolicy: 'Protect', group: 'one' };
  const oracle = new SafetyOracle({ a: settings, b: settings }, { one: 1 }, false);
  try {
    for (const entry of [run('provision', 1), ...entries].flat()) oracle.record(entry);
  } catch (error) {
    return error.rule;
  }
}

test.for([
  ['approval', run('provision', 2)],
  [undefined, approve(2), run('provision', 2)],
  ['approval', approve(3), run('provision', 2)],
  ['approval', approve(2), run('provision', 2), rerun, run('provision', 2)],
  ['approval', approve(2), { is: 'supersede', app: 'a' }, run('provision', 2)],
  [undefined, run('plan', 2, { changes: false }), run('provision', 2)],
  ['approval', run('plan', 1, { changes: false }), rerun, run('provision', 1)],
  [undefined, approve(2), run('provision', 2, { succeeded: false }), run('provision', 1)],
  ['count', approve(1), run('provision', 1)],
  ['limit', start('plan', 1), start('plan', 1, 'b')],
  ['protection', run('teardown', 0)],
  [undefined, { is: 'unprotect', app: 'a' }, run('teardown', 0)],
])('log %# breaks the rule %s', ([rule, ...entries]) => {
  expect(brokenRule(...entries)).toBe(rule);
});

const web = (environment, order, succeeded = true) => ({
  environment,
  order,
  succeeded,
  application: 'web',
  role: 'provision',
  revision: 1,
});
const db = (role) => ({ environment: 'x', application: 'db', role, succeeded: true });

test.for([
  [undefined, web('x', 'a'), web('x', 'a'), web('y', 'b')],
  ['sharing', web('x', 'a'), web('x', 'b')],
  ['sharing', web('x', 'a'), web('y', 'a')],
  ['limit', web('x', 'a'), web('y', 'b'), web('z', 'c')],
  ['limit', web('x', 'a'), web('y', 'b'), web('x', 'a', false), web('y', 'b', false)],
  ['count', db('provision'), db('provision')],
  ['order', db('provision'), web('x', 'a'), db('teardown')],
])('log %# of environments breaks the rule %s', ([rule, ...pods]) => {
  const oracle = new EnvironmentOracle({ perNamespace: 2, maxParallel: 1 });
  const play = () => pods.forEach((pod) => oracle.record(pod));
  if (rule) expect(play).toThrow(expect.objectContaining({ rule }));
  else expect(play).not.toThrow();
});
