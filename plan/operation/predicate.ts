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
  if (isSettled(operation, facts)) return undefined;
  // Versions rather than states: the workflow may have seen a state that came and went between two looks from here.
  const versions = digest(facts.appDeployments.map(({ metadata }) => metadata.resourceVersion));
  const awaited = [requestsOf(operation), finalizers?.includes('orphan') ?? false, facts.expired, versions];
  return {
    workflow: workflowFor(operations, operation),
    awaited,
    outdatedWait: lossOfMarks(operation, identityMarks(operation)),
  };
}

function isSettled(operation: Operation, facts: Facts): boolean {
  if (needsAdoption(operation) || !isGuarded(operation, identityMarks(operation))) return false;
  const move = nextMove(operation, facts);
  if (move.to !== 'rest' || !isReported(operation, move.report)) return false;
  const overview = overviewOf(operation, childrenOf(operation, facts.appDeployments));
  return canonicalJson({ ...operation.status, ...overview }) === canonicalJson(operation.status);
}

export const operationPredicate: Predicate<Operation> = { due };
