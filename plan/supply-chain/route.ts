// Which chain a Workload or a Deliverable goes through, as whom, and what keeps it from starting.
import type { Account } from '../../api/manifests/grant.js';
import { accountUser, labelValue, selectorOf } from '../../api/names.js';
import { CARTO_LABEL, type Selector } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { attempt, listSome, Problem } from '../problem.js';
import { budgetForSteps } from '../stamping/budget.js';
import type { FindTemplate, StampingInput } from '../stamping/input.js';
import { basisOf, type Fault, type Lookup, missingAccount, type Route, versionOf } from '../stamping/lookup.js';
import { countTerms, mostSpecific } from '../stamping/selectors.js';
import { templatesOf } from '../stamping/steps.js';
import { inputOf, subjectOf } from '../stamping/subject.js';
import { faultOf, selectorOfChain, selectorProblem, stepsOf } from './chain.js';
import { type Chain, type ChainOwner, formatOf } from './format.js';

export interface ChainLookup extends Lookup {
  chains: Chain[];
}

function chooseChain(owner: ChainOwner, chains: Chain[]): Chain | Fault {
  const { reasons, noun } = formatOf(owner);
  const [one, several] = noun;
  const { labels = {} } = owner.metadata;
  if (Object.keys(labels).length === 0)
    return { reason: reasons.noLabels, message: `It has no labels, so no ${one} can select it` };
  const best = attempt(() => mostSpecific(chains, (chain) => mendedSelector(chain, owner), inputOf(owner)));
  if (best instanceof Problem)
    return { reason: reasons.notFound, message: `The ${several}' selectors cannot be matched: ${best.message}` };
  if (best.length > 1) {
    const names = listSome(best.map(({ metadata }) => metadata.name).sort());
    return { reason: reasons.tie, message: `These ${several} select it with equally many terms: ${names}` };
  }
  const message = `No ${one} selects it. Its labels are ${excerpt(selectorOf(labels), 1000)}`;
  return best[0] ?? { reason: reasons.notFound, message };
}

/**
 * A term that is invalid counts as met. The chain so keeps its owners and shows them the error, where another chain
 * would otherwise take them and delete what was stamped. With no valid term, it holds only those that it had.
 */
function mendedSelector(chain: Chain, { status }: ChainOwner): Selector {
  const selector = selectorOfChain(chain);
  if (!selectorProblem(chain)) return selector;
  const isValid = (part: Selector): boolean => !selectorProblem(chain, part);
  const valid = {
    matchLabels: selector.matchLabels,
    matchExpressions: selector.matchExpressions?.filter((term) => isValid({ matchExpressions: [term] })),
    matchFields: selector.matchFields?.filter((term) => isValid({ matchFields: [term] })) ?? [],
  };
  if (countTerms(valid) === 0 && status?.[formatOf(chain).refField]?.name !== chain.metadata.name) return {};
  const met = Array.from({ length: countTerms(selector) - countTerms(valid) }, () => ({
    key: 'metadata',
    operator: 'Exists' as const,
  }));
  return { ...valid, matchFields: [...valid.matchFields, ...met] };
}

function accountOf({ metadata: { namespace = '' }, spec }: ChainOwner, chain: Chain): Account {
  const shared = chain.spec.serviceAccountRef;
  if (spec.serviceAccountName || !shared) return { namespace, name: spec.serviceAccountName || 'default' };
  return { namespace: shared.namespace || namespace, name: shared.name };
}

export function routeOf(owner: ChainOwner, lookup: ChainLookup): Route & { chain?: Chain } {
  const chain = chooseChain(owner, lookup.chains);
  if ('reason' in chain) return { basis: basisOf(owner, chain), fault: chain };

  const account = accountOf(owner, chain);
  // Asked first, so that a caller without a cache fetches the account together with the templates.
  const hasAccount = lookup.hasAccount(account);
  const fault = faultOf(chain, lookup.template) ?? (hasAccount ? undefined : missingAccount(account));
  const templates = stepsOf(chain).flatMap(templatesOf).map(lookup.template);
  const basis = basisOf(owner, fault, [chain, ...templates].map(versionOf));
  return fault ? { basis, chain, fault } : { basis, chain, stamping: stampingInputOf(owner, chain, lookup.template) };
}

function stampingInputOf(owner: ChainOwner, chain: Chain, template: FindTemplate): StampingInput {
  const { labels, spec } = formatOf(owner);
  const subject = subjectOf(owner, spec);
  const chainName = labelValue(chain.metadata.name);
  return {
    owner,
    context: { values: { workload: subject, deliverable: subject } },
    user: accountUser(accountOf(owner, chain)),
    steps: stepsOf(chain),
    params: chain.spec.params ?? [],
    ownerParams: owner.spec.params ?? [],
    template,
    budget: budgetForSteps(),
    ownerLabels: { [labels.name]: labelValue(owner.metadata.name), [labels.namespace]: owner.metadata.namespace ?? '' },
    labels: (step) => ({
      [labels.chain]: chainName,
      ...(chain.spec.components && {
        'carto.run/cluster-supply-chain-name': chainName,
        [CARTO_LABEL.component]: labelValue(step.name),
      }),
    }),
  };
}
