// Reads what a chain and a Workload are made from.
import { NAME_PATTERN } from '../../api/names.js';
import { serviceAccounts } from '../../api/objects.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import { type SupplyChain, supplyChains, type Workload } from '../../api/supply-chain.js';
import { type TemplateName, templatesOf } from '../../plan/stamping/steps.js';
import { type FindTemplate, stepsOf } from '../../plan/supply-chain/chain.js';
import { accountOf, chooseChain, type Library } from '../../plan/supply-chain/route.js';
import type { Kube } from '../../platform/kube/client.js';

/** The API server answers a name that nothing can have with an error, instead of saying that there is none. */
function isName(name: string): boolean {
  return NAME_PATTERN.test(name);
}

export async function readTemplates(kube: Kube, chain: SupplyChain): Promise<FindTemplate> {
  const keyOf = ({ kind, name }: TemplateName): string => `${kind}/${name}`;
  const wanted = new Map(
    stepsOf(chain)
      .flatMap(templatesOf)
      .map((one) => [keyOf(one), one]),
  );
  const reads = [...wanted]
    .filter(([, { name }]) => isName(name))
    .map(async ([key, { kind, name }]) => [key, await kube.get(TEMPLATE_KINDS[kind], { name })] as const);
  const found = new Map(await Promise.all(reads));
  return (name) => found.get(keyOf(name));
}

export async function readLibrary(kube: Kube, workload: Workload): Promise<Library> {
  const chains = await kube.list(supplyChains);
  const chain = chooseChain(workload, chains);
  if ('reason' in chain) return { chains, template: () => undefined, hasAccount: () => false };
  const account = accountOf(workload, chain);
  const isServed = kube.namespaces?.includes(account.namespace) ?? isName(account.namespace);
  const [template, exists] = await Promise.all([
    readTemplates(kube, chain),
    isServed && isName(account.name) && kube.exists(serviceAccounts, account),
  ]);
  return { chains, template, hasAccount: () => exists };
}
