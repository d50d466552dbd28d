// Prints each change of some objects until all have settled.
import type { Managed } from '../../api/kind.js';
import type { Resource } from '../../api/objects.js';
import { isDeleted } from '../../api/requests.js';
import type { Target } from '../../inspect/target.js';
import type { StatusSummary } from '../../plan/outline.js';
import { needsOf, standingAmong, summaryOf, stepsOf } from '../../plan/outlines/index.js';
import type { Kube } from '../../platform/kube/client.js';
import { KubeError } from '../../platform/kube/errors.js';
import { keyOf, Reflector } from '../../platform/kube/reflector.js';
import { Progress } from './progress.js';

export interface Outcome extends Target {
  result: 'succeeded' | 'failed' | 'timedOut';
  /** As last seen. Undefined once it is gone. */
  object?: Managed;
  standing: StatusSummary;
}

export interface FollowOptions {
  until: 'ready' | 'gone';
  timeoutMs?: number;
  /** Sends progress to standard error, to leave standard output to a result. */
  aside?: boolean;
}

const GONE: StatusSummary = { state: 'idle', phase: 'Gone' };
const LOST: StatusSummary = { ...GONE, message: 'It was deleted, or it expired, before it was Ready' };
const UNSEEN_HINT_MS = 15_000;

/** Call it after the write that is to be followed. It waits out an outage of the API server. */
export async function follow(kube: Kube, followed: Target[], options: FollowOptions): Promise<Outcome[]> {
  const progress = new Progress(followed, options.aside);
  const stop = new AbortController();
  let look = (): void => undefined;
  let refuse: (error: unknown) => void = () => undefined;
  const watches = new Map<string, Reflector<Managed>>();
  const watchOf = ({ kind, namespace }: Target): Reflector<Managed> => {
    const key = keyOf({ namespace, name: kind.kind });
    const watch =
      watches.get(key) ??
      new Reflector(kube, kind as Resource<Managed>, {
        namespace,
        onChange: () => look(),
        onTrouble: (error) => (isRefusal(error) ? refuse(error) : progress.trouble(error)),
      });
    watches.set(key, watch);
    return watch;
  };
  followed.forEach(watchOf);
  const judge = (): Outcome[] => followed.map((one) => outcomeOf(one, watchOf(one), options.until));

  const timers: NodeJS.Timeout[] = [];
  try {
    return await new Promise<Outcome[]>((resolve, reject) => {
      refuse = reject;
      for (const watch of watches.values()) void watch.run(stop.signal);
      void Promise.all([...watches.values()].map(({ synced }) => synced)).then(() => {
        look = () => {
          const outcomes = judge();
          for (const outcome of outcomes) progress.show(outcome, outcome.object ? stepsOf(outcome.object) : []);
          if (outcomes.every(({ result }) => result !== 'timedOut')) resolve(outcomes);
        };
        look();
      });
      if (options.timeoutMs) timers.push(setTimeout(() => resolve(judge()), options.timeoutMs));
      timers.push(setTimeout(() => progress.hintIfUnseen(judge()), UNSEEN_HINT_MS));
    });
  } finally {
    look = () => undefined;
    timers.forEach(clearTimeout);
    stop.abort();
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof KubeError && [401, 403, 404].includes(error.code);
}

/** An object that has not settled would be `timedOut`, if the wait ended now. */
function outcomeOf(one: Target, watch: Reflector<Managed>, until: FollowOptions['until']): Outcome {
  const found = watch.get(one);
  const object = found && (!one.uid || found.metadata.uid === one.uid) ? found : undefined;
  if (!object)
    return {
      ...one,
      object,
      ...(until === 'gone' ? { standing: GONE, result: 'succeeded' } : { standing: LOST, result: 'failed' }),
    };
  const standing = standingAmong(object, (name) => watch.get({ namespace: one.namespace, name }));
  const { state } = standing;
  if (until === 'gone') {
    const stuck = isDeleted(object) && (state === 'failed' || standing.reason === 'Suspended');
    return { ...one, object, standing, result: stuck ? 'failed' : 'timedOut' };
  }
  if (state === 'ready') return { ...one, object, standing, result: 'succeeded' };
  const stuck = state === 'failed' || state === 'idle' || (state === 'waiting' && waitsInVain(object, watch));
  return { ...one, object, standing, result: stuck ? 'failed' : 'timedOut' };
}

/** Whether something that it needs, however indirectly, has stalled or is suspended. */
function waitsInVain(object: Managed, watch: Reflector<Managed>): boolean {
  if (summaryOf(object).reason !== 'WaitingForDependencies') return false;
  const { namespace } = object.metadata;
  const needed = new Map([[object.metadata.name, object]]);
  for (const next of needed.values()) {
    const { state } = summaryOf(next);
    if (state === 'failed' || state === 'idle') return true;
    if (state === 'ready') continue;
    for (const names of needsOf(next)) {
      const found = names.map((name) => watch.get({ namespace, name })).find(Boolean);
      if (found) needed.set(found.metadata.name, found);
    }
  }
  return false;
}
