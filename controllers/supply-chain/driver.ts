// Drives Workloads and their supply chains, and in the same way Deliverables and their deliveries.
import { chainReport } from '../../plan/supply-chain/chain.js';
import { type Chain, type ChainOwner, formatOf } from '../../plan/supply-chain/format.js';
import { faultReport, stepsReport } from '../../plan/supply-chain/reports.js';
import { routeOf } from '../../plan/supply-chain/route.js';
import type { Driver } from '../driver.js';
import { restWith } from '../progress.js';
import { stampingDriver, WITHOUT_FINALIZER } from '../stamping/driver.js';
import { stampSteps } from '../stamping/look.js';
import { withLookup } from '../stamping/lookup.js';

export const chainOwnerDriver = stampingDriver<ChainOwner>(async (owner) => {
  const { kube, object, status } = owner;
  const format = formatOf(object);
  const { basis, chain, fault, stamping } = await withLookup(owner, (lookup, read) =>
    routeOf(object, { ...lookup, chains: read(format.chains.kind, () => kube.list(format.chains)) ?? [] }),
  );
  const { outcomes = [], refusal } = stamping ? await stampSteps(owner, stamping) : {};
  status[format.refField] = chain && { kind: format.chains.kind, name: chain.metadata.name };
  if (fault) return { basis, report: faultReport(format, fault) };
  const waits = refusal !== undefined || outcomes.some((outcome) => outcome.waits);
  return { basis, report: stepsReport(format, outcomes, refusal), waits };
});

export const chainDriver: Driver<Chain> = {
  ...WITHOUT_FINALIZER,
  move: async (owner) =>
    restWith(owner, await withLookup(owner, ({ template }) => chainReport(owner.object, template))),
  isCancellable: () => Promise.resolve(false),
};
