// A step that is one run of a user's own Temporal workflow.
import { excerpt } from '../../api/text.js';
import { findTarget, inputOf, outputsOfResult, type WorkflowOrder } from '../../plan/step-types/workflow.js';
import { ForeignRunError, ForeignRuns, type RunState } from '../../platform/foreign-runs.js';
import { messageOf } from '../../platform/errors.js';
import type { AppOwner } from '../app-deployment/neighbours.js';
import type { Owner } from '../owner.js';
import type { Observed, StepType, Underway } from './step-type.js';

const CAUSE_LENGTH = 1000;

function targetOf({ settings }: Owner, order: WorkflowOrder): ReturnType<typeof findTarget> {
  return findTarget(settings.workflowTargets ?? [], order);
}

function describeTrouble(namespace: string, error: unknown): string {
  return error instanceof ForeignRunError && error.isNamespaceMissing
    ? `the Temporal namespace ${namespace} does not exist`
    : `the Temporal namespace ${namespace} cannot be used: ${messageOf(error)}`;
}

export const workflowStep: StepType<WorkflowOrder> = {
  async check(owner, order, { isEarly, isPreview }) {
    const { unknown } = inputOf(order);
    if (unknown && !isEarly) throw unknown;
    if (isPreview)
      return {
        changes: [`start ${order.workflowType}, if a worker has the target ${order.target} for this namespace`],
      };
    const { temporalNamespace: namespace } = targetOf(owner, order);
    const runs = new ForeignRuns(owner.temporal, namespace);
    const read = (): Promise<string | undefined> =>
      runs.check().then(
        () => undefined,
        (error: unknown) => describeTrouble(namespace, error),
      );
    const message = await read();
    if (!message) return {};
    owner.waits.probe(['Temporal namespace', namespace], message, read);
    return { refusal: { verdict: 'blocked', message: `${order.field}.target: ${message}` } };
  },

  begin(owner, order, { id: stepId, job }) {
    const { temporalNamespace: namespace } = targetOf(owner, order);
    // Each attempt has its own ID, which Temporal lets nobody use twice. So a start can be repeated after any crash.
    const id = `windlass-step/${owner.home}/${job?.name}-${stepId.slice(0, 8)}`;
    const ui = owner.settings.temporalUi?.replace(/\/+$/, '');
    const url = ui && `${ui}/namespaces/${encodeURIComponent(namespace)}/workflows/${encodeURIComponent(id)}`;
    owner.status.stepRun = { namespace, id, type: order.workflowType, url };
  },

  async follow(owner, underway) {
    const { namespace = '', id = '' } = owner.status.stepRun ?? {};
    const runs = new ForeignRuns(owner.temporal, namespace);
    const read = (): Promise<RunState | { is: 'unreachable'; why: string }> =>
      runs.stateOf(id).catch((error: unknown) => ({ is: 'unreachable', why: describeTrouble(namespace, error) }));
    let state = await read();
    try {
      if (state.is !== 'unreachable' && (await steer(owner, runs, underway, state))) state = await read();
    } catch (error) {
      if (!(error instanceof ForeignRunError)) throw error;
      // There is no dry run to probe with, so the look is simply repeated.
      owner.waits.probe([namespace, id, 'refused'], false, () => Promise.resolve(true));
      return {
        is: 'running',
        message: describeTrouble(namespace, error),
        reason: 'WorkflowBlocked',
        isIdle: state.is === 'absent',
      };
    }
    if (state.is === 'closed' || (state.is === 'absent' && underway.attempt.stopped)) return ending(state);
    owner.waits.probe([namespace, id], state, read);
    if (state.is === 'open') return progressOf(state, namespace);
    const message = state.is === 'unreachable' ? state.why : 'it has not started';
    return { is: 'running', message, reason: 'WorkflowBlocked', isIdle: false };
  },

  title: ({ status }) => `Workflow ${status.stepRun?.type}`,
};

/** Starts or stops the run, where that is due. Resolves to whether it was. */
async function steer(
  owner: AppOwner,
  runs: ForeignRuns,
  underway: Underway<WorkflowOrder>,
  state: RunState,
): Promise<boolean> {
  const { attempt, work } = underway;
  const id = owner.status.stepRun?.id ?? '';
  if (state.is === 'absent' && !attempt.stopped) {
    const order = await underway.order();
    const { taskQueue } = targetOf(owner, order);
    const staticSummary = excerpt(`${order.role} ${owner.home}/${owner.ref.name}`, 120);
    await owner.kube.checkFences();
    await runs.start(
      order.workflowType,
      { workflowId: id, taskQueue, staticSummary },
      { ...order.argument, input: inputOf(order).input, stepId: work.id },
    );
    return true;
  }
  if (state.is !== 'open' || !attempt.stopped || (state.isCancelRequested && state.hasBegun)) return false;
  await owner.kube.checkFences();
  if (!state.isCancelRequested) await runs.cancel(id);
  // Only a worker can end a cancelled run. One that no worker has got into has done nothing that it must clean up.
  const after = await runs.stateOf(id);
  if (after.is === 'open' && !after.hasBegun) await runs.terminate(id, attempt.stopped.message);
  return true;
}

function ending(state: RunState): Observed {
  if (state.is !== 'closed') return { is: 'failed', mayHaveRun: false };
  const { result, failure, isCancelRequested, wasTaken } = state;
  const outputs = (): ReturnType<typeof outputsOfResult> => outputsOfResult(result?.encoding, result?.data);
  if (result && !isCancelRequested) return { is: 'succeeded', outputs };
  return { is: 'failed', cause: excerpt(failure ?? 'it was cancelled', CAUSE_LENGTH), mayHaveRun: wasTaken, outputs };
}

function progressOf(
  { taskQueue, hasPollers, trouble, hasBegun }: RunState & { is: 'open' },
  namespace: string,
): Observed {
  const running = { is: 'running', isIdle: !hasBegun } as const;
  if (!hasPollers) {
    const message = `no worker polls the task queue ${taskQueue} in the Temporal namespace ${namespace}`;
    return { ...running, message, reason: 'NoWorker' };
  }
  return trouble
    ? { ...running, message: excerpt(trouble, CAUSE_LENGTH), reason: 'WorkflowBlocked' }
    : { ...running, message: 'its run has not ended' };
}
