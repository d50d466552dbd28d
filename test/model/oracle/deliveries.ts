// The rules of docs/deliveries.md, for a delivery that goes from a Runnable's test through a gate to its live object.
import { Violation } from './log.js';

/**
 * How the gate tells results apart: by a run for each, by the generation, or by comparing the revision. `blind` has the
 * revision outside its spec, and `undated` has it inside but reports no generation, so these judge only their first.
 */
export const GATES = ['immutable', 'generation', 'revision', 'blind', 'undated'] as const;
export type Gate = (typeof GATES)[number];
export type Stage = 'test' | 'gate';

interface Work {
  passed?: boolean;
  /** A retry has been asked for since it began, and at a time when it had to be answered with a new run. */
  mayRepeat?: boolean;
  mustRepeat?: boolean;
}

export class DeliveryOracle {
  wanted: string;
  #live: string;
  /** The latest work on each revision. A mutable gate has only that of its present spec. */
  readonly #work = { test: new Map<string, Work>(), gate: new Map<string, Work>() };
  #gateSpecs = 0;
  #isGateSpent = false;

  constructor(private readonly gate: Gate) {}

  /** A run was created, or the spec of a mutable gate has changed. */
  began(stage: Stage, revision: string) {
    const all = this.#work[stage];
    if (stage === 'gate' && !this.#work.test.get(revision)?.passed)
      throw new Violation('order', `${revision} reached the gate without passing its test`);
    if (!this.#makesRuns(stage)) all.clear();
    const earlier = all.get(revision);
    if (earlier && !(earlier.passed === false && earlier.mayRepeat))
      throw new Violation('count', `the ${stage} of ${revision} ran again`);
    if (stage === 'gate' && this.#isGateBusy())
      throw new Violation('order', `the gate of ${revision} ran beside another`);
    if (stage === 'gate') this.#gateSpecs++;
    all.set(revision, {});
  }

  /** A mutable gate was told of another revision, and its spec stayed the same. */
  passedOver() {
    this.#isGateSpent = true;
  }

  ended(stage: Stage, revision: string, passed: boolean) {
    this.#work[stage].get(revision).passed = passed;
  }

  wentLive(revision: string) {
    if (!this.#work.gate.get(revision)?.passed)
      throw new Violation('order', `${revision} went live without a result of its own`);
    this.#live = revision;
  }

  retried(isAtRest: boolean) {
    for (const stage of ['test', 'gate'] as const) {
      for (const [revision, work] of this.#makesRuns(stage) ? this.#work[stage] : []) {
        work.mayRepeat = true;
        work.mustRepeat ||= isAtRest && revision === this.wanted && work.passed === false;
      }
    }
  }

  committed(revision: string) {
    this.wanted = revision;
    for (const work of [...this.#work.test.values(), ...this.#work.gate.values()]) work.mustRepeat = false;
  }

  /** What Windlass still has to do before it is somebody else's turn. `phase` is the Deliverable's, if that is current. */
  owed(phase: string | undefined): string | undefined {
    const expected = (one: string) => (phase === one ? undefined : `the phase ${one}`);
    const [test, gate] = [this.#work.test.get(this.wanted), this.#work.gate.get(this.wanted)];
    if (!test || test.mustRepeat) return 'a test run';
    if (!test.passed) return test.passed === false ? expected('Failed') : undefined;
    if (this.gate === 'blind' && (gate ? this.#isGateSpent : this.#gateSpecs > 0)) return expected('Failed');
    if (!gate || gate.mustRepeat) return this.gate === 'immutable' && this.#isGateBusy() ? undefined : 'the gate';
    // observedMatches has no way to see a failure.
    const seesFailure = gate.passed === false && !['revision', 'undated'].includes(this.gate);
    if (!gate.passed) return seesFailure ? expected('Failed') : undefined;
    if (this.gate === 'undated' && this.#gateSpecs > 1) return expected('Failed');
    return this.#live === this.wanted ? expected('Ready') : 'the live object';
  }

  #makesRuns(stage: Stage): boolean {
    return stage === 'test' || this.gate === 'immutable';
  }

  #isGateBusy(): boolean {
    return [...this.#work.gate.values()].some(({ passed }) => passed === undefined);
  }
}
