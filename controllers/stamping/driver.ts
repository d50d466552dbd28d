// What the drivers of Cartographer's kinds share.
import type { Report } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import type { Progress } from '../../api/progress.js';
import type { StampOwner } from '../../plan/stamping/input.js';
import { haltReport, readyReport } from '../../plan/stamping/reports.js';
import { stepRows } from '../../plan/stamping/rows.js';
import type { Driver } from '../driver.js';
import type { Owner } from '../owner.js';
import { restWith, waiting } from '../progress.js';

export const WITHOUT_FINALIZER: Pick<Driver<Managed>, 'working' | 'release'> = {
  working: (object, message, reason = 'WaitingForCluster') =>
    readyReport(object, { phase: 'Waiting', state: 'reconciling', reason, message }),
  release: ({ kind }) => Promise.reject(new Error(`a ${kind.kind} has no finalizer to release`)),
};

/** What a look at an owner has come to. */
export interface Answer {
  /** The digest of what it was made from. */
  basis: string | undefined;
  report: Report;
  /** Something is polled or tried again, for which the workflow has to stay open. */
  waits?: boolean;
}

export function stampingDriver<T extends StampOwner>(stamp: (owner: Owner<T>) => Promise<Answer>): Driver<T> {
  async function move(owner: Owner<T>): Promise<Progress> {
    const { object, status } = owner;
    const halt = haltReport(object);
    const { basis, report, waits }: Answer = halt ? { basis: undefined, report: halt } : await stamp(owner);
    // Only now, because the steps save the draft on their way, and it must not pass for an answer until all have run.
    status.basis = basis;
    if (!halt) status.failure = undefined;
    status.following = waits || report.state === 'reconciling' || undefined;
    return status.following ? waiting(owner, report) : restWith(owner, report);
  }
  return { ...WITHOUT_FINALIZER, move, rows: stepRows, isCancellable: () => Promise.resolve(true) };
}
