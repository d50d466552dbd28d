// Looks for a shorter case that breaks the same rule. A try takes seconds of waiting, so many run side by side.
import { Oracle } from '../oracle/index.js';
import type { Spec } from '../oracle/log.js';
import { type Action, type Case, effectiveEdits } from './actions.js';
import { rehearse } from './draw.js';
import { NAMES } from './edits.js';

export interface Failing {
  case: Case;
}

interface Options<F> {
  /** Resolves to the failure, if the case fails in the same way. */
  attempt(candidate: Case, signal: AbortSignal): Promise<F | undefined>;
  sideBySide: number;
  signal: AbortSignal;
}

export async function shrink<F extends Failing>(failure: F, options: Options<F>): Promise<F> {
  const passed = new Set<string>();
  for (let best = failure; ;) {
    const queue = smallerThan(best.case).filter((candidate) => !passed.has(JSON.stringify(candidate)));
    const found = new AbortController();
    const signal = AbortSignal.any([options.signal, found.signal]);
    const work = async () => {
      while (queue.length > 0 && !signal.aborted) {
        const candidate = queue.shift();
        const result = await options.attempt(candidate, signal);
        if (result && sizeOf(result.case) < sizeOf(best.case)) {
          best = result;
          found.abort();
        } else if (!signal.aborted) passed.add(JSON.stringify(candidate));
      }
    };
    await Promise.all(Array.from({ length: options.sideBySide }, work));
    if (!found.signal.aborted) return best;
  }
}

function sizeOf({ actions }: Case): number {
  const edits = actions.flatMap((action) => action.edits ?? []);
  const details = edits.map(({ spec }) => (spec ? spec.dependencies.length + spec.attempts : 0));
  return 10 * (actions.length + edits.length) + details.reduce((sum, count) => sum + count, 0);
}

/** The smallest come first. */
function smallerThan(original: Case): Case[] {
  const { actions } = original;
  const lists = [
    ...withoutRuns(actions),
    ...NAMES.map((app) => withoutApp(actions, app)),
    ...withSimplerEdits(actions),
  ];
  const candidates = lists.map((list) => withoutIdleActions({ ...original, actions: list }));
  const distinct = new Map(candidates.map((candidate) => [JSON.stringify(candidate), candidate]));
  return [...distinct.values()]
    .filter((candidate) => candidate.actions.length > 0 && sizeOf(candidate) < sizeOf(original))
    .sort((a, b) => sizeOf(a) - sizeOf(b));
}

/** Leaves out single actions and runs of them, or lets all work finish in their place. */
function* withoutRuns(actions: Action[]): Iterable<Action[]> {
  for (let length = 1; length < actions.length; length *= 2) {
    for (let end = actions.length; end > 0; end -= length) {
      const start = Math.max(end - length, length > 1 ? 1 : 0);
      yield actions.toSpliced(start, end - start);
      if (length > 1) yield actions.toSpliced(start, end - start, { do: 'finishAll' });
    }
  }
}

function withoutApp(actions: Action[], app: string): Action[] {
  const strip = (spec?: Spec) => spec && { ...spec, dependencies: spec.dependencies.filter((name) => name !== app) };
  return actions.map((action) => ({
    ...action,
    edits: action.edits
      ?.filter((edit) => edit.app !== app && edit.dependency !== app)
      .map((edit) => ({ ...edit, spec: strip(edit.spec) })),
  }));
}

function* withSimplerEdits(actions: Action[]): Iterable<Action[]> {
  for (const [at, action] of actions.entries()) {
    for (const [index, edit] of (action.edits ?? []).entries()) {
      const simpler = edit.spec ? simplerSpecs(edit.spec).map((spec) => [{ ...edit, spec }]) : [[]];
      for (const edits of simpler)
        yield actions.with(at, { ...action, edits: action.edits.toSpliced(index, 1, ...edits) });
    }
  }
}

function simplerSpecs(spec: Spec): Spec[] {
  const fewer = spec.dependencies.map((_, index) => ({ ...spec, dependencies: spec.dependencies.toSpliced(index, 1) }));
  return [...fewer, { ...spec, attempts: 1 }];
}

function withoutIdleActions({ operation, actions }: Case): Case {
  const state = { oracle: new Oracle(), operation };
  const kept = actions.flatMap((action) => {
    const trimmed = { ...action, edits: action.edits && effectiveEdits(state, action.edits) };
    return rehearse(state, trimmed) > 0 ? [trimmed] : [];
  });
  return { operation, actions: kept };
}
