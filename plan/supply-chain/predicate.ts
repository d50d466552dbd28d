import { isObserved, isReported } from '../../api/conditions.js';
import { serviceAccounts } from '../../api/objects.js';
import { RUN_SUPPLY_CHAIN, type SupplyChain, supplyChains, type Workload } from '../../api/supply-chain.js';
import { requestsOf, type Predicate } from '../due.js';
import type { ObjectReader } from '../object-reader.js';
import { firstChange } from '../stamping/watch.js';
import { chainReport, templatesIn } from './chain.js';
import { haltReport } from './reports.js';
import { routeOf } from './route.js';

/** How the cluster differs from what status answers, if it does. */
function changeOf(workload: Workload, reader: ObjectReader): string | undefined {
  const halt = haltReport(workload);
  if (halt) return isReported(workload, halt) ? undefined : halt.reason;
  const { basis, stamping } = routeOf(workload, {
    chains: reader.all({ resource: supplyChains }),
    template: templatesIn(reader),
    hasAccount: (account) => reader.find({ resource: serviceAccounts, metadataOnly: true }, account) !== undefined,
  });
  if (basis !== workload.status?.basis || !isObserved(workload)) return `${workload.status?.basis} ${basis}`;
  return stamping && firstChange(stamping, reader);
}

export const workloadPredicate: Predicate<Workload> = {
  due(workload, { reader }) {
    const change = changeOf(workload, reader);
    if (!change && !workload.status?.following) return undefined;
    // A change is news when it appears. That the workflow has since dealt with it is none.
    return { workflow: RUN_SUPPLY_CHAIN, awaited: requestsOf(workload), outdatedWait: change };
  },
};

export const chainPredicate: Predicate<SupplyChain> = {
  due(chain, { reader }) {
    const report = chainReport(chain, templatesIn(reader));
    if (isReported(chain, report)) return undefined;
    return { workflow: RUN_SUPPLY_CHAIN, awaited: [requestsOf(chain), report.message, chain.metadata.resourceVersion] };
  },
};
