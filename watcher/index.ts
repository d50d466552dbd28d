import { setMaxListeners } from 'node:events';
import type { Client } from '@temporalio/client';
import type { Reach } from '../api/families.js';
import { ALL_KINDS, within } from '../api/kinds.js';
import { listSome } from '../plan/problem.js';
import type { Health } from '../platform/health.js';
import type { Kube } from '../platform/kube/client.js';
import { type Logger, Outage } from '../platform/log.js';
import { aborted } from '../platform/time.js';
import { ClusterView } from './cluster-view.js';
import type { CacheEvents } from './kind-cache.js';
import { WatcherMetrics } from './metrics.js';
import { endOutdatedRuns } from './outdated-runs.js';
import { Patrol } from './patrol.js';
import { Runs } from './runs.js';
import { SchedulePoll } from './schedule-poll.js';
import { Waker } from './waker.js';

interface WatcherNeeds {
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

  constructor(private readonly needs: WatcherNeeds) {
    const kinds = within(needs.reach, ALL_KINDS).map(({ kind }) => kind);
    this.#metrics = new WatcherMetrics(needs.health.registry, kinds);
  }

  /** Until the signal is aborted. It can then be run again. */
  async run(signal: AbortSignal): Promise<void> {
    const { kube, temporal, reach, health, log } = this.needs;
    // Every watch and every pause listens to it.
    setMaxListeners(0, signal);
    const runs = new Runs(temporal, log);
    const waker = new Waker(runs, log);
    const events: CacheEvents = {
      changed: (ref, urgent) => waker.consider(ref, urgent ? 'signal' : undefined),
      observed: (before, after) => this.#metrics.observe(before, after),
      trouble: (watched) => {
        const outage = new Outage(log, `the API server (watch on ${watched})`);
        return (error) => (error === undefined ? outage.recovered() : outage.failed(error));
      },
    };
    const view = new ClusterView(kube, reach, events, new SchedulePoll(temporal, events, log));
    health.set('Watches', () => 'not all lists are in');
    const watching = view.run(signal);
    await Promise.race([Promise.all([view.synced, endOutdatedRuns(temporal, log)]), aborted(signal)]);
    if (!signal.aborted) {
      health.set('Watches', () => describeStale(view));
      this.#metrics.watchState = view;
      log.info('Watcher ready');
      waker.start(view);
      await new Patrol(waker, runs, log).run(signal);
      waker.stop();
    }
    this.#metrics.endTerm();
    health.set('Watches', () => undefined);
    await watching;
  }
}

function describeStale(view: ClusterView): string | undefined {
  const stale = view.silences().filter(({ ms }) => ms > STALE_MS);
  return stale.length > 0 ? `nothing heard of ${listSome(stale.map(({ resource }) => resource))}` : undefined;
}
