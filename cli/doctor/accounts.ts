// Who Windlass runs as in this cluster, and the rights that each of them needs.
import { FAMILY_NAMES, type Reach } from '../../api/families.js';
import { DEFINITIONS, within } from '../../api/kinds.js';
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { rightsByProcess } from '../../api/manifests/process-rights.js';
import { ACCOUNT, BINDING_RIGHTS, leaseRules, rbacFor, WATCHER_LEASE } from '../../api/manifests/rbac.js';
import { type Deployment, deployments, type PolicyRule, serviceAccounts } from '../../api/objects.js';
import { Kube } from '../../platform/kube/client.js';

export interface Right {
  group: string;
  resource: string;
  subresource?: string;
  verb: string;
  name?: string;
  namespace?: string;
}

export interface ProcessAccount {
  /** Absent when Windlass has no service account, and so runs as the user, as with `windlass run`. */
  account?: { namespace?: string; name: string };
  needs: Right[];
  remedy: string;
}

const CHART_PARTS = 'app.kubernetes.io/name=windlass,app.kubernetes.io/component in (watcher,worker,gateway)';

/** The Helm chart's accounts, or else the one of `windlass install --rbac`. */
export async function findAccounts(kube: Kube, reach: Reach): Promise<ProcessAccount[]> {
  // The chart's own namespace need not be one that it serves.
  const parts = await new Kube(kube.transport).list(deployments, { labelSelector: CHART_PARTS }).catch(() => []);
  if (parts.length > 0) return parts.map(accountOf);
  const hasAccount = await kube.exists(serviceAccounts, ACCOUNT).catch(() => false);
  const needs = rbacFor(within(reach, DEFINITIONS), [], reach.namespaces)
    .filter(({ object }) => object.metadata.name !== GATEWAY_ACCOUNT.name)
    .flatMap(({ object }) => rightsIn(object.metadata.namespace, (object as { rules?: PolicyRule[] }).rules));
  const remedy = 'Run `windlass install --rbac`, and run Windlass as that account.';
  return [{ account: hasAccount ? ACCOUNT : undefined, needs, remedy }];
}

/** The rights that a Deployment of the chart needs follow from the families and namespaces in its environment. */
function accountOf({ metadata, spec }: Deployment): ProcessAccount {
  const { serviceAccountName = 'default', containers = [] } = spec?.template.spec ?? {};
  const { name: part = '', env = [] } = containers[0] ?? {};
  const setting = (variable: string): string[] | undefined =>
    env.find(({ name, value }) => name === variable && value)?.value?.split(',');
  const families = FAMILY_NAMES.filter((family) => setting('WINDLASS_FAMILIES')?.includes(family) ?? true);
  const served = setting('WINDLASS_NAMESPACES') ?? [undefined];
  const needs = [
    ...rightsIn(undefined, part === 'gateway' ? [] : BINDING_RIGHTS.cluster),
    ...rightsIn(metadata.namespace, part === 'gateway' ? [] : BINDING_RIGHTS.home),
    ...rightsIn(metadata.namespace, part === 'watcher' ? leaseRules(WATCHER_LEASE) : []),
    ...families
      .map((family) => rightsByProcess(family)[part])
      .flatMap((rights) => [
        ...rightsIn(undefined, rights?.cluster),
        ...rightsIn(metadata.namespace, rights?.home),
        ...served.flatMap((namespace) => rightsIn(namespace, rights?.namespaced)),
      ]),
  ];
  const remedy = 'Run `helm upgrade` with the chart of this version.';
  return { account: { namespace: metadata.namespace, name: serviceAccountName }, needs, remedy };
}

function rightsIn(namespace: string | undefined, rules: PolicyRule[] = []): Right[] {
  return rules.flatMap(({ apiGroups = [], resources = [], verbs, resourceNames = [undefined] }) =>
    apiGroups.flatMap((group) =>
      resources.flatMap((path) => {
        const [resource = '', subresource] = path.split('/');
        return verbs.flatMap((verb) =>
          resourceNames.map((name) => ({ group, resource, subresource, verb, name, namespace })),
        );
      }),
    ),
  );
}
