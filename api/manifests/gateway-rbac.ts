// The gateway faces the outside, so it has an account of its own that can read no Secret and change no workload.
import { type PolicyRule, serviceAccounts } from '../objects.js';
import { type Account, grant } from './grant.js';
import { type Manifest, manifest } from './manifest.js';

/** Its namespace also holds the Lease of each running gateway. */
export const GATEWAY_ACCOUNT = { namespace: 'windlass', name: 'windlass-gateway' };

const READS: PolicyRule[] = [
  { apiGroups: ['windlass.dev'], resources: ['systems', 'systemdeployments'], verbs: ['list', 'watch'] },
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] },
];

function leaseRights(name: string, account: Account, verbs: string[]): Manifest[] {
  const rules = [{ apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs }];
  return grant(account, rules, { name, namespace: GATEWAY_ACCOUNT.namespace });
}

/** The gateway's account and rights, and the worker's right to find the gateways and forget dead ones. */
export function gatewayRbac(worker: Account): Manifest[] {
  const { name } = GATEWAY_ACCOUNT;
  return [
    manifest(serviceAccounts, GATEWAY_ACCOUNT),
    ...grant(GATEWAY_ACCOUNT, READS, { name }),
    ...leaseRights(name, GATEWAY_ACCOUNT, ['create', 'patch', 'delete']),
    ...leaseRights('windlass-gateway-roster', worker, ['list', 'delete']),
  ];
}
