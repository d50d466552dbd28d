// A step that is one run of a user's own Temporal workflow.
import { WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { excerpt } from '../../api/text.js';
import { findTarget, outputsOfResult, type WorkflowOrder } from '../../plan/step-types/workflow.js';
import { ForeignRuns, type RunState } from '../../platform/foreign-runs.js';
import { isMissingNamespace, temporalMessage } from '../../platform/temporal.js';
import type { AppOwner } from '../app-deployment/neighbours.js';
import type { Owner } from '../owner.js';
import type { Observed, StepType, Underway } from './step-type.js';

const CAUSE_LENGTH = 1000;

function targetOf({ settings }: Owner, order: WorkflowOrder): ReturnType<typeof findTarget> {
  return findTarget(settings.workflowTargets ?? [], order);
}

function describeTrouble(namespace: string, error: unknown): string {
  return isMissingNamespace(error)
    ? `the Temporal namespace ${namespace} does not exist`
    : `the Temporal namespace ${namespace} cannot be used: ${temporalMessage(error)}`;
}

export const workflowStep: StepType<WorkflowOrder> = {
  async check(owner, order, { isPreview }) {
    // Only a worker knows the targets.
    if (isPreview) return {};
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
    if (state.is !== 'unreachable' && (await steer(owner, runs, underway, state))) state = await read();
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
    await runs
      .start(order.workflowType, { workflowId: id, taskQueue, staticSummary }, { ...order.argument, stepId: work.id })
      .catch((error: unknown) => {
        if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      });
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
  if (result && !isCancelRequested)
    return { is: 'succeeded', outputs: () => outputsOfResult(result.encoding, result.data) };
  return { is: 'failed', cause: excerpt(failure ?? 'it was cancelled', CAUSE_LENGTH), mayHaveRun: wasTaken };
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
