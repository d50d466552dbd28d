import type { KubeObject } from '../../api/objects.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { forecast } from '../stamping/forecast.js';
import { plannedLookupIn } from '../stamping/lookup.js';
import { previewOwner, withoutTemplates } from '../stamping/preview.js';
import { faultOf } from './chain.js';
import { type Chain, type ChainFormat, type ChainOwner, DELIVERY, formatOf, SUPPLY_CHAIN } from './format.js';
import { type ChainLookup, routeOf } from './route.js';

/** An owner that is behind for reasons of its own is no part of someone else's plan. */
function isReached(owner: ChainOwner, applied: KubeObject[], lookup: ChainLookup): boolean {
  const { refField, reasons } = formatOf(owner);
  const chains = lookup.chains.filter((chain) => applied.includes(chain));
  // A chain may no longer select it. Status has no field for the chains in a tie, so any chain may have been one.
  const wasTied = owner.status?.conditions?.some(({ reason }) => reason === reasons.tie);
  if (chains.some(({ metadata }) => wasTied || metadata.name === owner.status?.[refField]?.name)) return true;
  const others = lookup.chains.filter((chain) => !chains.includes(chain));
  return (
    routeOf(owner, lookup).basis !== routeOf(owner, { ...withoutTemplates(lookup, applied), chains: others }).basis
  );
}

function previewFormat(format: ChainFormat, applied: KubeObject[], reader: ObjectReader): Planned[] {
  const own = applied.filter(({ kind }) => kind === format.owners.kind) as ChainOwner[];
  const chains = applied.filter(({ kind }) => kind === format.chains.kind) as Chain[];
  const reachesOthers = chains.length > 0 || applied.some(({ kind }) => kind?.endsWith('Template'));
  if (own.length === 0 && !reachesOthers) return [];
  const lookup = { ...plannedLookupIn(reader), chains: reader.all({ resource: format.chains }) };
  const others = reachesOthers ? reader.all({ resource: format.owners }).filter((one) => !own.includes(one)) : [];
  const preview = (owner: ChainOwner): Planned[] =>
    previewOwner(
      owner,
      own.includes(owner),
      (one) => routeOf(one, lookup),
      (stamping) => forecast(stamping, reader),
    );
  return [
    ...chains.flatMap((object): Planned[] => {
      const fault = faultOf(object, lookup.template);
      return fault ? [{ object, action: 'stall', what: '-', why: fault.message }] : [];
    }),
    ...[...own, ...others.filter((owner) => isReached(owner, applied, lookup))].flatMap(preview),
  ];
}

/** Takes owners, chains and templates. With a chain or a template, it also shows the owners that those affect. */
export function previewSupplyChains(applied: KubeObject[], reader: ObjectReader): Planned[] {
  return [SUPPLY_CHAIN, DELIVERY].flatMap((format) => previewFormat(format, applied, reader));
}
