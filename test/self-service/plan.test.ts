// The decisions behind self-service that need no cluster.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkValues, compileSchema } from '../../plan/blueprint/parameters.js';
import { checkRecipe, pooledPart, render } from '../../plan/blueprint/recipe.js';
import { memberSpec, originalKey } from '../../plan/cache/members.js';
import { survey } from '../../plan/cache/next-move.js';
import { grantExpiry } from '../../plan/requirement/expiry.js';

const job = (container = {}) => ({
  template: { spec: { containers: [{ name: 'main', image: 'busybox', ...container }] } },
});
const schema = (properties) => ({ type: 'object', properties });
const recipe = (container, fields = {}) => ({
  parameters: schema({ branch: { type: 'string' } }),
  template: { applications: [{ name: 'web', parameters: ['branch'], provision: job(container) }] },
  ...fields,
});

test("a template's key is the original operator's", () => {
  const env = [
    { name: 'B', value: '2' },
    { name: 'A', value: '1' },
  ];
  const applications = [{ name: 'db', provision: job({ image: 'pg:16', command: ['sh', '-c'], args: ['init'], env }) }];
  expect(originalKey({ applications })).toBe('ea601b74b16ab6bcf47949ec806a35be9e731d0fa8c17eb2d6f7bc4d3a26f7bd');
  expect(env[0].name).toBe('B');
});

test('a value reaches its container as it was given, whatever it holds', () => {
  // What a kubelet does with a variable's value.
  const expand = (text) => text.replace(/\$\$|\$\(\w+\)/g, (match) => (match === '$$' ? '$' : 'EXPANDED'));
  const values = fc
    .array(fc.constantFrom('$', '$(', 'HOME', ')', '$(params.branch)$', '"', '\n', '$&', '{a: 1}'))
    .map((parts) => parts.join(''));
  const arrives = (branch) => {
    const { applications } = render(
      recipe({ image: 'shop:$(params.branch)$', env: [{ name: 'URL', value: '<$(params.branch)$>' }] }),
      { branch },
    );
    const [{ image, env }] = applications[0].provision.template.spec.containers;
    expect([image, ...env.map(({ value }) => expand(value))]).toEqual([`shop:${branch}`, branch, `<${branch}>`]);
  };
  fc.assert(fc.property(values, arrives), { seed: 1, numRuns: 300 });
});

test.for([
  [{ args: ['$(params.branch)$'] }, 'args[0] has $(params.branch)$, where it could become shell'],
  [{ readinessProbe: { exec: { command: ['sh', '-c', 'x $(params.branch)$'] } } }, 'could become shell'],
  [{ args: ['echo $(PARAM_BRANCH)'] }, 'has $(PARAM_BRANCH) in its command'],
  [
    {
      env: [
        { name: 'A', value: '$(params.branch)$' },
        { name: 'B', value: '$(A)' },
      ],
      args: ['$(B)'],
    },
    'has $(B) in its command',
  ],
  [{ image: '$(params.size)$' }, 'do not list size'],
  [{ image: '$(params.branch)' }, 'not written as'],
  [{ env: [{ name: 'PARAM_BRANCH', value: 'x' }] }, "a parameter's variable"],
])('a recipe with %j is refused', ([container, message]) => {
  expect(() => checkRecipe(recipe(container))).toThrow(message);
});

test('a recipe is refused for an export of nothing, or a default that is not valid', () => {
  expect(() => checkRecipe(recipe({}, { outputs: { url: 'api.url' } }))).toThrow('spec.outputs.url');
  const parameters = schema({ branch: { type: 'string', default: 1 } });
  expect(() => checkRecipe(recipe({}, { parameters }))).toThrow('default that is not valid');
});

test.for([
  [schema({ a: { type: 'strnig' } }), 'not a valid schema'],
  [schema({ a: { type: 'string', maxLenght: 3 } }), 'maxLenght'],
  [schema({ a: { $ref: '#' } }), '$ref'],
  [schema({ a: { type: 'string', pattern: '(a)\\1' } }), 'not a valid schema'],
  [schema({ a: { type: 'string', pattern: '(.{1000})'.repeat(6) } }), 'patterns are too large'],
  [schema({ 'a-b': {}, a_b: {} }), 'both become PARAM_A_B'],
  [{ type: 'array' }, 'type: object'],
])('the schema %j is refused', ([bad, message]) => {
  expect(() => compileSchema(bad)).toThrow(message);
});

test('values get their defaults, and a pattern that would backtrack for years gives its answer', () => {
  const parameters = schema({
    a: { type: 'string', pattern: '^(a+)+$' },
    size: { enum: ['s', 'l'], default: 's' },
    db: schema({ gb: { type: 'integer' } }),
  });
  expect(checkValues(parameters, { a: 'aa' })).toEqual({ values: { a: 'aa', size: 's' }, faults: [] });
  expect(
    checkValues(parameters, { a: `${'a'.repeat(8000)}!`, db: { bg: 1 } }).faults.map(({ message }) => message),
  ).toEqual(['parameters.db.bg is unknown. Did you mean gb?', 'parameters.a must match pattern "^(a+)+$"']);
  expect(checkValues(parameters, { a: 'a'.repeat(9000) }).faults[0].message).toContain('larger than 8 KiB');
});

test('a pool has what uses no parameter, not even through a dependency', () => {
  const application = (name, dependencies, parameters) => ({ name, dependencies, parameters, provision: job() });
  const applications = [
    application('smoke', ['web']),
    application('web', ['db'], ['branch']),
    application('db', ['net']),
    application('net'),
  ];
  expect(pooledPart({ template: { applications } }).applications.map(({ name }) => name)).toEqual(['db', 'net']);
});

test('a limit that is lowered shortens no life that was granted, and refuses a longer one', () => {
  const metadata = { creationTimestamp: '2030-01-01T00:00:00Z' };
  const status = { operationUid: 'x', expiresAt: '2030-01-03T00:00:00Z' };
  const grant = (ttl) => grantExpiry({ metadata, spec: { ttl }, status }, { spec: { limits: { ttl: '1h' } } });
  expect([grant('48h'), grant('49h')]).toEqual([
    { expiresAt: status.expiresAt },
    { expiresAt: status.expiresAt, refusal: expect.stringContaining('spec.ttl is 49h') },
  ]);
});

test('a limit that is raised revives nothing, and an order with a refused ttl still expires', () => {
  const metadata = { creationTimestamp: '2030-01-01T00:00:00Z' };
  const expiry = (spec, status) =>
    grantExpiry({ metadata, spec, status }, { spec: { limits: { ttl: '9h' } } }).expiresAt;
  const first = '2030-01-01T01:00:00Z';
  expect(expiry({}, { phase: 'Expired', expiresAt: first, defaultExpiresAt: first })).toBe(first);
  expect(expiry({ ttl: '10h' }, {})).toBe('2030-01-01T09:00:00Z');
});

test('a member that is stuck is given up, and old ones are replaced one at a time', () => {
  const operationTemplate = { applications: [{ name: 'db', provision: job() }] };
  const member = (name, ready) => ({
    metadata: {
      name,
      generation: 1,
      creationTimestamp: '2030-01-01T00:00:00Z',
      ownerReferences: [{ kind: 'Cache', name: 'pool', controller: true }],
    },
    spec: memberSpec(operationTemplate),
    status: {
      observedGeneration: 1,
      conditions: [{ type: 'Ready', status: ready, lastTransitionTime: '2030-01-01T00:00:00Z' }],
    },
  });
  const unwanted = (hours, ...members) => {
    const now = Date.parse('2030-01-01T00:00:00Z') + hours * 3_600_000;
    const facts = { members, madeWith: '', hasPassed: (time) => time <= now };
    return survey({ metadata: {}, spec: { operationTemplate, size: 2 } }, facts, now).unwanted.map(
      ({ metadata }) => metadata.name,
    );
  };
  const [a, b, stuck] = [member('a', 'True'), member('b', 'True'), member('stuck', 'False')];
  expect([unwanted(1, a, stuck), unwanted(3, a, stuck), unwanted(23, a, b), unwanted(25, a, b)]).toEqual([
    [],
    ['stuck'],
    [],
    ['a'],
  ]);
});
