// The public workflows. They write a resource and follow it; the work is done by the workflow that the watcher starts.
import {
  ApplicationFailure,
  condition,
  defineQuery,
  defineSignal,
  makeContinueAsNewFunc,
  patched,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities, Observation } from '../activities/index.js';
import {
  describeRef,
  type HistoryEntry,
  type ObjectRef,
  PROGRESS_QUERY,
  type ResourceAddress,
  type ResourceManifest,
  type ResourceProgress,
  type RollbackRequest,
  WAKE_SIGNAL,
} from '../api/workflows.js';
import { activities, backOff, summarize } from './activities.js';

/** Resolves to the resource's status once it is Ready. `written` is private: it is passed on continuing as new. */
export async function applyResource(manifest: ResourceManifest, written?: ObjectRef): Promise<object | undefined> {
  const follower = new Follower();
  const ref = written ?? (await persist('Write the resource', [manifest], (act) => act.writeResource(manifest)));
  return follower.untilReady(ref);
}

/** Provisions the resource again, and resolves as `applyResource` does. */
export async function rerunResource(address: ResourceAddress, asked?: ObjectRef): Promise<object | undefined> {
  const follower = new Follower();
  const value = workflowInfo().firstExecutionRunId;
  return follower.untilReady(
    asked ?? (await persist('Ask for a rerun', [address], (act) => act.requestRerun(address, value))),
  );
}

/** Applies a spec from the resource's history, and resolves as `applyResource` does. */
export async function rollBackResource(request: RollbackRequest, written?: ObjectRef): Promise<object | undefined> {
  const follower = new Follower();
  if (written) return follower.untilReady(written);
  // Apart from the write, which would otherwise go back twice if it were repeated.
  const chosen = await persist('Choose the change', [request], (act) => act.chooseRollback(request));
  return follower.untilReady(
    await persist(`Roll back to revision ${chosen.to}`, [chosen], (act) => act.writeRollback(chosen)),
  );
}

export function resourceHistory(address: ResourceAddress): Promise<HistoryEntry[]> {
  return persist('Read the history', [address], (act) => act.readResourceHistory(address));
}

/** Resolves once the resource is gone, or at once if there is none. `found` is private, as above. */
export async function deleteResource(address: ResourceAddress, found?: ObjectRef): Promise<void> {
  const follower = new Follower();
  const ref = found ?? (await persist('Find the resource', [address], (act) => act.findResource(address)));
  await persist('Delete the resource', [null, ref], (act) => act.requestDeletion(ref));
  await follower.until(ref, ({ state }) => state === 'gone');
}

/** The worker signals when the resource changes. This only bounds the harm of a signal that is lost. */
const BACKSTOP_MS = 20 * 60_000;

class Follower {
  #progress: ResourceProgress = { phase: 'Pending', reason: 'Starting', message: 'Starting' };
  #woken = false;

  constructor() {
    setHandler(defineSignal(WAKE_SIGNAL), () => void (this.#woken = true));
    setHandler(defineQuery<ResourceProgress>(PROGRESS_QUERY), () => this.#progress);
  }

  async untilReady(ref: ObjectRef): Promise<object | undefined> {
    const last = await this.until(ref, ({ state, deleted }) => deleted || state !== 'working');
    if (last.deleted)
      throw ApplicationFailure.nonRetryable(`${describeRef(ref)} was deleted before it was Ready`, 'Deleted');
    return last.status;
  }

  /** Looks whenever the resource has changed, and fails if the resource stalls. */
  async until(ref: ObjectRef, isDone: (seen: Observation) => boolean): Promise<Observation> {
    for (;;) {
      this.#woken = false;
      const seen = await persist(`Look at ${describeRef(ref)}`, [null, ref], (act) => act.observeResource(ref));
      const { phase, reason, message, plans } = seen;
      this.#progress = { phase, reason, message, plans };
      if (seen.state === 'stalled') throw ApplicationFailure.nonRetryable(`${describeRef(ref)}: ${message}`, reason);
      if (isDone(seen)) return seen;
      if (workflowInfo().continueAsNewSuggested) await makeContinueAsNewFunc()(null, ref);
      if (!this.#woken) await condition(() => this.#woken, BACKSTOP_MS, { summary: summarize(message) });
    }
  }
}

/** Tries until it works. If that makes the history long, a new run takes over with the arguments `resumeWith`. */
async function persist<R>(
  summary: string,
  resumeWith: unknown[],
  activity: (act: Activities) => Promise<R>,
): Promise<R> {
  for (let failures = 0; ; failures++) {
    try {
      return await activity(activities(summary));
    } catch (error) {
      await backOff(error, failures);
      if (workflowInfo().continueAsNewSuggested && patched('persist-continues-as-new'))
        await makeContinueAsNewFunc()(...resumeWith);
    }
  }
}
