// What the objects of a namespace have to show once Windlass has done all that it can.
import { isDeepStrictEqual as same } from 'node:util';
import type { App } from './app.js';
import type { Graph } from './graph.js';
import { type AppView, type View, Violation } from './log.js';
import type { Operation } from './operation.js';

const show = (value: unknown) => JSON.stringify(value) ?? 'none';

function differ(subject: string, fields: Record<string, [shown: unknown, expected: unknown]>): string[] {
  return Object.entries(fields)
    .filter(([, [shown, expected]]) => !same(shown, expected))
    .map(([field, [shown, expected]]) => `${subject} has ${field} ${show(shown)}, and should have ${show(expected)}`);
}

function phasesOf(app: App, graph: Graph): string[] {
  if (app.deleted) return ['Deleting'];
  const { is } = graph.verdictOn(app);
  if (is === 'running' || is === 'due') return app.failure ? ['Deploying', 'UndoFailed'] : ['Deploying'];
  if (is === 'waiting') return app.retrying ? ['Pending', 'Deploying'] : ['Pending'];
  if (is === 'ready') return app.held ? ['Ready', 'Pending'] : ['Ready'];
  // The manual leaves open what a failed object shows while it waits to run with new outputs.
  return same(app.failure.input, graph.inputOf(app)) ? ['Failed'] : ['Failed', 'Pending'];
}

/** These are wrong at any moment, so there is no need to wait and see whether they pass. */
export function rejectFalseSuccess(app: App, shown: AppView | undefined, graph: Graph) {
  if (!app.needsTeardown) return;
  if (!shown && app.spec.hasTeardown) {
    throw new Violation('false success', `${app.name} is gone, although no teardown of it has finished`);
  }
  if (shown?.phase === 'Ready' && !app.applied) {
    throw new Violation('false success', `${app.name} is Ready, although its last provision did not finish`);
  }
  const verdict = graph.verdictOn(app);
  if (shown?.phase === 'Failed' && verdict.is === 'due' && verdict.step.name === app.failure?.undo) {
    throw new Violation('false success', `${app.name} has come to rest, although its undo did not finish`);
  }
}

export function appDifferences(app: App, shown: AppView | undefined, graph: Graph): string[] {
  if (!shown) return [`${app.name} does not exist`];
  const phases = phasesOf(app, graph);
  return differ(app.name, {
    observed: [shown.observed, true],
    phase: [shown.phase, phases.includes(shown.phase) ? shown.phase : phases[0]],
    outputs: [shown.outputs, app.outputs],
    job: [shown.job, app.pod?.job],
    suspended: [shown.suspended, app.suspended],
    ...(!app.deleted && {
      provision: [shown.script, app.spec.script],
      dependencies: [shown.dependencies, app.spec.dependencies],
      held: [shown.held, shown.held || app.held],
    }),
  });
}

export function operationDifferences(operation: Operation | undefined, shown: View['operation'], graph: Graph) {
  if (!operation) return shown ? ['the Operation still exists'] : [];
  if (!shown) return ['the Operation does not exist'];
  const phases = operation.phases();
  const outputs = Object.fromEntries([...graph.apps].map(([name, app]) => [name, app.outputs]));
  return differ('the Operation', {
    observed: [shown.observed, true],
    phase: [shown.phase, phases.includes(shown.phase) ? shown.phase : phases[0]],
    ...(same(phases, ['Reconciled']) && { outputs: [shown.outputs, outputs] }),
  });
}
