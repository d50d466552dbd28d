import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { isReported } from '../../api/conditions.js';
import { canonicalJson, digest } from '../../api/digest.js';
import { LABEL } from '../../api/labels.js';
import { markedOwner, selectorOf } from '../../api/names.js';
import { type Operation, operations } from '../../api/operation.js';
import { type Due, requestsOf, type Predicate, type RelatedObjects, workflowFor } from '../due.js';
import type { Source } from '../object-reader.js';
import { isGuarded, lossOfMarks } from '../restore.js';
import { childrenOf } from './children.js';
import { expiryOf } from './expiry.js';
import { identityMarks, needsAdoption } from './identity.js';
import { marksToRestore } from './marks.js';
import { type Facts, nextMove } from './next-move.js';
import { overviewOf } from './overview.js';

const MARKED: Source<AppDeployment> = {
  resource: appDeployments,
  labelSelector: selectorOf({ [LABEL.ownerKind]: operations.kind }),
};

function byOperation(app: AppDeployment): string[] {
  return [`${app.metadata.namespace}/${markedOwner(app)?.name}`];
}

function due(operation: Operation, { reader }: RelatedObjects<Operation>): Due | undefined {
  const { namespace, name, finalizers } = operation.metadata;
  const expiry = expiryOf(operation);
  const facts = {
    appDeployments: reader
      .indexed(MARKED, byOperation, `${namespace}/${name}`)
      .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1)),
    expired: expiry !== undefined && reader.hasPassed(expiry),
  };
  const move = isAdopted(operation) ? nextMove(operation, facts) : undefined;
  const isIdle = move?.to === 'rest' || move?.to === 'wait';
  const isCurrent = isIdle && isReported(operation, move.report) && hasOverview(operation, facts);
  if (isCurrent && move.to === 'rest') return undefined;
  // Versions rather than states: the workflow may have seen a state that came and went between two looks from here.
  const versions = digest(facts.appDeployments.map(({ metadata }) => metadata.resourceVersion));
  const onlyWaits = move?.to === 'wait' && marksToRestore(operation, facts.appDeployments).length === 0;
  return {
    workflow: workflowFor(operations, operation),
    awaited: [requestsOf(operation), finalizers?.includes('orphan') ?? false, facts.expired],
    outdatedWait: onlyWaits ? undefined : versions + (lossOfMarks(operation, identityMarks(operation)) ?? ''),
    outdatedReport: onlyWaits && !isCurrent ? versions : undefined,
  };
}

function isAdopted(operation: Operation): boolean {
  return !needsAdoption(operation) && isGuarded(operation, identityMarks(operation));
}

function hasOverview(operation: Operation, { appDeployments: present }: Facts): boolean {
  const overview = overviewOf(operation, childrenOf(operation, present));
  return canonicalJson({ ...operation.status, ...overview }) === canonicalJson(operation.status);
}

export const operationPredicate: Predicate<Operation> = { due };
