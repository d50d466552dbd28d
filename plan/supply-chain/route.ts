// Which chain a Workload goes through, as whom, and what keeps it from starting.
import { digest } from '../../api/digest.js';
import type { Account } from '../../api/manifests/grant.js';
import { accountUser, labelValue, selectorOf } from '../../api/names.js';
import type { KubeObject } from '../../api/objects.js';
import { CARTO_LABEL, type Selector } from '../../api/stamping.js';
import type { SupplyChain, Workload } from '../../api/supply-chain.js';
import { excerpt } from '../../api/text.js';
import { attempt, listSome, Problem } from '../problem.js';
import { budgetForSteps } from '../stamping/budget.js';
import type { StampingInput } from '../stamping/input.js';
import { countTerms, mostSpecific } from '../stamping/selectors.js';
import { templatesOf } from '../stamping/steps.js';
import { type Fault, faultOf, type FindTemplate, selectorOfChain, selectorProblem, stepsOf } from './chain.js';
import { inputOf, subjectOf } from './subject.js';

/** The rest of the cluster, as far as a Workload depends on it. */
export interface ChainLookup {
  chains: SupplyChain[];
  template: FindTemplate;
  hasAccount: (account: Account) => boolean;
}

export type Route = {
  /** Changes with anything that the steps are made from. */
  basis: string;
  chain?: SupplyChain;
} & ({ fault: Fault; stamping?: undefined } | { fault?: undefined; stamping: StampingInput });

export function chooseChain(workload: Workload, chains: SupplyChain[]): SupplyChain | Fault {
  const { labels = {} } = workload.metadata;
  if (Object.keys(labels).length === 0) {
    return { reason: 'WorkloadLabelsMissing', message: 'It has no labels, so no supply chain can select it' };
  }
  const best = attempt(() => mostSpecific(chains, (chain) => mendedSelector(chain, workload), inputOf(workload)));
  if (best instanceof Problem) {
    return {
      reason: 'SupplyChainNotFound',
      message: `The supply chains' selectors cannot be matched: ${best.message}`,
    };
  }
  if (best.length > 1) {
    const names = listSome(best.map(({ metadata }) => metadata.name).sort());
    return {
      reason: 'MultipleSupplyChainMatches',
      message: `These supply chains select it with equally many terms: ${names}`,
    };
  }
  const message = `No supply chain selects it. Its labels are ${excerpt(selectorOf(labels), 1000)}`;
  return best[0] ?? { reason: 'SupplyChainNotFound', message };
}

/**
 * A term that is invalid counts as met. The chain so keeps its Workloads and shows them the error, where another chain
 * would otherwise take them and delete what was stamped. With no valid term, it holds only those that it had.
 */
function mendedSelector(chain: SupplyChain, { status }: Workload): Selector {
  const selector = selectorOfChain(chain);
  if (!selectorProblem(selector)) return selector;
  const valid = {
    matchLabels: selector.matchLabels,
    matchExpressions: selector.matchExpressions?.filter((term) => !selectorProblem({ matchExpressions: [term] })),
    matchFields: selector.matchFields?.filter((term) => !selectorProblem({ matchFields: [term] })) ?? [],
  };
  if (countTerms(valid) === 0 && status?.supplyChainRef?.name !== chain.metadata.name) return {};
  const met = Array.from({ length: countTerms(selector) - countTerms(valid) }, () => ({
    key: 'metadata',
    operator: 'Exists' as const,
  }));
  return { ...valid, matchFields: [...valid.matchFields, ...met] };
}

export function accountOf({ metadata: { namespace = '' }, spec }: Workload, chain: SupplyChain): Account {
  const shared = chain.spec.serviceAccountRef;
  if (spec.serviceAccountName || !shared) return { namespace, name: spec.serviceAccountName || 'default' };
  return { namespace: shared.namespace || namespace, name: shared.name };
}

export function routeOf(workload: Workload, lookup: ChainLookup): Route {
  const { uid, generation, labels, annotations } = inputOf(workload).metadata;
  const basisOf = (...rest: unknown[]): string => digest([uid, generation, labels, annotations, rest]);
  const chain = chooseChain(workload, lookup.chains);
  if ('reason' in chain) return { basis: basisOf(chain), fault: chain };

  const account = accountOf(workload, chain);
  // Asked first, so that a caller without a cache fetches the account together with the templates.
  const hasAccount = lookup.hasAccount(account);
  const fault = faultOf(chain, lookup.template) ?? (hasAccount ? undefined : missing(account));
  const version = (object: KubeObject | undefined): unknown => [object?.metadata.uid, object?.metadata.generation];
  const basis = basisOf(fault, [chain, ...stepsOf(chain).flatMap(templatesOf).map(lookup.template)].map(version));
  return fault
    ? { basis, chain, fault }
    : { basis, chain, stamping: stampingInputOf(workload, chain, lookup.template) };
}

function missing({ namespace, name }: Account): Fault {
  return { reason: 'ServiceAccountError', message: `The ServiceAccount ${namespace}/${name} does not exist` };
}

function stampingInputOf(workload: Workload, chain: SupplyChain, template: FindTemplate): StampingInput {
  const account = accountOf(workload, chain);
  const chainName = labelValue(chain.metadata.name);
  return {
    owner: workload,
    subject: subjectOf(workload),
    user: accountUser(account),
    steps: stepsOf(chain),
    params: chain.spec.params ?? [],
    template,
    budget: budgetForSteps(),
    ownerLabels: {
      'carto.run/workload-name': labelValue(workload.metadata.name),
      'carto.run/workload-namespace': workload.metadata.namespace ?? '',
    },
    labels: (step) => ({
      'carto.run/supply-chain-name': chainName,
      ...(chain.spec.components && {
        'carto.run/cluster-supply-chain-name': chainName,
        [CARTO_LABEL.component]: labelValue(step.name),
      }),
    }),
  };
}
