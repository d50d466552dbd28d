// Random stories with crashes. The judge sees only what the user asked for, what was written, and how each check ended.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runRouteOf } from '../../plan/runnable/route.js';
import { routeOf } from '../../plan/supply-chain/route.js';
import { seeded } from '../properties/seed.js';
import { deliverable, delivery, stored } from './fixtures.js';
import { MemoryCluster } from './memory-cluster.js';

const which = fc.nat(9);
const story = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: fc.record({ does: fc.constant('commit'), revision: fc.constantFrom(...'abcde') }) },
    { weight: 4, arbitrary: fc.record({ does: fc.constant('look') }) },
    { weight: 3, arbitrary: fc.record({ does: fc.constant('look'), crashAt: fc.nat(9) }) },
    { weight: 4, arbitrary: fc.record({ does: fc.constant('finish'), which, passes: fc.boolean() }) },
    { weight: 1, arbitrary: fc.record({ does: fc.constant('delete'), which }) },
    { weight: 1, arbitrary: fc.record({ does: fc.constant('retry') }) },
  ),
  { minLength: 10, maxLength: 30 },
);

/** A look that makes a run for `b` crashes at each of its writes, and the input then returns to one that has failed. */
const crashesAfterRetry = [0, 1, 2, 3, 4, 5].map((crashAt) => [
  [
    { does: 'look' },
    { does: 'finish', which: 0, passes: false },
    { does: 'retry' },
    { does: 'commit', revision: 'b' },
    { does: 'look', crashAt },
    { does: 'finish', which: 0, passes: false },
    { does: 'commit', revision: 'a' },
    { does: 'look' },
  ],
]);

const thing = (kind: string, metadata: object, revision: string) => ({
  apiVersion: 'test/v1',
  kind,
  metadata,
  spec: { revision },
});
const RESULT = 'status.conditions[?(@.type=="Succeeded")].status';
const observedCompletion = { succeeded: { key: RESULT, value: 'True' }, failed: { key: RESULT, value: 'False' } };
const PASSED = [{ input: 'kind', output: 'status.passedAs' }];
const SAME_REVISION = [{ input: 'spec.revision', output: 'status.passed' }];
const BLIND = { apiVersion: 'test/v1', kind: 'Check', metadata: { name: 'check' }, spec: {} };
const LOOKALIKE = { ...BLIND, spec: { pools: ['pool-a', 'pool-b', 'pool-c'] } };
const HALF_BLIND = { ...BLIND, spec: { group: '$(params.group)$' } };

function gatedBy(gate: object) {
  const specs = {
    source: {
      template: thing('Source', { name: 'source' }, '$(params.revision)$'),
      urlPath: 'kind',
      revisionPath: 'spec.revision',
    },
    gate: { template: thing('Check', { name: 'check' }, '$(deployment.revision)$'), ...gate },
    live: { template: thing('Live', { name: 'live' }, '$(deployment.revision)$') },
  };
  const resources = [
    { name: 'source', templateRef: { kind: 'ClusterSourceTemplate', name: 'source' } },
    {
      name: 'gate',
      templateRef: { kind: 'ClusterDeploymentTemplate', name: 'gate' },
      deployment: { resource: 'source' },
    },
    { name: 'live', templateRef: { kind: 'ClusterTemplate', name: 'live' }, deployment: { resource: 'gate' } },
  ];
  const template = ({ kind, name }) => stored(name, { kind, spec: { lifecycle: 'mutable', ...specs[name] } });
  return (owner) => routeOf(owner, { chains: [delivery({ resources })], template, hasAccount: () => true }).stamping;
}

function runnable(owner) {
  const check = thing('Check', { name: 'check' }, '$(runnable.spec.params[0].value)$');
  const template = () =>
    stored('t', { kind: 'ClusterRunTemplate', spec: { template: check, outputs: { revision: 'spec.revision' } } });
  return runRouteOf(owner, { template, hasAccount: () => true }).stamping;
}

class Judge {
  wanted = '';
  /** The revisions that have a run which must not be repeated, and those whose run is gone. */
  readonly ran = new Set<string>();
  readonly gone = new Set<string>();
  readonly results = new Map<string, boolean>();
  readonly unfinished = new Set<string>();
  readonly #checked = new Map<string, string>();
  mayRetry = false;

  constructor(readonly promises: { once?: boolean; oneAtATime?: boolean }) {}

  commit(revision: string) {
    // Only the present input is remembered without its run.
    if (revision !== this.wanted) for (const one of this.gone) this.ran.delete(one);
    this.wanted = revision;
  }

  /** A check is about the revision that was wanted when its spec last changed. */
  revisionOf({ metadata }): string {
    return this.#checked.get(`${metadata.uid}/${metadata.generation}`);
  }

  wrote({ kind, metadata, spec: { revision = this.wanted } }, isNew: boolean) {
    if (!this.revisionOf({ metadata })) this.#checked.set(`${metadata.uid}/${metadata.generation}`, revision);
    expect(revision, `what ${kind} was given`).toBe(this.wanted);
    if (kind === 'Live') expect(this.results.get(revision), `the result of ${revision}, which went live`).toBe(true);
    if (kind !== 'Check' || !isNew || !this.promises.once) return;
    const isRetry = this.mayRetry && (this.results.get(revision) === false || this.gone.has(revision));
    expect(this.ran.has(revision) && !isRetry, `${revision} ran again`).toBe(false);
    if (this.promises.oneAtATime) expect([...this.unfinished], 'unfinished runs').toEqual([]);
    this.mayRetry = false;
    this.ran.add(revision);
    this.gone.delete(revision);
    this.results.delete(revision);
    this.unfinished.add(metadata.name);
  }
}

test.for([
  ['a Runnable', runnable, { once: true }],
  ['an immutable gate', gatedBy({ lifecycle: 'immutable', observedCompletion }), { once: true, oneAtATime: true }],
  ['a gate by observedCompletion', gatedBy({ observedCompletion }), {}],
  ['a gate by observedMatches', gatedBy({ observedMatches: PASSED }), {}],
  ['a gate that is not told the revision', gatedBy({ observedCompletion, template: BLIND }), { staysShut: true }],
  [
    'a gate whose constants look like revisions',
    gatedBy({ observedCompletion, template: LOOKALIKE }),
    { staysShut: true },
  ],
  ['a gate that is told of only some revisions', gatedBy({ observedCompletion, template: HALF_BLIND }), {}],
  ['a gate that compares the revision', gatedBy({ observedMatches: SAME_REVISION }), { undated: true }],
  ['a gate without generations', gatedBy({ observedMatches: PASSED }), { undated: true, staysShut: true }],
])('%s runs an input once, and passes on only what has succeeded', ([, stampingOf, promises]) =>
  fc.assert(
    fc.asyncProperty(story, async (events) => {
      const judge = new Judge(promises);
      const owner = { ...deliverable({ runTemplateRef: { name: 't' } }), status: {} };
      const cluster = new MemoryCluster(owner, (object, isNew) => judge.wrote(object, isNew));
      const checks = () => [...cluster.objects.values()].filter(({ kind }) => kind === 'Check');
      const isFinished = ({ metadata, status }) => status?.finished === metadata.generation;
      let seen = [];
      let passedOn;
      let retries = 0;
      const act = {
        commit({ revision }) {
          judge.commit(revision);
          owner.metadata.generation++;
          owner.spec.params = [
            { name: 'revision', value: revision },
            { name: 'group', value: { b: 'a', d: 'c' }[revision] ?? revision },
          ];
        },
        async look({ crashAt = Infinity } = {}) {
          const outcomes = await cluster.look(stampingOf, crashAt);
          if (!outcomes) return;
          seen = checks().map(({ metadata }) => metadata.uid);
          passedOn = (stampingOf === runnable ? outcomes[0].outputs?.values : cluster.objects.get('live')?.spec)
            ?.revision;
        },
        finish({ which, passes }) {
          const open = checks().filter((check) => !isFinished(check));
          const check = open[which % open.length];
          if (!check) return;
          const conditions = [{ type: 'Succeeded', status: passes ? 'True' : 'False' }];
          cluster.setStatus(check, {
            finished: check.metadata.generation,
            observedGeneration: promises.undated ? undefined : check.metadata.generation,
            conditions,
            passedAs: passes && 'Check',
            passed: passes && check.spec.revision,
          });
          judge.results.set(judge.revisionOf(check), passes);
          judge.unfinished.delete(check.metadata.name);
        },
        // A run that is deleted between its creation and the next write of status leaves no trace.
        delete({ which }) {
          const known = checks().filter(({ metadata }) => seen.includes(metadata.uid));
          const { metadata, spec } = known[which % known.length] ?? {};
          // An earlier attempt would stand in for a deleted one.
          if (!metadata || checks().filter((check) => check.spec.revision === spec.revision).length > 1) return;
          cluster.objects.delete(metadata.name);
          judge.unfinished.delete(metadata.name);
          judge.gone.add(spec.revision);
          if (spec.revision !== judge.wanted || owner.status.observedGeneration !== owner.metadata.generation)
            judge.ran.delete(spec.revision);
        },
        retry() {
          judge.mayRetry = true;
          owner.metadata.annotations = { 'windlass.dev/retry': String(++retries) };
        },
      };
      act.commit({ revision: 'a' });
      for (const event of events) await act[event.does](event);

      // Whatever came before, a last revision gets through a gate that can judge it.
      const isJudged = !promises.staysShut || checks().length === 0;
      act.commit({ revision: 'last' });
      for (let round = 0; round < 3; round++) {
        while (!checks().every(isFinished)) act.finish({ which: 0, passes: true });
        await act.look();
      }
      expect(passedOn === 'last').toBe(isJudged);
    }),
    { ...seeded, numRuns: seeded.numRuns / 5, examples: crashesAfterRetry },
  ),
);
