import { type Target, label } from '../../inspect/target.js';
import type { StatusSummary, State, StepSummary } from '../../plan/outline.js';
import { messageOf } from '../../platform/errors.js';
import type { Outcome } from './outcomes.js';
import { type Colour, paint, safe, safeLine, warn } from './terminal.js';

export const COLOURS: Record<State, Colour | undefined> = {
  ready: 'green',
  working: 'yellow',
  waiting: 'dim',
  failed: 'red',
  idle: undefined,
};

const NAME_WIDTH = 48;
const PHASE_WIDTH = 12;

/** One line for each change, so that a terminal and a CI log read alike. */
export class Progress {
  readonly #said = new Map<string, string>();
  readonly #began = Date.now();
  readonly #spansNamespaces: boolean;
  #width: number;
  #inTrouble = false;

  constructor(
    followed: Target[],
    private readonly aside = false,
  ) {
    this.#spansNamespaces = new Set(followed.flatMap(({ namespace }) => namespace ?? [])).size > 1;
    this.#width = Math.min(NAME_WIDTH, Math.max(...followed.map((one) => this.#nameOf(one).length)));
  }

  show(outcome: Outcome, steps: StepSummary[]): void {
    const key = `${outcome.namespace}/${label(outcome)}`;
    if (outcome.summary.reason === 'Unobserved') return;
    const name = this.#nameOf(outcome);
    // Only steps that form a graph get lines of their own. Where they run one at a time, the object's line says enough.
    const parts = steps.length > 1 ? steps.filter(({ after }) => after) : [];
    const widest = Math.max(0, ...parts.map((step) => `${name}/${step.name}`.length));
    this.#width = Math.min(NAME_WIDTH, Math.max(this.#width, widest));
    for (const step of parts) this.#line(`${key} ${step.name}`, `${name}/${step.name}`, step);
    const { summary } = outcome;
    const isSummary = parts.length > 0 && outcome.result === 'timedOut' && summary.state === 'working';
    this.#line(key, name, summary, isSummary ? `${summary.phase} ${summary.reason}` : undefined);
  }

  trouble(error: unknown): void {
    if (error !== undefined && !this.#inTrouble) warn(`Still waiting, but ${messageOf(error)}`);
    this.#inTrouble = error !== undefined;
  }

  hintIfUnseen(outcomes: Outcome[]): void {
    const unseen = outcomes.find(({ summary }) => summary.reason === 'Unobserved');
    if (unseen)
      warn(`Windlass has not picked up ${label(unseen)} yet. \`windlass doctor\` says whether it is running.`);
  }

  #nameOf(target: Target): string {
    return this.#spansNamespaces && target.namespace ? `${target.namespace} ${label(target)}` : label(target);
  }

  /** Prints it unless its `gist` is the same as last time. */
  #line(key: string, name: string, { state, phase, message = '' }: StatusSummary, gist = `${phase} ${message}`): void {
    if (this.#said.get(key) === gist) return;
    this.#said.set(key, gist);
    const elapsed = `${((Date.now() - this.#began) / 1000).toFixed(0)}s`.padStart(4);
    const word = paint(this.aside ? undefined : COLOURS[state], safeLine(phase).padEnd(PHASE_WIDTH));
    const text = safe(message).trimEnd().replaceAll('\n', '\n        ');
    (this.aside ? console.error : console.log)(
      `${elapsed}  ${safeLine(name).padEnd(this.#width)}  ${word} ${text}`.trimEnd(),
    );
  }
}
