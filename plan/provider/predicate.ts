import { isReported, type Report } from '../../api/conditions.js';
import type { Deployment } from '../../api/objects.js';
import { OPERATION_ANNOTATION, type Provider, PROVIDER_KINDS } from '../../api/provider.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { type Due, requestsOf, type Predicate, type RelatedObjects, workflowFor } from '../due.js';
import { drift } from '../inventory.js';
import { isGuarded, lossOfMarks } from '../restore.js';
import { isRolledOut, replicaFailure } from '../rollout.js';
import { hasFailed, isIgnored, nextMove } from './next-move.js';
import * as reports from './reports.js';

/** What a provider says while nothing is under way. */
export function servingReport(provider: Provider, deployment: Deployment | undefined): Report {
  const failure = provider.status?.failure;
  return failure && hasFailed(provider) ? reports.failed(provider, failure) : reports.serving(provider, deployment);
}

function due(provider: Provider, around: RelatedObjects<Provider>): Due | undefined {
  const { work, inventory, settings, webhookSecret, namespace } = provider.status ?? {};
  if (isIgnored(provider) && !work?.job) return undefined;

  const kept = inventory?.find(({ kind }) => kind === 'Deployment');
  const deployment = kept && around.kept(kept);
  const tended = !isDeleted(provider) && !isSuspended(provider);
  const drifted = tended ? drift(inventory, (entry) => around.kept(entry)) : [];
  // Until the watcher has looked for a Secret, status is taken to be right about it.
  const exists = (name: string): boolean => around.secretExists({ namespace, name }) ?? name === webhookSecret?.found;
  const secret = tended ? webhookSecret?.candidates.find(exists) : webhookSecret?.found;
  const operation = provider.metadata.annotations?.[OPERATION_ANNOTATION];

  const asKept = drifted.length === 0 && secret === webhookSecret?.found && operation !== 'reconcile';
  if (asKept && isSettled(provider, deployment)) return undefined;
  // An object that is being applied for the first time has no fingerprint yet, and its arrival is no news.
  const news = inventory?.some(({ fingerprint, inherited }) => !fingerprint && !inherited) ? [] : drifted;
  return {
    workflow: workflowFor(PROVIDER_KINDS.ClusterProvider, provider),
    awaited: [requestsOf(provider), operation, settings, news, secret, rolloutState(deployment)],
    outdatedWait: lossOfMarks(provider),
  };
}

/** With its generation, since a rollout can be over before the watcher has seen it begin. */
function rolloutState(deployment: Deployment | undefined): unknown {
  return isRolledOut(deployment) ? deployment?.metadata.generation : replicaFailure(deployment);
}

function isSettled(provider: Provider, deployment: Deployment | undefined): boolean {
  if (!isGuarded(provider) || !provider.status?.namespace || provider.status.work?.job) return false;
  const move = nextMove(provider);
  if (move.to === 'rest') return isReported(provider, move.report);
  return move.to === 'serve' && isReported(provider, servingReport(provider, deployment));
}

export const providerPredicate: Predicate<Provider> = {
  due,
  secrets: ({ status }) =>
    status?.webhookSecret?.candidates.map((name) => ({ namespace: status.namespace, name })) ?? [],
};
