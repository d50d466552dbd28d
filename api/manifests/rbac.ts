import type { Definition } from '../kind.js';
import { clusterRoles, namespaces, type PolicyRule, RBAC_GROUP, serviceAccounts } from '../objects.js';
import { crdName } from './crds.js';
import { gatewayRbac } from './gateway-rbac.js';
import { grant } from './grant.js';
import { type Manifest, manifest } from './manifest.js';

/** Not in the provider namespace, so that deleting that one does not take Windlass's rights with it. */
export const ACCOUNT = { namespace: 'windlass', name: 'windlass' };

/** The Lease that says which Temporal namespace serves this cluster, where it is by default. */
export const BINDING_LEASE = { namespace: ACCOUNT.namespace, name: 'windlass-temporal' };

/** Where release 0.1.0 kept that Lease. Nothing is created there now, since GKE Autopilot forbids it. */
export const FORMER_LEASE_NAMESPACE = 'kube-system';

const LEASES = { apiGroups: ['coordination.k8s.io'], resources: ['leases'] };

/** Across the cluster, because an earlier or a second installation has that Lease in another namespace. */
const TAKE_BINDING_LEASE: PolicyRule = { ...LEASES, resourceNames: [BINDING_LEASE.name], verbs: ['get', 'update'] };

/** What a watcher and a worker need to pair the cluster with Temporal. The UID of kube-system identifies the cluster. */
export const BINDING_RIGHTS: Record<'cluster' | 'home', PolicyRule[]> = {
  cluster: [
    { apiGroups: [''], resources: ['namespaces'], resourceNames: ['kube-system'], verbs: ['get'] },
    TAKE_BINDING_LEASE,
  ],
  home: [{ ...LEASES, verbs: ['create'] }],
};

/** In the watchers' own namespace. */
export const WATCHER_LEASE = 'windlass-watcher';

export const JOB_RIGHTS: PolicyRule[] = [
  { apiGroups: ['batch'], resources: ['jobs'], verbs: ['get', 'list', 'watch', 'create', 'patch', 'delete'] },
  // Pods are created only as a dry run, which needs the same right.
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch', 'create', 'patch', 'delete'] },
  { apiGroups: [''], resources: ['pods/log'], verbs: ['get'] },
  // To blank their values out of a failed Job's log.
  { apiGroups: [''], resources: ['secrets'], verbs: ['get'] },
  { apiGroups: ['apps'], resources: ['controllerrevisions'], verbs: ['get', 'list', 'create', 'delete'] },
];

/** What any kind may come to wait for. Only the watcher needs these. */
export const BLOCKER_RIGHTS: PolicyRule = {
  apiGroups: [''],
  resources: ['resourcequotas', 'serviceaccounts'],
  verbs: ['list', 'watch'],
};

function grantedRoles(kinds: Definition[]): Map<string, PolicyRule[]> {
  return new Map(kinds.flatMap((kind) => Object.entries(kind.clusterRoles ?? {})));
}

/** The ClusterRoles that Windlass gives to what it runs. */
export function rolesFor(kinds: Definition[]): Manifest[] {
  return [...grantedRoles(kinds)].map(([name, rules]) => manifest(clusterRoles, { name }, { rules }));
}

export function rightsFor(kind: Definition): PolicyRule[] {
  const apiGroups = [kind.group];
  return [
    // `create` and `delete` are for the workflows applyResource and deleteResource.
    { apiGroups, resources: [kind.plural], verbs: ['get', 'list', 'watch', 'patch', 'create', 'delete'] },
    ...(kind.status ? [{ apiGroups, resources: [`${kind.plural}/status`], verbs: ['update', 'patch'] }] : []),
    ...kind.rights,
  ];
}

const CLUSTER_SCOPED = ['namespaces', 'customresourcedefinitions', 'clusterroles', 'clusterrolebindings'];

/** The rules, as those that need the whole cluster and those that can be given in each namespace. */
export function byScope(kinds: Definition[], rules: PolicyRule[]): { cluster: PolicyRule[]; namespaced: PolicyRule[] } {
  const wide = [...CLUSTER_SCOPED, ...kinds.filter(({ scope }) => scope === 'Cluster').map(({ plural }) => plural)];
  const part = (isWide: boolean): PolicyRule[] =>
    rules
      .map((rule) => ({
        ...rule,
        resources: rule.resources?.filter((name) => wide.includes(name.split('/')[0] ?? '') === isWide),
      }))
      .filter(({ resources }) => resources?.length);
  return { cluster: part(true), namespaced: part(false) };
}

function rulesFor(kinds: Definition[], grantable: string[]): PolicyRule[] {
  const bindable = [...grantedRoles(kinds).keys(), ...grantable];
  return [
    { apiGroups: [''], resources: ['namespaces'], verbs: ['get'] },
    { apiGroups: [''], resources: ['events'], verbs: ['list', 'watch', 'create'] },
    {
      apiGroups: ['apiextensions.k8s.io'],
      resources: ['customresourcedefinitions'],
      resourceNames: kinds.map(crdName),
      verbs: ['get'],
    },
    // A rule without names would be for every role.
    ...(bindable.length > 0
      ? [{ apiGroups: [RBAC_GROUP], resources: ['clusterroles'], resourceNames: bindable, verbs: ['bind'] }]
      : []),
    ...JOB_RIGHTS,
    BLOCKER_RIGHTS,
    // Kinds of one family need the same rights.
    ...new Map(kinds.flatMap(rightsFor).map((rule) => [JSON.stringify(rule), rule])).values(),
  ];
}

export function leaseRules(name: string): PolicyRule[] {
  return [
    { ...LEASES, verbs: ['create'] },
    { ...LEASES, resourceNames: [name], verbs: ['get', 'update'] },
  ];
}

/**
 * Windlass's service account, with the rights that the given kinds need and no others. It may also grant `grantable`.
 * With `only`, what it may do in namespaces is limited to those.
 */
export function rbacFor(kinds: Definition[], grantable: string[] = [], only?: string[]): Manifest[] {
  const { name } = ACCOUNT;
  const rules = rulesFor(kinds, grantable);
  const { cluster, namespaced } = byScope(kinds, rules);
  return [
    manifest(namespaces, { name: ACCOUNT.namespace }),
    manifest(serviceAccounts, ACCOUNT),
    ...grant(ACCOUNT, [...(only ? cluster : rules), TAKE_BINDING_LEASE], { name }),
    ...(only ?? []).flatMap((namespace) => grant(ACCOUNT, namespaced, { name: `${name}-work`, namespace })),
    // This also lets it create the binding Lease, since RBAC cannot limit `create` to a name.
    ...grant(ACCOUNT, leaseRules(WATCHER_LEASE), { name: WATCHER_LEASE, namespace: ACCOUNT.namespace }),
    ...(kinds.some(({ group }) => group === 'windlass.dev') ? gatewayRbac(ACCOUNT) : []),
  ];
}
