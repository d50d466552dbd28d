import type { Report } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import { type SupplyChain, supplyChains, type Workload } from '../../api/supply-chain.js';
import type { Progress } from '../../api/progress.js';
import { faultReport, haltReport, readyReport, stepsReport } from '../../plan/supply-chain/reports.js';
import { chainRows } from '../../plan/supply-chain/rows.js';
import type { Driver } from '../driver.js';
import type { Owner } from '../owner.js';
import { restWith, waiting } from '../progress.js';
import { stampSteps } from '../stamping/look.js';
import { readChainReport, readRoute } from './library.js';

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
  if (!refusal && !outcomes.some(({ waits }) => waits) && report.state !== 'reconciling') return rest(owner, report);
  status.following = true;
  return waiting(owner, report);
}

function rest(owner: Owner<Workload>, report: Report): Promise<Progress> {
  owner.status.following = undefined;
  return restWith(owner, report);
}

const shared: Pick<Driver<Managed>, 'working' | 'release'> = {
  working: (object, message, reason = 'WaitingForCluster') =>
    readyReport(object, { phase: 'Waiting', state: 'reconciling', reason, message }),
  release: ({ kind }) => Promise.reject(new Error(`a ${kind.kind} has no finalizer to release`)),
};

export const workloadDriver: Driver<Workload> = {
  ...shared,
  move: moveWorkload,
  rows: chainRows,
  isCancellable: () => Promise.resolve(true),
};

export const chainDriver: Driver<SupplyChain> = {
  ...shared,
  move: async (owner) => restWith(owner, await readChainReport(owner.kube, owner.object)),
  isCancellable: () => Promise.resolve(false),
};
