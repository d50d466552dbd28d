import { describe, expect, test } from 'vitest';
import { conditionsFor } from '../../api/conditions.js';
import { claimsOnDefaults } from '../../plan/defaulted-fields.js';
import { checkSelector } from '../../plan/runnable/selection.js';
import { choose } from '../../plan/stamping/choice.js';
import { contextFor } from '../../plan/stamping/context.js';
import { isRunning, read, resultOf } from '../../plan/stamping/reading.js';
import { haltReport } from '../../plan/stamping/reports.js';
import { expiredRuns, runAhead } from '../../plan/stamping/runs.js';
import { SUPPLY_CHAIN } from '../../plan/supply-chain/format.js';
import { stepsReport } from '../../plan/supply-chain/reports.js';
import { deliverable, delivery, route, step, stored, template, workload } from './fixtures.js';

const GATE = 'ClusterDeploymentTemplate';
const source = step('source', {}, 'ClusterSourceTemplate');
const after = (resource: string) => ({ deployment: { resource } });
const conditions = (statuses: object) => ({
  conditions: Object.entries(statuses).map(([type, status]) => ({ type, status })),
});

describe('a gate', () => {
  const verdict = (rule: object, object: object) =>
    read(template(rule, GATE), stored('live', object, { generation: 2 })).shut?.reason ?? 'open';

  test.for([
    [{ observedGeneration: 2, got: { a: [1, 2], b: true } }, 'open'],
    [{ got: { b: true, a: [1, 2] } }, 'open'],
    [{ observedGeneration: 1, got: { a: [1, 2], b: true } }, 'ConditionNotMet'],
    [{ got: { a: [2, 1], b: true } }, 'ConditionNotMet'],
    [{ got: { a: [1, 2], b: 'true' } }, 'ConditionNotMet'],
    [undefined, 'ConditionNotMet'],
  ])('by observedMatches, with the status %j: %s', ([status, expected]) => {
    const observedMatches = [{ input: 'spec.want', output: 'status.got' }];
    expect(verdict({ observedMatches }, { spec: { want: { a: [1, 2], b: true } }, status })).toBe(expected);
  });

  test('does not match two paths that are both missing, and is open without a rule', () => {
    expect(verdict({ observedMatches: [{ input: 'spec.a', output: 'status.a' }] }, {})).toBe('ConditionNotMet');
    expect(verdict({}, {})).toBe('open');
  });

  test.for([
    [undefined, 'ConditionNotMet'],
    [{ replicas: 0 }, 'ConditionNotMet'],
    [{ done: 3 }, 'TemplateStampFailure'],
    [{ observedGeneration: 1, done: 3 }, 'ConditionNotMet'],
    [{ observedGeneration: 1, errors: [true] }, 'ConditionNotMet'],
    [{ observedGeneration: 3, done: 3 }, 'ConditionNotMet'],
    [{ observedGeneration: 2, done: 2 }, 'ConditionNotMet'],
    [{ observedGeneration: 2, done: 3 }, 'open'],
    [{ observedGeneration: 2, done: '3', errors: [false] }, 'open'],
    [{ observedGeneration: 2, done: 3, errors: [true] }, 'FailedConditionMet'],
    [{ observedGeneration: 2, done: 3, errors: 'no list' }, 'MissingValueAtPath'],
  ])('by observedCompletion, with the status %j: %s', ([status, expected]) => {
    const observedCompletion = {
      succeeded: { key: 'status.done', value: '3' },
      failed: { key: 'status.errors[0]', value: 'true' },
    };
    expect(verdict({ observedCompletion }, { status })).toBe(expected);
  });

  test('does not believe a condition that is older than the rest of the status', () => {
    const observedCompletion = { succeeded: { key: 'status.conditions[?(@.type=="Done")].status', value: 'True' } };
    const at = (observedGeneration: number) => ({
      status: { observedGeneration: 2, conditions: [{ type: 'Done', status: 'True', observedGeneration }] },
    });
    expect([1, 2].map((one) => verdict({ observedCompletion }, at(one)))).toEqual(['ConditionNotMet', 'open']);
  });

  test('is not shown the success of an earlier spec by an owner that is suspended', () => {
    const status = { conditions: [{ type: 'StampedObjectCondition', status: 'True', observedGeneration: 1 }] };
    const shown = (generation: number) => {
      const owner = stored('test', { status }, { generation, annotations: { 'windlass.dev/suspend': 'true' } });
      return conditionsFor(owner, haltReport(owner), 'now')[0].status;
    };
    expect([shown(1), shown(2)]).toEqual(['True', 'Unknown']);
  });
});

describe('a delivery', () => {
  test("has its own reasons for selecting nothing, and only a Deliverable's fields", () => {
    expect(route(deliverable({}, {}), delivery()).fault.reason).toBe('DeliverableLabelsMissing');
    expect(route(deliverable()).fault).toEqual({
      reason: 'DeliveryNotFound',
      message: 'No delivery selects it. Its labels are type=web',
    });
    expect(route(deliverable(), delivery(), delivery({}, 'rival')).fault.reason).toBe('MultipleDeliveryMatches');
    const selectorMatchFields = [{ key: 'spec.image', operator: 'Exists' }];
    expect(route(deliverable(), delivery({ selectorMatchFields })).fault.message).toMatch(
      /^ClusterDelivery .*no such field/,
    );
  });

  const selector = { matchLabels: { a: 'b' } };
  test.for([
    [[step('gate', {}, GATE)], 'needs deployment.resource'],
    [[step('gate', after('nobody'), GATE)], 'deployment.resource refers to the step nobody'],
    [[step('a'), step('gate', after('a'), GATE)], 'and the step a has a ClusterTemplate'],
    [[step('gate', after('gate'), GATE)], 'cycle: gate → gate'],
    [[source, step('a', after('source'), 'ClusterConfigTemplate')], 'takes no deployment'],
    [[source, step('gate', { ...after('source'), configs: [{ name: 'c', resource: 'c' }] }, GATE)], 'takes no configs'],
    [
      [
        source,
        step('gate', { ...after('source'), templateRef: { kind: GATE, options: [{ passThrough: 'x', selector }] } }),
      ],
      'cannot have a passThrough',
    ],
  ])('is invalid, %#: $1', ([resources, message]) => {
    expect(route(deliverable(), delivery({ resources })).fault).toEqual({
      reason: 'InvalidSpec',
      message: expect.stringContaining(message),
    });
  });

  test('accepts options with empty selectors, which never win', () => {
    const options = [{}, { matchLabels: {} }, { matchLabels: { type: 'web' } }].map((selector, at) => ({
      name: `t${at}`,
      selector,
    }));
    const chosen = (options) => {
      const one = { name: 'a', templateRef: { kind: 'ClusterTemplate', options } };
      return choose(
        { ...route(deliverable(), delivery({ resources: [one] })).stamping, template: ({ name }) => name },
        one,
      );
    };
    expect([chosen(options).template, chosen(options.slice(0, 2)).problem]).toEqual([
      't2',
      expect.stringContaining('none'),
    ]);
  });

  test('gives a template its deployment, which is not its source', () => {
    const given = new Map([['source', { values: { url: 'u', revision: 'r' } }]]);
    const context = contextFor(
      route(deliverable(), delivery()).stamping,
      step('a', after('source')),
      template(),
      given,
    );
    expect([context.deployment, context.source, context.workload.kind]).toEqual([
      { url: 'u', revision: 'r' },
      undefined,
      'Deliverable',
    ]);
  });
});

describe('an object that is not Ready', () => {
  const rule = template({ healthRule: { singleConditionType: 'Ready' } });
  const failed = conditions({ Ready: 'False' });
  const own = (status) => ({ ...workload(), status: { ...failed, ...status } });
  const outcomeOf = (object, name = 'a') => {
    const { health, isReconciling } = read(rule, object);
    return {
      step: step(name),
      state: 'done',
      submitted: { status: 'True' },
      health,
      record: { reconciling: isReconciling },
    };
  };
  const busy = stored('live', { status: conditions({ Ready: 'False', Reconciling: 'True' }) });

  test.for([
    [stored('live', { status: failed }), 'Failed'],
    [busy, 'Progressing'],
    [stored('live', { status: conditions({ Ready: 'False', Reconciling: 'True', Stalled: 'True' }) }), 'Failed'],
    [own({ observedGeneration: 1, phase: 'Failed' }), 'Failed'],
    [own({ observedGeneration: 0, phase: 'Failed' }), 'Progressing'],
    [own({ observedGeneration: 1, phase: 'Waiting' }), 'Progressing'],
  ])('%#: makes its owner $1, with the same conditions', ([object, phase]) => {
    const report = stepsReport(SUPPLY_CHAIN, [outcomeOf(object)]);
    expect([report.phase, report.conditions.at(-1).status]).toEqual([phase, 'False']);
  });

  test('and is Reconciling hides no failure of another step', () => {
    const report = stepsReport(SUPPLY_CHAIN, [outcomeOf(busy), outcomeOf(stored('live', { status: failed }), 'b')]);
    expect([report.phase, report.message]).toEqual(['Failed', expect.stringMatching(/^Step b/)]);
  });
});

describe('a run', () => {
  const job = (statuses) => stored('job', { apiVersion: 'batch/v1', kind: 'Job', status: conditions(statuses) });
  const ready = { healthRule: { singleConditionType: 'Ready' } };

  test.for([
    [{}, job({}), true],
    [{ healthRule: { singleConditionType: 'Complete' } }, job({ Failed: 'True' }), false],
    [ready, stored('run'), true],
    [ready, stored('run', { status: conditions({ Ready: 'False', Reconciling: 'True' }) }), true],
    [ready, stored('run', { status: conditions({ Ready: 'False' }) }), false],
    // Nothing would tell that it has failed, so waiting for it could block the step for ever.
    [{ imagePath: '.status.image' }, stored('run'), false],
  ])('%#: holds up the next one: $2', ([spec, run, expected]) => {
    expect(isRunning(template({ lifecycle: 'immutable', ...spec }, 'ClusterImageTemplate'), run)).toBe(expected);
  });

  test.for([
    [{ healthRule: { singleConditionType: 'Complete' } }, 'ClusterTemplate'],
    [{ imagePath: '.status.image' }, 'ClusterImageTemplate'],
    [{ observedCompletion: { succeeded: { key: '.status.succeeded', value: '1' } } }, GATE],
  ])('that is a Job fails with it, also under %j, which knows only success', ([spec, kind]) => {
    const rule = template({ lifecycle: 'immutable', ...spec }, kind);
    expect([{}, { Failed: 'True' }].map((one) => resultOf(read(rule, job(one))))).toEqual([undefined, 'False']);
  });

  test("that is a Job of a step's earlier template is waited for, and deleted once it has finished", () => {
    const [running, done] = [{}, { Complete: 'True' }].map(job);
    for (const { metadata } of [running, done]) metadata.labels = { 'carto.run/cluster-template-name': 'earlier' };
    const present = template({ lifecycle: 'immutable' });
    expect([runAhead({}, present, [done, running]), expiredRuns(present, [done, running], [])]).toEqual([
      running,
      [done],
    ]);
  });

  test("of a Runnable's earlier template counts for retention, and stays while unfinished", () => {
    const labels = { 'carto.run/run-template-name': 'earlier' };
    const runs = ['True', 'Unknown', 'True'].map((Succeeded, at) =>
      stored(`r${at}`, { status: conditions({ Succeeded }) }, { labels }),
    );
    const retentionPolicy = { maxFailedRuns: 1, maxSuccessfulRuns: 1 };
    expect(expiredRuns(template({ lifecycle: 'tekton', retentionPolicy }, 'ClusterRunTemplate'), runs, [])).toEqual([
      runs[2],
    ]);
  });
});

test.for([
  [{ kind: 'Pod' }, {}, 'needs an apiVersion and a kind'],
  [{ apiVersion: 'v1', kind: 'Pod' }, { a: 'b,c=d' }, 'a=b,c=d is not a valid label'],
])("a Runnable's selector cannot be %j with %j", ([resource, matchingLabels, message]) => {
  expect(() => checkSelector({ resource, matchingLabels })).toThrow(message);
});

test('defaults are claimed first at the refused field, then beside it, and never for an immutable one', () => {
  const managedFields = [{ manager: 'windlass', operation: 'Apply', fieldsV1: { 'f:spec': { 'f:mine': {} } } }];
  const live = stored('live', { spec: { mine: 1, named: 2, beside: 3 } }, { managedFields });
  const claimed = (refusal: string) =>
    claimsOnDefaults(live, `X "live" is invalid: ${refusal}`).map(([ours]) =>
      Object.keys(ours.fieldsV1['f:spec']).join(),
    );
  expect(claimed('spec.named: Forbidden: not with mine')).toEqual(['f:mine,f:named', 'f:mine,f:named,f:beside']);
  expect(claimed('spec.mine: Invalid value: 2: field is immutable')).toEqual([]);
  expect(claimed('spec.named: Invalid value: "immutable-app": not with mine')).toHaveLength(2);
  expect(claimed('metadata.labels: Invalid value: "a b"')).toEqual([]);
});
