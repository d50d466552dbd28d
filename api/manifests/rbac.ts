import type { Kind } from '../kind.js';
import { namespaces, type PolicyRule, resource, serviceAccounts } from '../objects.js';
import { crdName } from './crds.js';
import { type Manifest, manifest } from './manifest.js';

export const ACCOUNT = { namespace: 'windlass-system', name: 'windlass' };

/** The Lease that says which Temporal namespace serves this cluster. */
export const BINDING_LEASE = { namespace: 'kube-system', name: 'windlass-temporal' };

const RBAC = 'rbac.authorization.k8s.io';
const roles = resource(`${RBAC}/v1`, 'Role');
const roleBindings = resource(`${RBAC}/v1`, 'RoleBinding');
const clusterRoles = resource(`${RBAC}/v1`, 'ClusterRole');
const clusterRoleBindings = resource(`${RBAC}/v1`, 'ClusterRoleBinding');

function rightsFor(kind: Kind): PolicyRule[] {
  const apiGroups = [kind.group];
  return [
    // `create` and `delete` are for the workflows applyResource and deleteResource.
    { apiGroups, resources: [kind.plural], verbs: ['get', 'list', 'watch', 'patch', 'create', 'delete'] },
    { apiGroups, resources: [`${kind.plural}/status`], verbs: ['update', 'patch'] },
    ...kind.rights,
  ];
}

/** Windlass's service account, with the rights that the given kinds need and no others. */
export function rbacFor(kinds: Kind[]): Manifest[] {
  const { name } = ACCOUNT;
  const grant = (kind: string): object => ({
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: [{ kind: 'ServiceAccount', ...ACCOUNT }],
  });
  const clusterRules: PolicyRule[] = [
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] },
    { apiGroups: [''], resources: ['events'], verbs: ['list', 'watch', 'create'] },
    {
      apiGroups: ['apiextensions.k8s.io'],
      resources: ['customresourcedefinitions'],
      resourceNames: kinds.map(crdName),
      verbs: ['get'],
    },
    ...kinds.flatMap(rightsFor),
  ];
  const leaseRules: PolicyRule[] = [
    { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['create'] },
    {
      apiGroups: ['coordination.k8s.io'],
      resources: ['leases'],
      resourceNames: [BINDING_LEASE.name],
      verbs: ['get', 'update'],
    },
  ];
  return [
    manifest(namespaces, { name: ACCOUNT.namespace }),
    manifest(serviceAccounts, ACCOUNT),
    manifest(clusterRoles, { name }, { rules: clusterRules }),
    manifest(clusterRoleBindings, { name }, grant('ClusterRole')),
    manifest(roles, { name, namespace: BINDING_LEASE.namespace }, { rules: leaseRules }),
    manifest(roleBindings, { name, namespace: BINDING_LEASE.namespace }, grant('Role')),
  ];
}
