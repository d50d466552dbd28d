import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentName, isMarkedFor, jobName, outputsSecretName, ownerMarks, ownerSelector } from '../../api/names.js';
import { workflowId } from '../../api/workflows.js';
import { seeded } from './seed.js';

// Kubernetes' own rules, written out here so that the product's patterns are not their own judge.
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const SUBDOMAIN = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const LABEL_VALUE = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;

// Dense in dots and dashes, with lengths around each place where a name is cut.
const length = fc.oneof(
  ...[
    [1, 253],
    [40, 66],
    [228, 253],
  ].map(([min, max]) => fc.integer({ min, max })),
);
const name = fc
  .tuple(fc.array(fc.constantFrom('a', 'z', '2', '-a', '.a', '--2'), { minLength: 253, maxLength: 253 }), length)
  .map(([parts, size]) => `a${parts.join('')}`.slice(0, size).replace(/[-.]$/, 'b'));
const twins = name.map((one) => [`${one.slice(0, -1)}x`, `${one.slice(0, -1)}y`]);
const pair = fc.oneof(twins, fc.tuple(name, name)).filter(([a, b]) => a !== b);
const role = fc.constantFrom('provision', 'teardown');
const count = fc.oneof(fc.integer({ min: 0, max: 2 }), fc.integer({ min: 0, max: 1_000_000 }));
const refTo = (owner: string, namespace = 'default') => ({ kind: 'AppDeployment', namespace, name: owner });

const holds = (...property) => fc.assert(fc.property(...property), seeded);

test('a Job has a valid name that fits in a label, and an indexed pod a valid hostname', () =>
  holds(role, name, count, (role, owner, count) => {
    expect(owner).toMatch(SUBDOMAIN);
    expect(jobName(role, owner, count)).toMatch(SUBDOMAIN);
    expect(jobName(role, owner, count)).toMatch(LABEL_VALUE);
    expect(`${jobName(role, owner, count, true)}-99999`).toMatch(DNS_LABEL);
  }));

test('Secrets, revisions and labels are valid for any owner', () =>
  holds(name, fc.jsonValue(), (owner, content) => {
    expect(outputsSecretName(owner)).toMatch(SUBDOMAIN);
    expect(contentName(refTo(owner), content)).toMatch(SUBDOMAIN);
    for (const value of Object.values(ownerMarks(refTo(owner)).labels)) expect(value).toMatch(LABEL_VALUE);
  }));

test('two owners share no name, even if they differ only in the last character', () =>
  holds(pair, role, count, fc.boolean(), ([a, b], role, count, indexed) => {
    expect(jobName(role, a, count, indexed)).not.toBe(jobName(role, b, count, indexed));
    expect(outputsSecretName(a)).not.toBe(outputsSecretName(b));
    expect(contentName(refTo(a), 1)).not.toBe(contentName(refTo(b), 1));
    expect(ownerSelector(refTo(a))).not.toBe(ownerSelector(refTo(b)));
    expect(workflowId(refTo(a))).not.toBe(workflowId(refTo(b)));
    const child = { metadata: ownerMarks(refTo(a)) };
    expect([isMarkedFor(child, refTo(a)), isMarkedFor(child, refTo(b))]).toEqual([true, false]);
  }));

test("an owner's Jobs differ by role and by count", () =>
  holds(name, fc.uniqueArray(count, { minLength: 2 }), fc.boolean(), (owner, counts, indexed) => {
    const names = ['provision', 'teardown'].flatMap((role) => counts.map((n) => jobName(role, owner, n, indexed)));
    expect(new Set(names).size).toBe(names.length);
  }));

test('a dot in a name is not confused with a dash', () =>
  holds(
    name.filter((owner) => owner.includes('.')),
    count,
    fc.boolean(),
    (owner, count, indexed) => {
      const dashed = owner.replaceAll('.', '-');
      expect(jobName('provision', owner, count, indexed)).not.toBe(jobName('provision', dashed, count, indexed));
    },
  ));

test('the same name in two namespaces has two workflow IDs', () =>
  holds(name, (owner) => {
    expect(workflowId(refTo(owner, 'one'))).not.toBe(workflowId(refTo(owner, 'two')));
  }));
