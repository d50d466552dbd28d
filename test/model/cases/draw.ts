// Draws a case. It is played on the oracle as it is drawn, so that each action fits the state that it will meet.
import { Oracle } from '../oracle/index.js';
import { type Action, ACTIONS, type ActionType, type Case, movesOf, type State } from './actions.js';
import { Dice } from './dice.js';
import { drawSpec, NAMES } from './edits.js';

const ACTIONS_PER_CASE = 14;

/** Even numbers are plain AppDeployments, and odd ones Operations. */
export function drawCase(seed: string, number: number): Case {
  const dice = new Dice(`${seed}/${number}`);
  const operation: Case['operation'] = number % 2 ? { onFailure: dice.chance(30) ? 'Keep' : 'Compensate' } : undefined;
  const state = { oracle: new Oracle(), operation };
  const types = Object.entries<ActionType>(ACTIONS).filter(([, { occasional }]) => !occasional || dice.chance(50));
  const table = Object.fromEntries(types) as typeof ACTIONS;
  const actions: Action[] = [];
  const add = (action: Action) => rehearse(state, action) > 0 && actions.push(action);

  // A case can reach a state in which none of its actions fits.
  for (let draws = 0; actions.length < ACTIONS_PER_CASE && draws < 20 * ACTIONS_PER_CASE; draws++) {
    if (state.oracle.graph.apps.size > 0 || state.oracle.operation) {
      const name = dice.weighted(table);
      add({ do: name, ...ACTIONS[name].draw(state, dice) });
    } else {
      add(drawGraph(dice));
      // Most cases are about updates, which need something that has been provisioned.
      if (dice.chance(70)) add({ do: 'finishAll' });
    }
  }
  return { operation, actions };
}

function drawGraph(dice: Dice): Action {
  const names = NAMES.slice(0, dice.pick([3, 4, 4, 5]));
  return {
    do: 'apply',
    edits: names.map((app, index) => ({ edit: 'create', app, spec: drawSpec(names.slice(0, index), dice) })),
  };
}

/** Plays an action against a Windlass that makes no mistake, and returns the number of its moves. */
export function rehearse(state: State, action: Action): number {
  let count = 0;
  for (const move of movesOf(state, action)) {
    state.oracle.record(move);
    respond(state.oracle);
    count++;
  }
  return count;
}

let rehearsedSteps = 0;

/** Stops and starts the pods that the oracle expects. */
export function respond(oracle: Oracle) {
  const { graph } = oracle;
  for (const { name, pod } of graph.apps.values()) if (pod?.replacement) oracle.record({ is: 'stop', app: name });
  for (const { app, script, env } of graph.dueSteps()) {
    const stepId = (script && graph.apps.get(app).retrying?.stepId) || `step-${rehearsedSteps++}`;
    oracle.record({ is: 'start', app, script, env, job: app, stepId });
  }
}
