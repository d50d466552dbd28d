// Everything that should exist for a provider, apart from its Job.
import {
  clusterRoleBindings,
  deployments,
  RBAC_GROUP,
  roleBindings,
  serviceAccounts,
  services,
} from '../../api/objects.js';
import { clusterBindingName, providerLabels, providerNames } from '../../api/provider-names.js';
import { LEADER_ELECTION_ROLE, type Provider } from '../../api/provider.js';
import type { Desired } from '../inventory.js';
import { identity, type Version } from './workloads.js';

/** In the order in which they are made. Init has its rights only while `initRuns`. */
export function objectsOf(provider: Provider, version: Version | undefined, initRuns: boolean): Desired[] {
  const { namespace, settings } = provider.status ?? {};
  const names = providerNames(identity(provider));
  const forInit = providerLabels(identity(provider), 'init-job');
  const labels = providerLabels(identity(provider), 'controller');
  const grant = (account: string, role: string): object => ({
    roleRef: { apiGroup: RBAC_GROUP, kind: 'ClusterRole', name: role },
    subjects: [{ kind: 'ServiceAccount', namespace, name: account }],
  });
  const clusterRights = (account: string, marks: Record<string, string>): Desired[] => {
    if (!settings?.clusterRole) return [];
    const metadata = { name: clusterBindingName(account), labels: marks };
    return [{ resource: clusterRoleBindings, manifest: { metadata, ...grant(account, settings.clusterRole) } }];
  };
  const named = (name: string): Desired['manifest'] => ({ metadata: { namespace, name, labels } });

  const init = [
    { resource: serviceAccounts, manifest: { metadata: { namespace, name: names.initAccount, labels: forInit } } },
    ...(initRuns ? clusterRights(names.initAccount, forInit) : []),
  ];
  if (!version) return init;
  const election = {
    ...named(`${names.runAccount}:leader-election`),
    ...grant(names.runAccount, LEADER_ELECTION_ROLE),
  };
  return [
    ...init,
    { resource: serviceAccounts, manifest: named(names.runAccount) },
    { resource: roleBindings, manifest: election },
    ...clusterRights(names.runAccount, labels),
    { resource: deployments, manifest: { ...named(names.deployment), spec: version.deployment } },
    ...(version.service ? [{ resource: services, manifest: { ...named(names.service), spec: version.service } }] : []),
  ];
}
