import type { Client } from '@temporalio/client';
import type { Kube } from '../platform/kube/client.js';
import { type Logger, Outage } from '../platform/log.js';
import { aborted } from '../platform/time.js';
import { ClusterView } from './cluster-view.js';
import { Patrol } from './patrol.js';
import { Runs } from './runs.js';
import { Waker } from './waker.js';

/** Turns cluster events into workflow wake-ups until the signal is aborted. It writes nothing to the cluster. */
export async function runWatcher(kube: Kube, temporal: Client, log: Logger, signal: AbortSignal): Promise<void> {
  const runs = new Runs(temporal, log);
  const waker = new Waker(runs, log);
  const view = new ClusterView(kube, {
    changed: (ref, urgent) => waker.consider(ref, urgent ? 'signal' : undefined),
    trouble: (watched) => {
      const outage = new Outage(log, `the API server (watch on ${watched})`);
      return (error) => (error === undefined ? outage.recovered() : outage.failed(error));
    },
  });
  const watching = view.run(signal);
  await Promise.race([view.synced, aborted(signal)]);
  if (!signal.aborted) {
    log.info('Watcher ready');
    waker.start(view);
    await new Patrol(waker, runs, log).run(signal);
    waker.stop();
  }
  await watching;
}
