import type { Definition } from '../kind.js';
import {
  clusterRoleBindings,
  clusterRoles,
  namespaces,
  type PolicyRule,
  RBAC_GROUP,
  roleBindings,
  roles,
  serviceAccounts,
} from '../objects.js';
import { crdName } from './crds.js';
import { gatewayRbac } from './gateway-rbac.js';
import { type Manifest, manifest } from './manifest.js';

/** Not in the provider namespace, so that deleting that one does not take Windlass's rights with it. */
export const ACCOUNT = { namespace: 'windlass', name: 'windlass' };

/** The Lease that says which Temporal namespace serves this cluster. */
export const BINDING_LEASE = { namespace: 'kube-system', name: 'windlass-temporal' };

const JOB_RIGHTS: PolicyRule[] = [
  { apiGroups: ['batch'], resources: ['jobs'], verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'] },
  // Pods are created only as a dry run, which needs the same right.
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch', 'create', 'patch', 'delete'] },
  { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] },
  // To blank their values out of a failed Job's log.
  { apiGroups: [''], resources: ['secrets'], verbs: ['get'] },
  { apiGroups: ['apps'], resources: ['controllerrevisions'], verbs: ['get', 'list', 'create', 'delete'] },
];

function grantedRoles(kinds: Definition[]): Map<string, PolicyRule[]> {
  return new Map(kinds.flatMap((kind) => Object.entries(kind.clusterRoles ?? {})));
}

/** The ClusterRoles that Windlass gives to what it runs. */
export function rolesFor(kinds: Definition[]): Manifest[] {
  return [...grantedRoles(kinds)].map(([name, rules]) => manifest(clusterRoles, { name }, { rules }));
}

function rightsFor(kind: Definition): PolicyRule[] {
  const apiGroups = [kind.group];
  return [
    // `create` and `delete` are for the workflows applyResource and deleteResource.
    { apiGroups, resources: [kind.plural], verbs: ['get', 'list', 'watch', 'patch', 'create', 'delete'] },
    ...(kind.status ? [{ apiGroups, resources: [`${kind.plural}/status`], verbs: ['update', 'patch'] }] : []),
    ...kind.rights,
  ];
}

/** Windlass's service account, with the rights that the given kinds need and no others. It may also grant `grantable`. */
export function rbacFor(kinds: Definition[], grantable: string[] = []): Manifest[] {
  const { name } = ACCOUNT;
  const grant = (kind: string): object => ({
    roleRef: { apiGroup: RBAC_GROUP, kind, name },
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
    {
      apiGroups: [RBAC_GROUP],
      resources: ['clusterroles'],
      resourceNames: [...grantedRoles(kinds).keys(), ...grantable],
      verbs: ['bind'],
    },
    ...JOB_RIGHTS,
    // Kinds of one family need the same rights.
    ...new Map(kinds.flatMap(rightsFor).map((rule) => [JSON.stringify(rule), rule])).values(),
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
    ...gatewayRbac(ACCOUNT),
  ];
}
