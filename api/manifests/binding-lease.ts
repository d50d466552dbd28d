// The Lease that says which Temporal namespace serves this cluster. It is in Windlass's own namespace.
import { ANNOTATION } from '../labels.js';
import type { Crd } from './crds.js';
import { ACCOUNT, BINDING_LEASE, FORMER_LEASE_NAMESPACE } from './rbac.js';

/**
 * Everywhere that a Windlass of this cluster may have put the Lease, in the same order for every process. Only an
 * administrator chooses these namespaces: a tenant who could answer on such a Lease could stop Windlass.
 */
export function bindingLeases(crds: Crd[], own = BINDING_LEASE.namespace): (typeof BINDING_LEASE)[] {
  const ofChart = crds.flatMap(({ metadata }) => metadata.annotations?.[ANNOTATION.leaseNamespace] || []);
  const namespaces = new Set([FORMER_LEASE_NAMESPACE, ...[ACCOUNT.namespace, ...ofChart, own].sort()]);
  return [...namespaces].map((namespace) => ({ ...BINDING_LEASE, namespace }));
}
