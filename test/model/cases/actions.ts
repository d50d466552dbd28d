// What users and pods can do. Each action is drawn from the present state, and becomes requests and pod endings.
import { isDeepStrictEqual as same } from 'node:util';
import type { App } from '../oracle/app.js';
import type { Oracle } from '../oracle/index.js';
import { type Interruption, type OnFailure, OPERATION, type PodEnd, type Request, type Specs } from '../oracle/log.js';
import type { Dice } from './dice.js';
import { applyEdit, drawEdit, type Edit } from './edits.js';
import { outputsOf } from './script.js';

export interface Case {
  /** Set if the applications belong to one Operation. Otherwise they are plain AppDeployments. */
  operation?: { onFailure: OnFailure };
  actions: Action[];
}

export interface Action {
  do: keyof typeof ACTIONS;
  /** An application, or the Operation. */
  target?: string;
  edits?: Edit[];
  by?: Interruption;
  exitCode?: number;
}

/** One thing that the test does, after which it waits until Windlass has done all that follows from it. */
export type Move = Request | PodEnd;

export interface State {
  oracle: Oracle;
  operation: Case['operation'];
}

export interface ActionType {
  weight: number;
  /** Left out of half of the cases. With every kind of trouble in every case, few updates would get far. */
  occasional?: boolean;
  draw(state: State, dice: Dice): Omit<Action, 'do'>;
  /** The state moves on between one move and the next. An action that does not fit the state has no moves. */
  moves(state: State, action: Action): Iterable<Move>;
}

const appsOf = ({ oracle }: State) => [...oracle.graph.apps.values()].sort((a, b) => a.name.localeCompare(b.name));
const objectOf = ({ oracle, operation }: State, target: string) =>
  operation ? (target === OPERATION ? oracle.operation : undefined) : oracle.graph.apps.get(target);

function specsOf(state: State): Specs {
  if (state.operation) return state.oracle.operation?.applications ?? {};
  return Object.fromEntries(appsOf(state).map(({ name, spec }) => [name, spec]));
}

/** One of the applications that fit, or else any. */
function drawApp(state: State, dice: Dice, fits: (app: App) => unknown = () => true) {
  return { target: (dice.pick(appsOf(state).filter(fits)) ?? dice.pick(appsOf(state)))?.name };
}

const drawPod = (state: State, dice: Dice) => drawApp(state, dice, ({ pod }) => pod);
const drawObject = (state: State, dice: Dice, fits?: (app: App) => unknown) =>
  state.operation ? { target: OPERATION } : drawApp(state, dice, fits);

/** Without those that would change nothing. */
export function effectiveEdits(state: State, edits: Edit[]): Edit[] {
  let specs = specsOf(state);
  return edits.filter((edit) => {
    const before = specs;
    specs = applyEdit(specs, edit, state.oracle);
    return !same(before, specs);
  });
}

/** An Operation takes the edits in one write. Plain AppDeployments take them one by one. */
function* apply(state: State, { edits }: Action): Iterable<Move> {
  const { oracle, operation } = state;
  if (operation) {
    yield* applyOperation(
      state,
      edits.reduce((specs, edit) => applyEdit(specs, edit, oracle), specsOf(state)),
    );
    return;
  }
  for (const edit of edits) {
    const before = specsOf(state);
    const after = applyEdit(before, edit, oracle);
    if (same(before, after) || objectOf(state, edit.app)?.deleted) continue;
    yield { is: 'apply', app: edit.app, spec: after[edit.app] };
  }
}

/** An Operation refuses a dependency that it does not list, and its applications all have its `onFailure`. */
function* applyOperation(state: State, specs: Specs): Iterable<Move> {
  const entries = Object.entries(specs).map(([name, spec]) => {
    const dependencies = spec.dependencies.filter((dependency) => specs[dependency]);
    return [name, { ...spec, dependencies, onFailure: state.operation.onFailure }];
  });
  const applications = Object.fromEntries(entries);
  if (entries.length === 0 || state.oracle.operation?.deleted || same(applications, specsOf(state))) return;
  yield { is: 'applyOperation', applications };
}

function* remove(state: State, { target }: Action): Iterable<Move> {
  if (state.operation && target !== OPERATION) {
    yield* applyOperation(state, Object.fromEntries(Object.entries(specsOf(state)).filter(([app]) => app !== target)));
  } else if (objectOf(state, target)?.deleted === false) yield { is: 'delete', target };
}

function* suspend(state: State, target: string, suspended: boolean): Iterable<Move> {
  if (objectOf(state, target)?.suspended === !suspended) yield { is: suspended ? 'suspend' : 'resume', target };
}

function* endPod(state: State, app: string, exitCode: number, interruption?: Interruption): Iterable<Move> {
  const pod = state.oracle.graph.apps.get(app)?.pod;
  if (!pod) return;
  // When an application's own undo fails, its next attempt races with the undo of its Operation.
  const undoesItself = pod.step.name === 'rollback' || pod.step.name === 'compensate';
  if (state.operation && undoesItself && (exitCode !== 0 || interruption)) return;
  const outputs = exitCode === 0 ? outputsOf(pod.step) : undefined;
  yield { is: 'end', app, exitCode, outputs, interruption: pod.replacement ? undefined : interruption };
}

function* finishAll(state: State): Iterable<Move> {
  for (let app: App; (app = appsOf(state).find(({ pod }) => pod));) yield* endPod(state, app.name, 0);
}

export const ACTIONS = {
  apply: {
    weight: 8,
    draw(state, dice) {
      const edits = Array.from({ length: 1 + dice.below(3) }, () => drawEdit(specsOf(state), dice));
      return {
        edits: effectiveEdits(
          state,
          edits.filter(({ app }) => app),
        ),
      };
    },
    moves: apply,
  },
  delete: {
    weight: 3,
    occasional: true,
    draw: (state, dice) => (dice.chance(30) ? drawObject(state, dice) : drawApp(state, dice)),
    moves: remove,
  },
  retry: {
    weight: 3,
    occasional: true,
    draw: (state, dice) => drawObject(state, dice, ({ failure, pod }) => failure ?? pod),
    moves: (state, { target }) => (objectOf(state, target) ? [{ is: 'retry', target }] : []),
  },
  suspend: {
    weight: 2,
    occasional: true,
    draw: drawObject,
    moves: (state, { target }) => suspend(state, target, true),
  },
  resume: {
    weight: 4,
    draw: (state, dice) => drawObject(state, dice, ({ suspended }) => suspended),
    moves: (state, { target }) => suspend(state, target, false),
  },
  finish: { weight: 10, draw: drawPod, moves: (state, { target }) => endPod(state, target, 0) },
  finishAll: { weight: 3, draw: () => ({}), moves: finishAll },
  fail: { weight: 6, occasional: true, draw: drawPod, moves: (state, { target }) => endPod(state, target, 1) },
  timeOut: {
    weight: 3,
    occasional: true,
    draw: (state, dice) => ({ ...drawPod(state, dice), exitCode: dice.pick([0, 0, 143]) }),
    moves: (state, { target, exitCode }) => endPod(state, target, exitCode, 'deadline'),
  },
  evict: {
    weight: 3,
    occasional: true,
    draw: (state, dice) => ({
      ...drawPod(state, dice),
      by: dice.pick(['eviction', 'deletion', 'kubelet'] as const),
      exitCode: dice.pick([0, 0, 143]),
    }),
    moves: (state, { target, exitCode, by }) => endPod(state, target, exitCode, by),
  },
} satisfies Record<string, ActionType>;

export function movesOf(state: State, action: Action): Iterable<Move> {
  return (ACTIONS[action.do] as ActionType).moves(state, action);
}

/** How every case ends: all work is let finish, and then everything is deleted, in an order that Windlass must mend. */
export function* closingMoves(state: State): Iterable<Move> {
  const targets = () => (state.operation ? [OPERATION] : appsOf(state).map(({ name }) => name));
  for (const target of targets()) yield* suspend(state, target, false);
  yield* finishAll(state);
  for (const target of targets()) yield* remove(state, { do: 'delete', target });
  yield* finishAll(state);
}
