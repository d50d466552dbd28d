import { setMaxListeners } from 'node:events';
import type { Client } from '@temporalio/client';
import type { Reach } from '../api/families.js';
import { ALL_KINDS, within } from '../api/kinds.js';
import { listSome } from '../plan/problem.js';
import type { Health } from '../platform/health.js';
import type { Kube } from '../platform/kube/client.js';
import { type Logger, Outage } from '../platform/log.js';
import { aborted } from '../platform/time.js';
import { ClusterCache } from './cluster-cache.js';
import type { CacheHandlers } from './kind-cache.js';
import { WatcherMetrics } from './metrics.js';
import { endOutdatedRuns } from './outdated-runs.js';
import { Resync } from './resync.js';
import { Runs } from './runs.js';
import { SchedulePoll } from './schedule-poll.js';
import { WakeQueue } from './wake-queue.js';

interface WatcherOptions {
  kube: Kube;
  temporal: Client;
  reach: Reach;
  health: Health;
  log: Logger;
}

/** Three renewals of a quiet watch. */
const STALE_MS = 30_000;

/** Turns cluster events into workflow wake-ups. It writes nothing to the cluster. */
export class Watcher {
  readonly #metrics: WatcherMetrics;

  constructor(private readonly options: WatcherOptions) {
    const kinds = within(options.reach, ALL_KINDS).map(({ kind }) => kind);
    this.#metrics = new WatcherMetrics(options.health.registry, kinds);
  }

  /** Until the signal is aborted. It can then be run again. */
  async run(signal: AbortSignal): Promise<void> {
    const { kube, temporal, reach, health, log } = this.options;
    // Every watch and every pause listens to it.
    setMaxListeners(0, signal);
    const runs = new Runs(temporal, log);
    const queue = new WakeQueue(runs, log);
    const handlers: CacheHandlers = {
      changed: (ref, urgent) => queue.enqueue(ref, urgent ? 'signal' : undefined),
      observed: (before, after) => this.#metrics.observe(before, after),
      trouble: (watched) => {
        const outage = new Outage(log, `the API server (watch on ${watched})`);
        return (error) => (error === undefined ? outage.recovered() : outage.failed(error));
      },
    };
    const cache = new ClusterCache(kube, reach, handlers, new SchedulePoll(temporal, handlers, log));
    health.set('Watches', () => 'not all lists are in');
    const watching = cache.run(signal);
    await Promise.race([Promise.all([cache.synced, endOutdatedRuns(temporal, log)]), aborted(signal)]);
    if (!signal.aborted) {
      health.set('Watches', () => describeStale(cache));
      this.#metrics.watchState = cache;
      log.info('Watcher ready');
      queue.start(cache);
      await new Resync(queue, runs, log).run(signal);
      queue.stop();
    }
    this.#metrics.endTerm();
    health.set('Watches', () => undefined);
    await watching;
  }
}

function describeStale(cache: ClusterCache): string | undefined {
  const stale = cache.silences().filter(({ ms }) => ms > STALE_MS);
  return stale.length > 0 ? `nothing heard of ${listSome(stale.map(({ resource }) => resource))}` : undefined;
}
