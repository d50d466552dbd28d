// The public workflows. They write a resource and follow it; the work is done by the workflow that the watcher starts.
import {
  ApplicationFailure,
  defineQuery,
  makeContinueAsNewFunc,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities, Observation } from '../activities/index.js';
import {
  describeRef,
  type ObjectRef,
  PROGRESS_QUERY,
  type ResourceAddress,
  type ResourceManifest,
  type ResourceProgress,
} from '../api/workflows.js';
import { activities, backOff, summarize } from './activities.js';

/** Resolves to the resource's status once it is Ready. `written` is private: it is passed on continuing as new. */
export async function applyResource(manifest: ResourceManifest, written?: ObjectRef): Promise<object | undefined> {
  const follower = new Follower();
  const ref = written ?? (await persist('Write the resource', (act) => act.writeResource(manifest)));
  const last = await follower.until(ref, ({ state, deleted }) => deleted || state !== 'working');
  if (last.deleted)
    throw ApplicationFailure.nonRetryable(`${describeRef(ref)} was deleted before it was Ready`, 'Deleted');
  return last.status;
}

/** Resolves once the resource is gone, or at once if there is none. `found` is private, as above. */
export async function deleteResource(address: ResourceAddress, found?: ObjectRef): Promise<void> {
  const follower = new Follower();
  const ref = found ?? (await persist('Find the resource', (act) => act.findResource(address)));
  await persist('Delete the resource', (act) => act.requestDeletion(ref));
  await follower.until(ref, ({ state }) => state === 'gone');
}

const POLL_MS = { first: 250, longest: 5000 };

class Follower {
  #progress: ResourceProgress = { phase: 'Pending', reason: 'Starting', message: 'Starting' };

  constructor() {
    setHandler(defineQuery<ResourceProgress>(PROGRESS_QUERY), () => this.#progress);
  }

  /** Polls, less often while nothing changes, and fails if the resource stalls. */
  async until(ref: ObjectRef, isDone: (seen: Observation) => boolean): Promise<Observation> {
    for (let quiet = 0; ; quiet++) {
      const seen = await persist(`Look at ${describeRef(ref)}`, (act) => act.observeResource(ref));
      const { phase, reason, message } = seen;
      if (message !== this.#progress.message) quiet = 0;
      this.#progress = { phase, reason, message };
      if (seen.state === 'stalled') throw ApplicationFailure.nonRetryable(`${describeRef(ref)}: ${message}`, reason);
      if (isDone(seen)) return seen;
      if (workflowInfo().continueAsNewSuggested) await makeContinueAsNewFunc()(null, ref);
      await sleep(Math.min(Math.ceil(POLL_MS.first * 1.4 ** quiet), POLL_MS.longest), { summary: summarize(message) });
    }
  }
}

async function persist<R>(summary: string, activity: (act: Activities) => Promise<R>): Promise<R> {
  for (let failures = 0; ; failures++) {
    try {
      return await activity(activities(summary));
    } catch (error) {
      await backOff(error, failures);
    }
  }
}
