// Limits the provisioner processes of a worker, and shares them among namespaces.
import { FairQueue } from '../../platform/concurrency.js';
import type { Installed } from './installation.js';
import { Evicted, type RunOptions, runPackage } from './run.js';

/** Each process takes about 50 MiB. The Apps that a process calls run in its slot, so that a call never waits for one. */
const processes = new FairQueue({ total: 32, perNamespace: 8 });

const MOST_EVICTIONS = 5;

/**
 * Like `runPackage`, in one of the namespace's slots. `prepare` is called once the slot is there.
 *
 * A process that only waits, as for a pod, is evicted when another needs its slot. The wait goes on without it, and the
 * task then runs again from its start. The same wait is not evicted twice, so the task always gets further.
 */
export async function runInPool(
  namespace: string,
  installed: Installed,
  prepare: () => Promise<RunOptions>,
  signal: AbortSignal,
): Promise<unknown> {
  const evictedAt = new Set<string>();
  const runOnce = async (release: () => void): Promise<unknown> => {
    const shouldEvict = (wait: string): boolean => {
      if (!processes.isContended(namespace) || evictedAt.has(wait) || evictedAt.size >= MOST_EVICTIONS) return false;
      evictedAt.add(wait);
      release();
      return true;
    };
    return runPackage(installed, { ...(await prepare()), signal, shouldEvict });
  };
  for (;;) {
    try {
      return await processes.run(namespace, runOnce, signal);
    } catch (error) {
      if (!(error instanceof Evicted)) throw error;
    }
  }
}
