// The rights of the one account in rbac.ts, divided by process, by family and by scope, as the Helm chart grants them.
import type { Family } from '../families.js';
import type { Definition, Kind } from '../kind.js';
import { DEFINITIONS, kindsOf, isDriven } from '../kinds.js';
import { controllerRevisions, events, jobs, pods, type PolicyRule, RBAC_GROUP, type Resource } from '../objects.js';
import { crdName, crds } from './crds.js';
import { gatewayRbac } from './gateway-rbac.js';
import type { Manifest } from './manifest.js';
import { ACCOUNT, BLOCKER_RIGHTS, byScope, JOB_RIGHTS, rightsFor } from './rbac.js';

export interface Rights {
  /** Over cluster-scoped objects. */
  cluster: PolicyRule[];
  /** In each namespace that is served. */
  namespaced: PolicyRule[];
  /** In Windlass's own namespace. */
  home: PolicyRule[];
  /** Only where applyResource and deleteResource may write cluster-scoped kinds. */
  clusterScopedWrites?: PolicyRule[];
}

const WATCH = ['list', 'watch'];
const RESOURCE_WRITES = ['create', 'delete'];

/** A family that runs no Jobs still keeps revisions, and looks for Jobs and pods before it lets an object go. */
const WITHOUT_JOBS = [
  ...JOB_RIGHTS.filter(({ resources }) => resources?.includes(controllerRevisions.plural)),
  on(jobs, ['list']),
  on(pods, ['list', 'delete']),
];

export function rightsByProcess(family: Family): Record<string, Rights> {
  const kinds = kindsOf(family);
  const definitions = { ...on(crds, ['get']), resourceNames: kinds.map(crdName) };
  const watcher = rightsOf([
    definitions,
    BLOCKER_RIGHTS,
    ...watches(kinds),
    ...kinds.flatMap((kind) => kind.watcherRights ?? []),
  ]);
  const worker = workerRights(kinds, definitions);
  if (family !== 'systems') return { watcher, worker };
  const gateway = gatewayRbac(ACCOUNT);
  return {
    watcher,
    worker: { ...worker, home: rulesOf(gateway, 'Role', 'windlass-gateway-roster') },
    gateway: {
      ...rightsOf(rulesOf(gateway, 'ClusterRole', 'windlass-gateway')),
      home: rulesOf(gateway, 'Role', 'windlass-gateway'),
    },
  };
}

/** What people who may view or edit a namespace may do with the family's kinds there. Status is Windlass's alone. */
export function userRights(family: Family): Record<'view' | 'edit', PolicyRule[]> {
  const kinds = kindsOf(family).filter(({ scope }) => scope === 'Namespaced');
  const may = (verbs: string[]): PolicyRule[] => kinds.map((kind) => on(kind, verbs));
  return { view: may(['get', ...WATCH]), edit: may(['create', 'update', 'patch', 'delete', 'deletecollection']) };
}

function watches(kinds: Definition[]): PolicyRule[] {
  const kept = driven(kinds).flatMap(({ keeps }) => keeps);
  return [
    ...[...kept, ...(runJobs(kinds) ? [jobs, pods, events] : [])].map((resource) => on(resource, WATCH)),
    ...kinds
      .flatMap(rightsFor)
      .filter(({ verbs }) => verbs.includes('watch'))
      .map((rule) => ({ ...rule, verbs: WATCH })),
  ];
}

function workerRights(kinds: Definition[], definitions: PolicyRule): Rights {
  const isOwn = (rule: PolicyRule): boolean => kinds.some(({ plural }) => rule.resources?.includes(plural));
  const granted = [...new Set(kinds.flatMap(({ clusterRoles = {} }) => Object.keys(clusterRoles)))];
  const { cluster, namespaced, home } = rightsOf([
    definitions,
    ...(runJobs(kinds) ? [...JOB_RIGHTS, on(events, ['list'])] : WITHOUT_JOBS).map(without(['watch'])),
    on(events, ['create']),
    ...kinds.flatMap(rightsFor).map((rule) => (isOwn(rule) ? rule : without(['watch'])(rule))),
  ]);
  // A Role may allow both for its own namespace. An empty list of names would allow every name.
  namespaced.push({ apiGroups: [''], resources: ['namespaces'], verbs: ['get'] });
  if (granted.length > 0)
    namespaced.push({ apiGroups: [RBAC_GROUP], resources: ['clusterroles'], resourceNames: granted, verbs: ['bind'] });
  const isUsers = (rule: PolicyRule): boolean =>
    kinds.some(({ plural, isWrittenByWindlass }) => !isWrittenByWindlass && rule.resources?.includes(plural));
  return {
    cluster: cluster.map((rule) => (isUsers(rule) ? without(RESOURCE_WRITES)(rule) : rule)),
    namespaced,
    home,
    clusterScopedWrites: cluster.filter(isUsers).map((rule) => ({ ...rule, verbs: RESOURCE_WRITES })),
  };
}

/** With one rule for each resource. */
function rightsOf(rules: PolicyRule[]): Rights {
  const merged = new Map<string, PolicyRule>();
  for (const { resources = [], ...rule } of rules) {
    for (const resource of resources) {
      const key = JSON.stringify([rule.apiGroups, resource, rule.resourceNames]);
      const verbs = [...new Set([...(merged.get(key)?.verbs ?? []), ...rule.verbs])];
      merged.set(key, { ...rule, resources: [resource], verbs });
    }
  }
  return { ...byScope(DEFINITIONS, [...merged.values()]), home: [] };
}

function on({ apiVersion, plural }: Resource<unknown>, verbs: string[]): PolicyRule {
  return { apiGroups: [apiVersion.replace(/\/?[^/]+$/, '')], resources: [plural], verbs };
}

function without(dropped: string[]): (rule: PolicyRule) => PolicyRule {
  return (rule) => ({ ...rule, verbs: rule.verbs.filter((verb) => !dropped.includes(verb)) });
}

function driven(kinds: Definition[]): Kind[] {
  return kinds.filter(isDriven);
}

function runJobs(kinds: Definition[]): boolean {
  return driven(kinds).some(({ jobName }) => jobName);
}

function rulesOf(manifests: Manifest[], kind: string, name: string): PolicyRule[] {
  const role = manifests.find(({ object }) => object.kind === kind && object.metadata.name === name);
  if (!role) throw new Error(`there is no ${kind} ${name}`);
  return (role.object as Manifest['object'] & { rules: PolicyRule[] }).rules;
}
