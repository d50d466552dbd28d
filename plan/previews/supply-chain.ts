import { type KubeObject, serviceAccounts } from '../../api/objects.js';
import { type SupplyChain, supplyChains, type Workload, workloads } from '../../api/supply-chain.js';
import type { Lookout } from '../lookout.js';
import type { Planned } from '../preview.js';
import { forecast } from '../stamping/forecast.js';
import { faultOf, templatesIn } from '../supply-chain/chain.js';
import { haltReport } from '../supply-chain/reports.js';
import { routeOf } from '../supply-chain/route.js';
import { acceptRetry } from '../work.js';

/** Nothing for a Workload that was not applied itself, and whose status already answers what was. */
function preview(stored: Workload, isApplied: boolean, world: Lookout): Planned[] {
  const object = structuredClone(stored);
  acceptRetry(object, (object.status ??= {}));
  const halt = haltReport(object);
  if (halt) return isApplied ? [{ object, action: 'wait', what: '-', why: halt.message }] : [];
  const { basis, fault, commission } = routeOf(object, {
    chains: world.all({ resource: supplyChains }),
    template: templatesIn(world),
    // A namespace that is only in the files gets this one as it is made.
    hasAccount: (at) =>
      at.name === 'default' || Boolean(world.find({ resource: serviceAccounts, namespace: at.namespace }, at)),
  });
  if (!isApplied && basis === object.status.basis) return [];
  if (fault) return [{ object, action: 'stall', what: '-', why: fault.message }];
  return forecast(commission, world).map((step) => ({ object, ...step }));
}

/** Takes Workloads, chains and templates. With a chain or a template, it also shows the Workloads that those affect. */
export function previewSupplyChains(applied: KubeObject[], world: Lookout): Planned[] {
  const own = applied.filter(({ kind }) => kind === workloads.kind) as Workload[];
  const chains = applied.filter(({ kind }) => kind === supplyChains.kind) as SupplyChain[];
  const others =
    own.length < applied.length ? world.all({ resource: workloads }).filter((one) => !own.includes(one)) : [];
  return [
    ...chains.flatMap((object): Planned[] => {
      const fault = faultOf(object, templatesIn(world));
      return fault ? [{ object, action: 'stall', what: '-', why: fault.message }] : [];
    }),
    ...own.flatMap((workload) => preview(workload, true, world)),
    ...others.flatMap((workload) => preview(workload, false, world)),
  ];
}
