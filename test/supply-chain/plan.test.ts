import { describe, expect, test } from 'vitest';
import { choose } from '../../plan/stamping/choice.js';
import { contextFor, saltsOf, wholeContext } from '../../plan/stamping/context.js';
import { stepStatus } from '../../plan/stamping/outcome.js';
import { read, observedDigest } from '../../plan/stamping/reading.js';
import { dueRun, findRun } from '../../plan/stamping/runs.js';
import { matchesField } from '../../plan/stamping/selectors.js';
import { asRendered, generatedName } from '../../plan/stamping/stamp.js';
import { mayDelete, straysOf } from '../../plan/stamping/strays.js';
import { expand } from '../../plan/stamping/tags.js';
import { chain, route, step, stored, template, workload } from './fixtures.js';

const exists = (key) => ({ key, operator: 'Exists' });

describe('selection', () => {
  const general = chain({}, 'general');
  const specific = chain({ selectorMatchFields: [exists('spec.image')] }, 'specific');

  test('the chain with the most terms wins, and a tie is a fault', () => {
    expect(route(workload(), general, specific).chain).toBe(general);
    expect(route(workload({ image: 'x' }), general, specific).chain).toBe(specific);
    const rival = chain({ selectorMatchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['db'] }] }, 'rival');
    expect(route(workload({ image: 'x' }), general, specific, rival).fault).toEqual({
      reason: 'MultipleSupplyChainMatches',
      message: expect.stringMatching(/rival, specific$/),
    });
    expect(route(workload({}, {}), general).fault.reason).toBe('WorkloadLabelsMissing');
    expect(route(workload({}, { type: 'other' }), general).fault.reason).toBe('SupplyChainNotFound');
  });

  test('a chain with an invalid term holds the Workloads that its other terms select', () => {
    const selectorMatchFields = [exists('spec.image[')];
    const broken = chain({ selectorMatchFields }, 'broken');
    expect(route(workload(), general, broken).fault.message).toContain('spec.image[: the path does not parse');
    const served = (labels) => ({ ...workload({}, labels), status: { supplyChainRef: { name: 'broken' } } });
    const other = chain({ selector: { type: 'other' } }, 'other');
    expect(route(served({ type: 'other' }), other, broken).chain).toBe(other);
    const wholly = chain({ selector: undefined, selectorMatchFields }, 'broken');
    expect(route(served(), wholly).chain).toBe(wholly);
    expect(route(workload(), general, wholly).chain).toBe(general);
  });

  test.for([
    ['text', 'In', true],
    ['number', 'In', false],
    ['number', 'NotIn', true],
    ['missing', 'NotIn', false],
    ['missing', 'DoesNotExist', true],
    ['list[3]', 'DoesNotExist', true],
    ['list[*]', 'In', true],
  ])('%s %s ["1"] is %s', ([key, operator, result]) => {
    expect(matchesField({ key, operator, values: ['1'] }, { text: '1', number: 1, list: ['0', '1'] })).toBe(result);
  });

  test('options need exactly one winner', () => {
    const options = ['spec.image', 'spec.env'].map((key) => ({ name: key, selector: { matchFields: [exists(key)] } }));
    const chosen = (spec) => choose(route(workload(spec), chain()).stamping, { templateRef: { options } });
    expect(chosen({}).problem).toContain('none of its options');
    expect(chosen({ image: 'x', env: [] }).problem).toContain('spec.image, spec.env');
    expect(chosen({ image: 'x' }).template).toBeDefined();
  });

  test("the account is the Workload's, else the chain's, else default", () => {
    const user = (spec, serviceAccountRef) => route(workload(spec), chain({ serviceAccountRef })).stamping.user;
    expect(user({ serviceAccountName: 'own' }, { name: 'shared', namespace: 'ops' })).toBe(
      'system:serviceaccount:team:own',
    );
    expect(user({}, { name: 'shared', namespace: 'ops' })).toBe('system:serviceaccount:ops:shared');
    expect(user({}, undefined)).toBe('system:serviceaccount:team:default');
  });
});

describe('an invalid chain', () => {
  const options = (...list) => ({ templateRef: { kind: 'ClusterImageTemplate', options: list } });
  const selector = { matchLabels: { a: 'b' } };
  const image = (name, from) => step(name, { images: [{ name: 'in', component: from }] }, 'ClusterImageTemplate');
  test.for([
    [[step('a'), step('a')], 'Two steps are named a'],
    [[image('a', 'b'), image('b', 'c'), image('c', 'b')], 'cycle: b → c → b'],
    [
      [step('a'), image('b', 'a')],
      'Step b: images.in needs a ClusterImageTemplate, and the step a has a ClusterTemplate',
    ],
    [[step('a', { params: [{ name: 'p', value: 1, default: 2 }] })], 'Step a: param p must have exactly one'],
    [[step('a', options({ name: 'x', selector }, { name: 'y', selector }))], 'two options have the selector'],
    [[step('a', options({ passThrough: 'x', selector }))], 'passThrough x names none of its inputs'],
    [[step('a', options({ name: 'x', selector: { matchFields: [exists('spec.source.gti')] } }))], 'no such field'],
    [
      [step('a', options({ name: 'x', selector: { matchFields: [{ key: 'spec.image', operator: 'In' }] } }))],
      'In needs values',
    ],
  ])('%#: $1', ([resources, message]) => {
    expect(route(workload(), chain({ resources })).fault).toEqual({
      reason: 'InvalidSpec',
      message: expect.stringContaining(message),
    });
  });
});

describe('the context', () => {
  function context({ defaults = [], shared = [], own = [], spec = {}, inputs = {}, given = {} }) {
    const { stamping } = route(workload(spec), chain({ params: shared }));
    const outputs = new Map(Object.entries(given).map(([name, values]) => [name, { values }]));
    return contextFor(stamping, step('a', { params: own, ...inputs }), template({ params: defaults }), outputs);
  }
  const p = (field, value) => (field ? [{ name: 'p', [field]: value }] : []);

  test.for([
    ['', '', false, 'template'],
    ['', '', true, 'workload'],
    ['default', '', false, 'chain'],
    ['default', 'default', true, 'workload'],
    ['value', '', true, 'chain'],
    ['default', 'value', true, 'step'],
    ['value', 'default', false, 'step'],
    ['value', 'default', true, 'workload'],
  ])(
    "with the chain's %j, the step's %j and the Workload's %s, a param is the %s's",
    ([shared, own, asked, winner]) => {
      const spec = { params: asked ? p('value', 'workload') : [] };
      const { params } = context({
        defaults: p('default', 'template'),
        shared: p(shared, 'chain'),
        own: p(own, 'step'),
        spec,
      });
      expect(params.p).toBe(winner);
    },
  );

  test("a chain's params are expanded when they are read, and a Workload's text never is", () => {
    const shared = [...p('value', { from: '$(params.q)$' }), { name: 'unused', value: '$(source.url)$' }];
    const known = context({ shared, spec: { params: [{ name: 'q', value: '$(workload.kind)$' }] } });
    expect(expand('$(params.p.from)$', known)).toBe('$(workload.kind)$');
    expect(wholeContext(known).omitted).toEqual(['param unused: $(source.url)$: there is no field "source"']);
  });

  test('params that refer to each other are bounded', () => {
    expect(() => context({ shared: p('value', '$(params.p)$') }).params.p).toThrow('cycle: p → p');
    const ladder = (length, width) =>
      Array.from({ length }, (_, at) => ({
        name: `p${at}`,
        value: at ? Array(width).fill(`$(params.p${at - 1})$`) : 'x',
      }));
    expect(() => context({ shared: ladder(15, 10) }).params.p14).toThrow('limit of 1 MiB');
    expect(() => context({ shared: ladder(18, 1) }).params.p17).toThrow('at most 16 deep');
  });

  test('a field of the Workload that is not set is empty, and is in no copy of its parent', () => {
    const known = context({ spec: { source: { git: { url: 'u' } }, env: [{ name: 'A' }] } });
    const tags = ['serviceAccountName', 'source.subPath', 'build.env', 'env[0].value', 'source'].map(
      (path) => `$(workload.spec.${path})$`,
    );
    expect(expand(tags, known)).toEqual(['', null, null, '', { git: { url: 'u' } }]);
    expect(JSON.stringify(wholeContext(known).values.workload)).toContain('"build":{}');
  });

  test('a single input of a kind also has a short name', () => {
    const inputs = {
      images: ['x', 'y'].map((name) => ({ name, resource: name })),
      sources: [{ name: 's', resource: 'z' }],
    };
    const known = context({ inputs, given: { x: { image: 1 }, y: { image: 2 }, z: { url: 'u', revision: 'r' } } });
    expect(known.images).toEqual({ x: { name: 'x', image: 1 }, y: { name: 'y', image: 2 } });
    expect([known.image, known.source]).toEqual([undefined, { name: 's', url: 'u', revision: 'r' }]);
  });
});

describe('a stamped object', () => {
  const live = (status, metadata = {}) => stored('live', { status }, metadata);
  const ready = (status) => ({ conditions: [{ type: 'Ready', status }] });
  const multiMatch = {
    healthy: { matchConditions: [{ type: 'Ready', status: 'True' }], matchFields: [exists('.status.url')] },
    unhealthy: { matchFields: [{ ...exists('.status.error'), messagePath: '.status.error' }] },
  };
  test.for([
    [{ alwaysHealthy: {} }, { observedGeneration: 0 }, 'True AlwaysHealthy'],
    [{ singleConditionType: 'Ready' }, {}, 'Unknown ReadyCondition'],
    [{ singleConditionType: 'Ready' }, ready('True'), 'True ReadyCondition'],
    [{ singleConditionType: 'Ready' }, { ...ready('True'), observedGeneration: '0' }, 'Unknown ReadyCondition'],
    [{ singleConditionType: 'Ready' }, { ...ready('False'), observedGeneration: -1 }, 'False ReadyCondition'],
    [{ singleConditionType: 'Ready' }, { conditions: [null, 7] }, 'Unknown ReadyCondition'],
    [
      { singleConditionType: 'Up' },
      { conditions: [{ type: 'Up', status: 'True', observedGeneration: 0 }] },
      'Unknown UpCondition',
    ],
    [{ multiMatch }, ready('True'), 'Unknown NoMatchesFulfilled'],
    [{ multiMatch }, { ...ready('True'), url: 'u' }, 'True MatchedCondition'],
    [{ multiMatch }, { ...ready('True'), url: 'u', error: 'e' }, 'False MatchedField'],
    [undefined, {}, 'Unknown OutputNotAvailable'],
    [undefined, { url: 'u' }, 'True OutputsAvailable'],
  ])('health %#: $2', ([healthRule, status, expected]) => {
    const { health } = read(template({ healthRule, imagePath: '.status.url' }, 'ClusterImageTemplate'), live(status));
    expect(`${health.status} ${health.reason}`).toBe(expected);
  });

  test('is seen anew for an output, its health or an edit, and for nothing else', () => {
    const rule = template(
      { imagePath: '.status.url', healthRule: { singleConditionType: 'Ready' } },
      'ClusterImageTemplate',
    );
    const seen = (status, metadata) =>
      observedDigest(rule, [live({ url: 'u', ...ready('True'), ...status }, metadata)]);
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}' };
    expect(seen({ other: 1 }, { resourceVersion: '2', managedFields: [{}], annotations })).toBe(seen());
    expect(new Set([seen(), seen({ url: 'v' }), seen(ready('False')), seen({}, { labels: { a: 'b' } })]).size).toBe(4);
  });

  test('has outputs whose preview is whole characters of the first 1,024 bytes', () => {
    const verdict = { status: 'True', reason: '', message: '' };
    const outcome = {
      step: step('a'),
      submitted: verdict,
      health: verdict,
      outputs: { values: { image: `a${'é'.repeat(600)}` } },
    };
    const first = stepStatus(outcome, undefined, 'then');
    expect(first.outputs[0].preview).toBe(`a${'é'.repeat(511)}`);
    expect(stepStatus(outcome, first, 'now').outputs).toEqual(first.outputs);
  });

  test.for([
    ['text', 'not an object'],
    [{ kind: 'A' }, 'needs an apiVersion and a kind'],
    [{ apiVersion: 'v1', kind: 'A', metadata: { name: 7 } }, 'name or generateName that is text'],
    [{ apiVersion: 'v1', kind: 'A', metadata: { name: 'a/b' } }, 'neither / nor %'],
    [
      { apiVersion: 'v1', kind: 'A', metadata: { name: 'a', labels: { port: 80 } } },
      '.metadata.labels.port must be text',
    ],
  ])('cannot be %j', ([value, message]) => expect(() => asRendered(value, 'team')).toThrow(message));

  test('has a generated name that fits in a label', () => {
    expect(generatedName(`${'a'.repeat(54)}.${'b'.repeat(190)}-`, 1)).toMatch(/^a{54}\.[\da-f]{8}$/);
  });

  test("is taken for Cartographer's run of an input only if it holds all of it", () => {
    const spelled = { limits: { cpu: '500m', memory: '1Gi' }, timeout: '1h0m0s', version: '1.10' };
    const run = stored('old', { spec: { params: ['a', 'b'], added: true, ...spelled } });
    const adopted = (spec, before) => findRun({ rendered: { metadata: {}, spec }, salts: [], before }, [run]);
    const found = adopted({ params: ['a', 'b'], empty: '', limits: { cpu: 0.5, memory: '1024Mi' }, timeout: '60m' });
    expect(found.name).toBe('old');
    for (const spec of [{ params: ['a'] }, { more: 1 }, { limits: { cpu: 5 } }, { version: '1.1' }])
      expect(adopted(spec)).toBeUndefined();
    expect(adopted({ params: ['b'] }, { stampedRef: { name: 'old' } }).name).toBe('old');

    const later = { run: { input: 'other' } };
    expect(adopted({}, later)).toBeUndefined();
    expect(adopted({}, { ...later, inherited: adopted({}) }).name).toBe('old');
  });

  test('that is a Secret salts the digests of what is made from it', () => {
    const secret = stored('key', { apiVersion: 'v1', kind: 'Secret', data: { key: btoa('x') } });
    const { outputs } = read(template({ configPath: '.data.key' }, 'ClusterConfigTemplate'), secret);
    const input = (salts) =>
      dueRun({ owner: workload() }, { step: step('a'), rendered: { metadata: { name: 'x' } }, salts }, []).input;
    expect(input(saltsOf(new Map([['key', outputs]])))).not.toBe(input([]));
  });
});

describe('an orphan', () => {
  const held = (name, apiVersion, object) => ({ name, stampedRef: { apiVersion, kind: 'Image', name: object } });

  test('is not an object that a step has in another version or under another step name', () => {
    const before = [held('a', 'kpack.io/v1', 'x'), held('b', 'kpack.io/v1', 'y')];
    expect(straysOf([], before, [held('c', 'kpack.io/v2', 'x')]).map(({ ref }) => ref.name)).toEqual(['y']);
  });

  test.for([
    ['done', 'Image', true],
    ['failed', 'Other', false],
    ['awaitsInputs', 'Other', true],
    ['awaitsInputs', 'Image', false],
    ['awaitsInputs', undefined, false],
  ])('beside a step that is %s and stamps %s may be deleted: %s', ([state, kind, result]) => {
    expect(mayDelete({ step: 'gone', ref: { kind: 'Image' } }, [{ step: step('a'), state }], () => kind)).toBe(result);
  });
});
