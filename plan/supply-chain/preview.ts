import { type KubeObject, serviceAccounts } from '../../api/objects.js';
import { type SupplyChain, supplyChains, type Workload, workloads } from '../../api/supply-chain.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { forecast } from '../stamping/forecast.js';
import { faultOf, templatesIn } from './chain.js';
import { haltReport } from './reports.js';
import { type Library, routeOf } from './route.js';
import { acceptRetry } from '../work.js';

function libraryOf(world: ObjectReader): Library {
  return {
    chains: world.all({ resource: supplyChains }),
    template: templatesIn(world),
    // A namespace that is only in the files gets this one as it is made.
    hasAccount: (at) =>
      at.name === 'default' || Boolean(world.find({ resource: serviceAccounts, namespace: at.namespace }, at)),
  };
}

/** Nothing for a Workload that was not applied itself, and whose status already answers what was. */
function preview(stored: Workload, isApplied: boolean, library: Library, world: ObjectReader): Planned[] {
  const object = structuredClone(stored);
  acceptRetry(object, (object.status ??= {}));
  const halt = haltReport(object);
  if (halt) return isApplied ? [{ object, action: 'wait', what: '-', why: halt.message }] : [];
  const { basis, fault, stamping } = routeOf(object, library);
  if (!isApplied && basis === object.status.basis) return [];
  if (fault) return [{ object, action: 'stall', what: '-', why: fault.message }];
  return forecast(stamping, world).map((step) => ({ object, ...step }));
}

/** A Workload that is behind for reasons of its own is no part of someone else's plan. */
function isReached(workload: Workload, applied: KubeObject[], library: Library): boolean {
  const chains = library.chains.filter((chain) => applied.includes(chain));
  const { supplyChainRef, conditions = [] } = workload.status ?? {};
  // A chain may no longer select it. Status has no field for the chains in a tie, so any chain may have been one.
  const wasTied = conditions.some(({ reason }) => reason === 'MultipleSupplyChainMatches');
  if (chains.some(({ metadata }) => wasTied || metadata.name === supplyChainRef?.name)) return true;
  const withoutApplied: Library = {
    ...library,
    chains: library.chains.filter((chain) => !chains.includes(chain)),
    template(ref) {
      const found = library.template(ref);
      return found && applied.includes(found) ? undefined : found;
    },
  };
  return routeOf(workload, library).basis !== routeOf(workload, withoutApplied).basis;
}

/** Takes Workloads, chains and templates. With a chain or a template, it also shows the Workloads that those affect. */
export function previewSupplyChains(applied: KubeObject[], world: ObjectReader): Planned[] {
  const own = applied.filter(({ kind }) => kind === workloads.kind) as Workload[];
  const chains = applied.filter(({ kind }) => kind === supplyChains.kind) as SupplyChain[];
  const library = libraryOf(world);
  const others =
    own.length < applied.length ? world.all({ resource: workloads }).filter((one) => !own.includes(one)) : [];
  return [
    ...chains.flatMap((object): Planned[] => {
      const fault = faultOf(object, library.template);
      return fault ? [{ object, action: 'stall', what: '-', why: fault.message }] : [];
    }),
    ...own.flatMap((workload) => preview(workload, true, library, world)),
    ...others
      .filter((workload) => isReached(workload, applied, library))
      .flatMap((workload) => preview(workload, false, library, world)),
  ];
}
