// Prints each change of some objects until all have settled.
import type { Managed } from '../../api/kind.js';
import type { Resource } from '../../api/objects.js';
import type { Target } from '../../inspect/target.js';
import { stepsOf } from '../../plan/kinds.js';
import { type Goal, verdictOn } from '../../plan/verdict.js';
import type { Kube } from '../../platform/kube/client.js';
import { hasCode } from '../../platform/kube/errors.js';
import { keyOf, Reflector } from '../../platform/kube/reflector.js';
import type { Outcome } from './outcomes.js';
import { Progress } from './progress.js';

export interface FollowOptions {
  until: Goal;
  timeoutMs?: number;
  /** Sends progress to standard error, to leave standard output to a result. */
  aside?: boolean;
}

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
        onTrouble: (error) => (hasCode(error, 401, 403, 404) ? refuse(error) : progress.trouble(error)),
      });
    watches.set(key, watch);
    return watch;
  };
  followed.forEach(watchOf);
  // Until a watch has listed, an object that it lacks is not gone.
  let hasListed = false;
  const judge = (): Outcome[] =>
    followed.map((one) => (hasListed ? outcomeOf(one, watchOf(one), options.until) : unseen(one)));

  const timers: NodeJS.Timeout[] = [];
  try {
    return await new Promise<Outcome[]>((resolve, reject) => {
      refuse = reject;
      for (const watch of watches.values()) void watch.run(stop.signal);
      void Promise.all([...watches.values()].map(({ synced }) => synced)).then(() => {
        hasListed = true;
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

function unseen(one: Target): Outcome {
  const message = 'The API server did not answer in time';
  return { ...one, object: undefined, summary: { state: 'waiting', phase: 'Unknown', message }, result: 'timedOut' };
}

function outcomeOf(one: Target, watch: Reflector<Managed>, goal: Goal): Outcome {
  const found = watch.get(one);
  const object = found && (!one.uid || found.metadata.uid === one.uid) ? found : undefined;
  const { result, summary } = verdictOn(object, goal, (name) => watch.get({ namespace: one.namespace, name }));
  return { ...one, object, summary, result: result === 'pending' ? 'timedOut' : result };
}
