// Reads what a chain and a Workload are made from.
import type { Account } from '../../api/manifests/grant.js';
import { NAME_PATTERN } from '../../api/names.js';
import { serviceAccounts } from '../../api/objects.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import { type SupplyChain, supplyChains, type Workload } from '../../api/supply-chain.js';
import type { Report } from '../../api/conditions.js';
import { chainReport, type FindTemplate } from '../../plan/supply-chain/chain.js';
import { type Route, routeOf } from '../../plan/supply-chain/route.js';
import type { Kube } from '../../platform/kube/client.js';
import { type Read, withFreshReads } from '../../platform/kube/fresh-reads.js';

/** The API server answers a name that nothing can have with an error, instead of saying that there is none. */
function isName(name: string): boolean {
  return NAME_PATTERN.test(name);
}

function templatesFrom(kube: Kube, read: Read): FindTemplate {
  return ({ kind, name }) =>
    isName(name) ? read(`${kind}/${name}`, () => kube.get(TEMPLATE_KINDS[kind], { name })) : undefined;
}

export function readChainReport(kube: Kube, chain: SupplyChain): Promise<Report> {
  return withFreshReads((read) => chainReport(chain, templatesFrom(kube, read)));
}

export async function readRoute(kube: Kube, workload: Workload): Promise<Route> {
  const chains = await kube.list(supplyChains);
  return withFreshReads((read) => {
    const hasAccount = (account: Account): boolean => {
      const isServed = kube.namespaces?.includes(account.namespace) ?? isName(account.namespace);
      return isServed && isName(account.name) && read('account', () => kube.exists(serviceAccounts, account)) === true;
    };
    return routeOf(workload, { chains, template: templatesFrom(kube, read), hasAccount });
  });
}
