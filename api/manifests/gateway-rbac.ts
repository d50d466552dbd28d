// The gateway faces the outside, so it has an account of its own that can read no Secret and change no workload.
import {
  clusterRoleBindings,
  clusterRoles,
  type PolicyRule,
  RBAC_GROUP,
  roleBindings,
  roles,
  serviceAccounts,
} from '../objects.js';
import { type Manifest, manifest } from './manifest.js';

/** Its namespace also holds the Lease of each running gateway. */
export const GATEWAY_ACCOUNT = { namespace: 'windlass', name: 'windlass-gateway' };

const READS: PolicyRule[] = [
  { apiGroups: ['windlass.dev'], resources: ['systems', 'systemdeployments'], verbs: ['list', 'watch'] },
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] },
];

type Account = typeof GATEWAY_ACCOUNT;

function grant(kind: string, name: string, account: Account): object {
  return { roleRef: { apiGroup: RBAC_GROUP, kind, name }, subjects: [{ kind: 'ServiceAccount', ...account }] };
}

function leaseRights(name: string, account: Account, verbs: string[]): Manifest[] {
  const at = { name, namespace: GATEWAY_ACCOUNT.namespace };
  return [
    manifest(roles, at, { rules: [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs }] }),
    manifest(roleBindings, at, grant('Role', name, account)),
  ];
}

/** The gateway's account and rights, and the worker's right to find the gateways and forget dead ones. */
export function gatewayRbac(worker: Account): Manifest[] {
  const { name } = GATEWAY_ACCOUNT;
  return [
    manifest(serviceAccounts, GATEWAY_ACCOUNT),
    manifest(clusterRoles, { name }, { rules: READS }),
    manifest(clusterRoleBindings, { name }, grant('ClusterRole', name, GATEWAY_ACCOUNT)),
    ...leaseRights(name, GATEWAY_ACCOUNT, ['create', 'patch', 'delete']),
    ...leaseRights('windlass-gateway-roster', worker, ['list', 'delete']),
  ];
}
