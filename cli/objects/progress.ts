import { type Target, label } from '../../inspect/target.js';
import type { Standing, State, Step } from '../../plan/outline.js';
import { messageOf } from '../../platform/errors.js';
import type { Outcome } from './follow.js';
import { type Colour, paint, safe, safeLine, warn } from './terminal.js';

export const COLOURS: Record<State, Colour | undefined> = {
  ready: 'green',
  working: 'yellow',
  waiting: 'dim',
  failed: 'red',
  idle: undefined,
};

const PHASE_WIDTH = 12;

/** One line for each change, so that a terminal and a CI log read alike. */
export class Progress {
  readonly #said = new Map<string, string>();
  readonly #began = Date.now();
  readonly #width: number;
  #inTrouble = false;

  constructor(
    followed: Target[],
    private readonly aside = false,
  ) {
    this.#width = Math.min(40, Math.max(...followed.map((one) => label(one).length)));
  }

  show(outcome: Outcome, steps: Step[]): void {
    const key = `${outcome.namespace}/${label(outcome)}`;
    if (outcome.standing.reason === 'Unobserved') return;
    // The steps of a kind that runs one at a time say nothing that the object does not.
    for (const step of steps.filter(({ after }) => after)) this.#line(`${key} ${step.name}`, `  ${step.name}`, step);
    this.#line(key, label(outcome), outcome.standing);
  }

  trouble(error: unknown): void {
    if (error !== undefined && !this.#inTrouble) warn(`Still waiting, but ${messageOf(error)}`);
    this.#inTrouble = error !== undefined;
  }

  hintIfUnseen(outcomes: Outcome[]): void {
    const unseen = outcomes.find(({ standing }) => standing.reason === 'Unobserved');
    if (unseen)
      warn(`Windlass has not picked up ${label(unseen)} yet. \`windlass doctor\` says whether it is running.`);
  }

  #line(key: string, name: string, { state, phase, message = '' }: Standing): void {
    if (this.#said.get(key) === `${phase} ${message}`) return;
    this.#said.set(key, `${phase} ${message}`);
    const elapsed = `${((Date.now() - this.#began) / 1000).toFixed(0)}s`.padStart(4);
    const word = paint(this.aside ? undefined : COLOURS[state], safeLine(phase).padEnd(PHASE_WIDTH));
    const text = safe(message).trimEnd().replaceAll('\n', '\n        ');
    (this.aside ? console.error : console.log)(
      `${elapsed}  ${safeLine(name).padEnd(this.#width)}  ${word} ${text}`.trimEnd(),
    );
  }
}
