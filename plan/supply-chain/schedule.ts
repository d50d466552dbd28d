import { isObserved, isReported } from '../../api/conditions.js';
import { serviceAccounts } from '../../api/objects.js';
import { RUN_SUPPLY_CHAIN, type SupplyChain, supplyChains, type Workload } from '../../api/supply-chain.js';
import { requestsOf, type Schedule } from '../due.js';
import type { Lookout } from '../lookout.js';
import { firstChange } from '../stamping/watch.js';
import { chainReport, templatesIn } from './chain.js';
import { haltReport } from './reports.js';
import { routeOf } from './route.js';

/** How the cluster differs from what status answers, if it does. */
function changeOf(workload: Workload, lookout: Lookout): string | undefined {
  const halt = haltReport(workload);
  if (halt) return isReported(workload, halt) ? undefined : halt.reason;
  const { basis, commission } = routeOf(workload, {
    chains: lookout.all({ resource: supplyChains }),
    template: templatesIn(lookout),
    hasAccount: (account) => lookout.find({ resource: serviceAccounts }, account) !== undefined,
  });
  if (basis !== workload.status?.basis || !isObserved(workload)) return `${workload.status?.basis} ${basis}`;
  return commission && firstChange(commission, lookout);
}

export const workloadSchedule: Schedule<Workload> = {
  due(workload, { lookout }) {
    const change = changeOf(workload, lookout);
    if (!change && !workload.status?.following) return undefined;
    // A change is news when it appears. That the workflow has since dealt with it is none.
    return { workflow: RUN_SUPPLY_CHAIN, awaited: requestsOf(workload), outdatedWait: change };
  },
};

export const chainSchedule: Schedule<SupplyChain> = {
  due(chain, { lookout }) {
    const report = chainReport(chain, templatesIn(lookout));
    if (isReported(chain, report)) return undefined;
    return { workflow: RUN_SUPPLY_CHAIN, awaited: [requestsOf(chain), report.message, chain.metadata.resourceVersion] };
  },
};
