// The objects of Windlass's own kinds that a Workload, a Deliverable or a Runnable has stamped.
import { ALL_KINDS } from '../../api/kinds.js';
import { isDeleted } from '../../api/requests.js';
import { isOwnedBy, listObjects } from '../../inspect/list.js';
import type { Found } from '../../inspect/target.js';
import type { Kube } from '../../platform/kube/client.js';

/** Also what those have stamped in turn. A kind that the user may not list is left out. */
export async function stampedBy(kube: Kube, targets: Found[]): Promise<Found[]> {
  const owners = targets.filter(({ kind }) => kind.stampsObjects);
  const kinds = ALL_KINDS.filter(({ scope }) => scope === 'Namespaced');
  const namespaces = [...new Set(owners.map(({ namespace }) => namespace))];
  const lists = await Promise.all(namespaces.map((namespace) => listObjects(kube, kinds, namespace)));
  const others = lists.flatMap(({ objects }) => objects).filter((one) => !targets.some(({ uid }) => uid === one.uid));
  const reached = new Set(owners);
  for (const owner of reached) {
    if (!owner.kind.stampsObjects) continue;
    for (const one of others) if (isOwnedBy(one, [owner])) reached.add(one);
  }
  return [...reached].slice(owners.length);
}

/** A deleted owner has no workflow to hand a request on, so that goes to the stamped objects which it waits for. */
export async function throughDeletedOwners(kube: Kube, targets: Found[]): Promise<Found[]> {
  const reached = await Promise.all(
    targets.map(async (target) => {
      const stamped = isDeleted(target.object) ? await stampedBy(kube, [target]) : [];
      const awaited = stamped.filter(({ kind }) => !kind.stampsObjects);
      return awaited.length > 0 ? awaited : [target];
    }),
  );
  return [...new Map(reached.flat().map((one) => [one.uid, one])).values()];
}
