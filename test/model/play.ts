// Plays one case on the cluster. After each move it waits until Windlass has done all that the oracle expects, so a
// move meets pods that are running but never a decision that is being made, and no verdict rests on a race.
import { until } from '../support/until.js';
import { type Case, closingMoves, type Move, movesOf } from './cases/actions.js';
import type { Cluster } from './cluster/cluster.js';
import type { Namespace } from './cluster/namespace.js';
import { Oracle } from './oracle/index.js';
import { type Entry, type Rule, Violation } from './oracle/log.js';

/** The time is for whoever reads a failure. The oracle has no use for it. */
export type TimedEntry = Entry & { at: Date };

export interface Outcome {
  /** After a violation, only the actions that were begun. */
  case: Case;
  log: TimedEntry[];
  /** Whether it got as far as the moves with which every case ends. */
  reachedClosing?: boolean;
  violation?: Violation;
  /** What the objects and Windlass's log said when it was found. */
  messages?: string[];
}

interface Options {
  /** Ends the case without a verdict. Its pods stay Running, which costs nothing. */
  signal?: AbortSignal;
  /** Shrinking leaves out the closing moves, which take long, unless the failure was among them. */
  closing?: boolean;
}

export async function play(cluster: Cluster, whole: Case, { signal, closing = true }: Options = {}): Promise<Outcome> {
  const namespace = await cluster.newNamespace();
  const player = new Player(namespace, signal);
  const state = { oracle: player.oracle, operation: whole.operation };
  const outcome: Outcome = { case: { ...whole, actions: [] }, log: player.log };
  try {
    for (const action of whole.actions) {
      outcome.case.actions.push(action);
      for (const move of movesOf(state, action)) await player.make(move);
    }
    if (!closing) return outcome;
    outcome.reachedClosing = true;
    for (const move of closingMoves(state)) await player.make(move);
    await player.waitUntilNone('leftovers', () => namespace.leftovers());
  } catch (error) {
    const messages = [...namespace.messages(), ...cluster.warningsAbout(namespace)];
    if (error instanceof Violation) return { ...outcome, violation: error, messages };
    if (!signal?.aborted) throw error;
  }
  return outcome;
}

class Player {
  readonly oracle = new Oracle();
  readonly log: TimedEntry[] = [];

  constructor(
    private readonly namespace: Namespace,
    private readonly signal?: AbortSignal,
  ) {}

  async make(move: Move) {
    const { namespace, oracle } = this;
    const pod = move.is === 'end' ? namespace.pods.get(move.app) : undefined;
    if (move.is === 'end' && move.interruption) await pod.interrupt(move.interruption);
    // The oracle hears of a move before Windlass can, so that no answer to it can come first.
    this.#recordNews();
    this.#record(move);
    await (move.is === 'end' ? pod.exit(move) : namespace.request(move));
    await this.waitUntilNone('progress', () => {
      const view = namespace.view();
      return view ? oracle.outstanding(view) : ['the watch has not shown the last write'];
    });
    await Promise.all([...namespace.pods.values()].map(({ started }) => started));
  }

  /** Breaks the rule if something is still missing when the test's patience runs out. */
  async waitUntilNone(rule: Rule, look: () => string[] | Promise<string[]>) {
    let missing: string[] = [];
    let timedOut = false;
    const describe = () => ((timedOut = true), missing.join('; '));
    await until(describe, async () => {
      this.signal?.throwIfAborted();
      this.#recordNews();
      missing = await look();
      return missing.length === 0 && this.namespace.news.length === 0;
    }).catch((error) => {
      throw timedOut ? new Violation(rule, missing.join('; ')) : error;
    });
  }

  #recordNews() {
    for (const entry of this.namespace.news.splice(0)) this.#record(entry);
  }

  #record(entry: Entry) {
    this.log.push({ ...entry, at: new Date() });
    this.oracle.record(entry);
  }
}
