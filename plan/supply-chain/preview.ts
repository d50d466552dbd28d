import { type KubeObject, serviceAccounts } from '../../api/objects.js';
import { type SupplyChain, supplyChains, type Workload, workloads } from '../../api/supply-chain.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { forecast } from '../stamping/forecast.js';
import { faultOf, templatesIn } from './chain.js';
import { haltReport } from './reports.js';
import { type ChainLookup, routeOf } from './route.js';
import { acceptRetry } from '../work.js';

function chainLookupIn(reader: ObjectReader): ChainLookup {
  return {
    chains: reader.all({ resource: supplyChains }),
    template: templatesIn(reader),
    // A namespace that is only in the files gets this one as it is made.
    hasAccount: (at) =>
      at.name === 'default' || Boolean(reader.find({ resource: serviceAccounts, namespace: at.namespace }, at)),
  };
}

/** Nothing for a Workload that was not applied itself, and whose status is current even with what was applied. */
function preview(stored: Workload, isApplied: boolean, lookup: ChainLookup, reader: ObjectReader): Planned[] {
  const object = structuredClone(stored);
  acceptRetry(object, (object.status ??= {}));
  const halt = haltReport(object);
  if (halt) return isApplied ? [{ object, action: 'wait', what: '-', why: halt.message }] : [];
  const { basis, fault, stamping } = routeOf(object, lookup);
  if (!isApplied && basis === object.status.basis) return [];
  if (fault) return [{ object, action: 'stall', what: '-', why: fault.message }];
  return forecast(stamping, reader).map((step) => ({ object, ...step }));
}

/** A Workload that is behind for reasons of its own is no part of someone else's plan. */
function isReached(workload: Workload, applied: KubeObject[], lookup: ChainLookup): boolean {
  const chains = lookup.chains.filter((chain) => applied.includes(chain));
  const { supplyChainRef, conditions = [] } = workload.status ?? {};
  // A chain may no longer select it. Status has no field for the chains in a tie, so any chain may have been one.
  const wasTied = conditions.some(({ reason }) => reason === 'MultipleSupplyChainMatches');
  if (chains.some(({ metadata }) => wasTied || metadata.name === supplyChainRef?.name)) return true;
  const withoutApplied: ChainLookup = {
    ...lookup,
    chains: lookup.chains.filter((chain) => !chains.includes(chain)),
    template(ref) {
      const found = lookup.template(ref);
      return found && applied.includes(found) ? undefined : found;
    },
  };
  return routeOf(workload, lookup).basis !== routeOf(workload, withoutApplied).basis;
}

/** Takes Workloads, chains and templates. With a chain or a template, it also shows the Workloads that those affect. */
export function previewSupplyChains(applied: KubeObject[], reader: ObjectReader): Planned[] {
  const own = applied.filter(({ kind }) => kind === workloads.kind) as Workload[];
  const chains = applied.filter(({ kind }) => kind === supplyChains.kind) as SupplyChain[];
  const lookup = chainLookupIn(reader);
  const others =
    own.length < applied.length ? reader.all({ resource: workloads }).filter((one) => !own.includes(one)) : [];
  return [
    ...chains.flatMap((object): Planned[] => {
      const fault = faultOf(object, lookup.template);
      return fault ? [{ object, action: 'stall', what: '-', why: fault.message }] : [];
    }),
    ...own.flatMap((workload) => preview(workload, true, lookup, reader)),
    ...others
      .filter((workload) => isReached(workload, applied, lookup))
      .flatMap((workload) => preview(workload, false, lookup, reader)),
  ];
}
