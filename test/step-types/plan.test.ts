import { expect, test } from 'vitest';
import { parseWorkflowTargets } from '../../cli/serve/lists.js';
import { checkRecipe, render as renderRecipe } from '../../plan/blueprint/recipe.js';
import { outputSources, render } from '../../plan/step-types/manifests.js';
import { whyUnready } from '../../plan/step-types/readiness.js';
import { findTarget, inputOf, outputsOfResult } from '../../plan/step-types/workflow.js';
import { judgeChange, judgeRemoval } from '../model/oracle/step-types.js';

const configMap = (data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', ...metadata },
  data,
});
const orderOf = (manifests) => ({
  field: 'spec.manifests',
  manifests,
  holder: { namespace: 'shop', name: 'web' },
  references: {
    dependencies: ['db'],
    inputs: {
      db: { outputs: { port: 5432 }, secretOutputs: { secretName: 'db-outputs', keys: ['password'], digest: 'x' } },
    },
    params: manifests.params,
  },
  secretOutputs: [],
  present: [],
});

test('a number stays one, except in a field that takes only text', () => {
  const port = '$(deps.db.outputs.port)$';
  const [{ object }] = render(orderOf({ objects: [{ ...configMap({ port }, { labels: { port } }), spec: { port } }] }));
  expect(object).toMatchObject({
    metadata: { labels: { port: '5432' } },
    data: { port: '5432' },
    spec: { port: 5432 },
  });
});

test.for([
  ['$(dep.db.outputs.port)$', /is unknown. There are operationId/],
  ['$(deps.db.port)$', /is unknown/],
  ['$(operationId)$', /no value without spec.opId/],
  ['$(params.size)$', /nothing gives the param size/],
  ['$(deps.db.outputs.prot)$', /db has no such output. It has port/],
  ['$(deps.db.outputs.password)$', /it is secret, .* secretKeyRef/],
])('%s is refused with its cause', ([tag, cause]) => {
  expect(() => {
    throw render(orderOf({ objects: [configMap({ tag })] }))[0].unknown;
  }).toThrow(cause);
});

test.for([
  [{ objects: [configMap({}, { namespace: 'other' })] }, /objects go only into shop/],
  [{ objects: [configMap({}, { name: undefined })] }, /metadata.name is missing/],
  [{ objects: [configMap({}), configMap({})] }, /objects\[1\]: ConfigMap a is listed twice/],
  [
    { objects: [{ ...configMap({}), kind: 'Job', spec: { ttlSecondsAfterFinished: 0 } }] },
    /would be put back and run again/,
  ],
  [{ objects: [configMap({})], outputs: { x: { object: 'ConfigMap/b', path: '.data' } } }, /is not among the objects/],
  [
    { objects: [{ ...configMap({}), kind: 'Secret' }], outputs: { x: { object: 'Secret/a', path: '.data.x' } } },
    /secretOutputs must list "x"/,
  ],
])('manifests with a fault are refused: %#', ([manifests, cause]) => {
  expect(() => outputSources(orderOf(manifests), render(orderOf(manifests)))).toThrow(cause);
});

const is = (type, status = 'True', more = {}) => ({ type, status, ...more });
const seen = { observedGeneration: 2 };
test.for([
  ['v1 ConfigMap', undefined, 'ready'],
  ['apps/v1 Deployment', {}, 'waits'],
  ['apps/v1 Deployment', { ...seen, replicas: 2, updatedReplicas: 1, availableReplicas: 2 }, 'waits'],
  ['apps/v1 Deployment', { ...seen, replicas: 1, updatedReplicas: 1, availableReplicas: 1 }, 'ready'],
  [
    'apps/v1 Deployment',
    { ...seen, conditions: [is('Progressing', 'False', { reason: 'ProgressDeadlineExceeded' })] },
    'failed',
  ],
  [
    'apps/v1 Deployment',
    { observedGeneration: 1, conditions: [is('Progressing', 'False', { reason: 'ProgressDeadlineExceeded' })] },
    'waits',
  ],
  ['apps/v1 StatefulSet', { ...seen, replicas: 1, readyReplicas: 1 }, 'waits'],
  ['apps/v1 StatefulSet', { ...seen, replicas: 1, readyReplicas: 1, updatedReplicas: 1 }, 'ready'],
  ['apps/v1 DaemonSet', { ...seen, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1 }, 'waits'],
  ['batch/v1 Job', { active: 1 }, 'waits'],
  ['batch/v1 Job', { conditions: [is('Failed')] }, 'failed'],
  ['batch/v1 Job', { conditions: [is('Complete')] }, 'ready'],
  ['v1 PersistentVolumeClaim', { phase: 'Pending' }, 'waits'],
  ['x/v1 Release', { ...seen, conditions: [is('Ready'), is('Reconciling')] }, 'waits'],
  ['x/v1 Release', { conditions: [is('Ready', 'True', { observedGeneration: 1 })] }, 'waits'],
  ['x/v1 Release', { ...seen, conditions: [is('Ready', 'False'), is('Stalled')] }, 'failed'],
  ['x/v1 Claim', { conditions: [is('Synced')] }, 'waits'],
  ['x/v1 Claim', { conditions: [is('Synced'), is('Ready')] }, 'ready'],
  ['x/v1 Odd', { conditions: 'none' }, 'ready'],
])('%s with the status %j %s', ([type, status, expected]) => {
  const [apiVersion, kind] = type.split(' ');
  const state = whyUnready({ apiVersion, kind, metadata: { generation: 2 }, spec: {}, status });
  expect(state ? (state.hasFailed ? 'failed' : 'waits') : 'ready').toBe(expected);
});

test('a kind with a status waits for one, unless the object says not to', () => {
  expect(whyUnready({ metadata: {} }, true).why).toContain('windlass.dev/wait');
  expect(whyUnready({ metadata: { annotations: { 'windlass.dev/wait': 'false' } } }, true)).toBeUndefined();
});

test('a result is an object of limited size, or nothing', () => {
  const read = (text, encoding = 'json/plain') => outputsOfResult(encoding, Buffer.from(text));
  expect([read('null'), read('', 'binary/null'), read('{"id": 12345678901234567890}')]).toEqual([
    undefined,
    undefined,
    { id: '12345678901234567890' },
  ]);
  expect(() => read('[1]')).toThrow('is a list');
  expect(() => read(JSON.stringify({ a: 'x'.repeat(13_000) }))).toThrow('more than the limit of 12288');
  expect(() => read('{"a-b": 1, "a_b": 2}')).toThrow('collide');
  expect(() => read('x', 'binary/encrypted')).toThrow('can read only JSON');
});

test("a target serves the namespaces that it lists, and is never Windlass's own queue", () => {
  const text = (taskQueue) =>
    `- { name: t, temporalNamespace: default, taskQueue: ${taskQueue}, namespaces: [shop, pr-*] }`;
  const use = (namespace) => () =>
    findTarget(parseWorkflowTargets(text('q'), 'default'), { target: 't', argument: { namespace } });
  expect([use('shop')().name, use('pr-7')().name]).toEqual(['t', 't']);
  expect(use('shop-2')).toThrow('is not among those that may use');
  expect(() => parseWorkflowTargets(text('windlass'), 'default')).toThrow('own task queue');
});

const recipeWith = (application) => ({
  parameters: { type: 'object', properties: { p: { type: 'string' } } },
  template: { applications: [{ name: 'web', parameters: ['p'], ...application }] },
});
const podWith = (container) => ({
  manifests: { objects: [{ ...configMap(undefined), kind: 'Pod', spec: { containers: [container] } }] },
});

test("an order's value stays text in manifests and in a workflow's input", () => {
  const p = '$(deps.db.outputs.port)$ $(PASSWORD)';
  const [{ manifests }] = renderRecipe(
    recipeWith(podWith({ image: '$(params.p)$', env: [{ name: 'P', value: '$(params.p)$' }] })),
    { p },
  ).applications;
  expect(render(orderOf(manifests))[0].object.spec.containers).toEqual([
    { image: p, env: [{ name: 'P', value: '$$(deps.db.outputs.port)$$ $$(PASSWORD)' }] },
  ]);
  const [{ workflow }] = renderRecipe(recipeWith({ workflow: { input: { a: ['<$(params.p)$>'] } } }), {
    p,
  }).applications;
  expect(inputOf({ argument: workflow, references: orderOf(workflow).references }).input).toEqual({ a: [`<${p}>`] });
});

test.for([
  [podWith({ args: ['$(params.p)$'] }), /could become shell/],
  [podWith({ args: ['$(P)'], env: [{ name: 'P', value: '$(params.p)$' }] }), /could become shell/],
  [podWith({ args: ['$(.params.p)$'] }), /not written as \$\(params.NAME\)\$/],
  [podWith({ args: ["$(params['p'])$"] }), /not written as \$\(params.NAME\)\$/],
  [{ manifests: { objects: [{ apiVersion: 'v1', kind: '$(params.p)$' }] } }, /an order must not choose that/],
  [{ workflow: { provision: '$(params.p)$' } }, /an order must not choose that/],
])('a Blueprint cannot let an order choose what runs: %#', ([application, cause]) => {
  expect(() => checkRecipe(recipeWith(application))).toThrow(cause);
});

test('the oracle of the model test notices each kind of fault', () => {
  const graph = (step, fails = false) => [
    { name: 'a', needs: [], step },
    { name: 'b', needs: ['a'], step, fails },
  ];
  const ran = (...steps) =>
    steps.flatMap((one) => ['began', 'ok'].map((event) => ({ object: one[0], step: one.slice(2), event })));
  expect(judgeChange(graph('1'), graph('2'), ran('a 2', 'b 2'))).toEqual([]);
  expect(judgeChange(graph('1'), graph('2'), ran('b 2', 'a 2'))).toEqual(['b began before a had finished']);
  expect(judgeChange(graph('1'), graph('2'), ran('a 2', 'b 2', 'b 2'))).toEqual(['b ran 2,2 in place of 2']);
  expect(judgeChange(graph('1'), graph('2', true), ran('a 2', 'b 2', 'b 1'))).toEqual(['a was not undone']);
  expect(judgeRemoval(graph('1'), ran('a down', 'b down'))).toEqual(['a was torn down before b']);
});
