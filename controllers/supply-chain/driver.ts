import { findCondition, type Report } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import { type SupplyChain, supplyChains, type Workload } from '../../api/supply-chain.js';
import type { Progress } from '../../api/workflows.js';
import { faultReport, haltReport, readyReport, stepsReport } from '../../plan/supply-chain/reports.js';
import type { Driver } from '../driver.js';
import type { Owner } from '../owner.js';
import { restWith, waiting } from '../progress.js';
import { stampSteps } from '../stamping/look.js';
import { readChainReport, readRoute } from './library.js';

const POLL = { leastMs: 1000, mostMs: 20_000 };

async function moveWorkload(owner: Owner<Workload>): Promise<Progress> {
  const { object, status } = owner;
  const halt = haltReport(object);
  if (halt) {
    status.basis = undefined;
    return rest(owner, halt);
  }
  const { basis, chain, fault, stamping } = await readRoute(owner.kube, object);
  const look = stamping && (await stampSteps(owner, stamping));
  // Only now, because the steps save the draft on their way, and it must not pass for an answer until all have run.
  status.basis = basis;
  status.failure = undefined;
  status.supplyChainRef = chain && { kind: supplyChains.kind, name: chain.metadata.name };
  if (fault) return rest(owner, faultReport(fault));

  const { outcomes = [], refusal } = look ?? {};
  const report = stepsReport(outcomes, refusal);
  const polls = [...outcomes.flatMap(({ pollMs }) => pollMs ?? []), ...(refusal ? [0] : [])];
  if (polls.length === 0 && report.state !== 'reconciling') return rest(owner, report);
  status.following = true;
  return waiting(owner, report, polls.length > 0 ? Math.max(pollDelay(object), ...polls) : undefined);
}

function rest(owner: Owner<Workload>, report: Report): Promise<Progress> {
  owner.status.following = undefined;
  return restWith(owner, report);
}

/** A right or a CRD that has been missing for long is asked for less often. */
function pollDelay(workload: Workload): number {
  const since = Date.parse(findCondition(workload, 'ResourcesSubmitted')?.lastTransitionTime ?? '') || Date.now();
  return Math.min(Math.max((Date.now() - since) / 8, POLL.leastMs), POLL.mostMs);
}

const shared: Pick<Driver<Managed>, 'working' | 'release'> = {
  working: (object, message, reason = 'WaitingForCluster') =>
    readyReport(object, { phase: 'Waiting', state: 'reconciling', reason, message }),
  release: ({ kind }) => Promise.reject(new Error(`a ${kind.kind} has no finalizer to release`)),
};

export const workloadDriver: Driver<Workload> = {
  ...shared,
  move: moveWorkload,
  isCancellable: () => Promise.resolve(true),
};

export const chainDriver: Driver<SupplyChain> = {
  ...shared,
  move: async (owner) => restWith(owner, await readChainReport(owner.kube, owner.object)),
  isCancellable: () => Promise.resolve(false),
};
