// The objects of Windlass's own kinds that a Workload, a Deliverable or a Runnable has stamped.
import { ALL_KINDS } from '../../api/kinds.js';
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
    if (owner.kind.stampsObjects) for (const one of others) if (isOwnedBy(one, [owner])) reached.add(one);
  }
  return [...reached].slice(owners.length);
}
