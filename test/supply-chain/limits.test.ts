// The work of one evaluation is limited as a whole, however it is spread over tags, params, terms and steps.
import { expect, test } from 'vitest';
import { choose } from '../../plan/stamping/choice.js';
import { contextFor, wholeContext } from '../../plan/stamping/context.js';
import { forecast } from '../../plan/stamping/forecast.js';
import { read } from '../../plan/stamping/reading.js';
import { expand } from '../../plan/stamping/tags.js';
import { chain, route, step, stored, template, workload } from './fixtures.js';

const EXCESS = 'the evaluation visits more than the limit of 4,000,000 values';
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const variables = (count) => many(count, (n) => ({ name: `V${n}`, value: `${n}` }));
const filter = (n) => `spec.env[?(@.name=="V${n}")].value`;
const tags = (count) => many(count, (n) => `$(workload.${filter(n)})$`);
const large = workload({ env: variables(5000) });
const absent = many(5000, (n) => ({ key: filter(`-${n}`), operator: 'DoesNotExist' }));

test('a thousand filter tags are expanded, and five thousand are refused', () => {
  expect(expand(tags(1000), { workload: workload({ env: variables(1000) }) })).toEqual(many(1000, String));
  expect(() => expand(tags(5000), { workload: large })).toThrow(EXCESS);
});

test('params share the budget of the template or the program that reads them', () => {
  const params = tags(5000).map((value, n) => ({ name: `p${n}`, value }));
  const context = () => contextFor(route(large, chain({ params })).stamping, step('a'), template(), new Map());
  expect(() => expand('$(params)$', context())).toThrow(EXCESS);
  expect(() => wholeContext(context())).toThrow(EXCESS);
});

test('steps share a budget too', () => {
  const { stamping } = route(large, chain({ resources: many(64, (n) => step(`s${n}`)) }));
  const heavy = template({ template: { apiVersion: 'v1', kind: 'A', metadata: { name: 'a' }, list: tags(200) } });
  const planned = forecast({ ...stamping, template: () => heavy }, undefined);
  expect(planned[0].action).toBe('run');
  expect(planned.at(-1).why).toContain('the steps together visit more than the limit of 10,000,000 values');
});

test('a health rule that runs out does not take a field for missing', () => {
  const multiMatch = { healthy: { matchFields: absent }, unhealthy: { matchFields: [] } };
  const { health } = read(template({ healthRule: { multiMatch } }), stored('a', { spec: large.spec }));
  expect(health).toMatchObject({ status: 'Unknown', message: expect.stringContaining(EXCESS) });
});

test('selectors that run out choose neither a chain nor an option', () => {
  expect(route(large, chain({ selectorMatchFields: absent })).fault.message).toContain(EXCESS);
  const options = [{ name: 'template', selector: { matchFields: absent } }];
  const chosen = choose(route(large, chain()).stamping, { templateRef: { kind: 'ClusterTemplate', options } });
  expect(chosen.problem).toContain(EXCESS);
});
