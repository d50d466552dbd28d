import { clusterRoleBindings, clusterRoles, type PolicyRule, RBAC_GROUP, roleBindings, roles } from '../objects.js';
import { type Manifest, manifest } from './manifest.js';

export interface Account {
  namespace: string;
  name: string;
}

/** A role and its binding to an account, in a namespace or in the whole cluster. */
export function grant(account: Account, rules: PolicyRule[], at: { name: string; namespace?: string }): Manifest[] {
  const [role, binding] = at.namespace ? [roles, roleBindings] : [clusterRoles, clusterRoleBindings];
  const roleRef = { apiGroup: RBAC_GROUP, kind: role.kind, name: at.name };
  return [
    manifest(role, at, { rules }),
    manifest(binding, at, { roleRef, subjects: [{ kind: 'ServiceAccount', ...account }] }),
  ];
}
