import { isDeleted } from '../../api/requests.js';
import { type System, systems } from '../../api/system.js';
import { competes, hostConflict, wantedHost } from '../../plan/system/hosts.js';
import type { SystemOwner } from './survey.js';

export interface Claim {
  conflict?: string;
  /** Another System wants it at this very moment. */
  contested?: boolean;
}

/**
 * Takes the host that is asked for, or keeps the old one. A System says in status that it is claiming, and only then
 * looks at the others. Of two that race, at least one therefore sees the other, and withdraws.
 */
export async function claimHost(owner: SystemOwner): Promise<Claim> {
  const { object, status, kube } = owner;
  if (object.spec.host === undefined && !isDeleted(object)) delete status.host;
  const host = wantedHost(object);
  delete status.claiming;
  if (host === undefined) return {};
  const taken = hostConflict(object, await kube.list(systems));
  if (taken) return { conflict: taken };

  status.claiming = host;
  await owner.save();
  const others = await kube.list(systems);
  delete status.claiming;
  const conflict = hostConflict(object, others);
  if (conflict) return { conflict };
  const isContested = (all: System[]): boolean =>
    all.some((other) => competes(object, host, other, other.status?.claiming));
  if (isContested(others)) {
    // Each has a probe of its own, at a random pace, so that they do not come back together.
    owner.waits.probe([owner.ref, host], true, () => kube.list(systems).then(isContested));
    return { contested: true };
  }
  status.host = host;
  return {};
}
