// What an Operation writes into its AppDeployments.
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { canonicalJson, digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import { ownerMarks } from '../../api/names.js';
import { type Application, type Operation, operations } from '../../api/operation.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { isUndo } from '../../api/steps/step.js';
import { holdsOn, operationOf } from '../app-deployment/holds.js';
import { inheritedLabels } from '../jobs/manifest.js';
import { failureStands } from '../work.js';
import { provisionOf, teardownOf, withTeardownOf } from '../step-types/order.js';
import { layersOf, specFor } from './applications.js';
import { type Children, hasSpec, troubleOf } from './children.js';
import { refOf } from './identity.js';

/** What is left out stays as it is. */
export interface Write {
  name: string;
  present?: AppDeployment;
  /** What to call its AppDeployment, if there is none. */
  appDeployment?: string;
  spec?: AppDeployment['spec'];
  /** Whether it has to wait for the applications before it. */
  held?: boolean;
  annotations?: Record<string, string>;
}

export function isRemovalCancelled(operation: Operation): boolean {
  return operation.status?.failure?.step === operations.workflows.remove && failureStands(operation, () => true);
}

/** The AppDeployment as it is to be. Every write also brings its marks and holds up to date. */
export function written(operation: Operation, write: Write): AppDeployment {
  const { namespace, name, uid, labels } = operation.metadata;
  const { apiVersion, kind } = appDeployments;
  const blank = { apiVersion, kind, metadata: { namespace, name: write.appDeployment } };
  const child = write.present ?? (blank as AppDeployment);
  const marks = ownerMarks(refOf(operation));
  const holds = [
    (isSuspended(operation) || isRemovalCancelled(operation)) && 'suspended',
    (write.held ?? holdsOn(child).includes('order')) && 'order',
  ].filter(Boolean);
  const { [ANNOTATION.held]: earlier, [ANNOTATION.undo]: undo, ...annotations } = child.metadata.annotations ?? {};
  const others = (child.metadata.ownerReferences ?? []).filter((reference) => reference !== operationOf(child));
  const reference = { apiVersion: operations.apiVersion, kind: operations.kind, name, uid, controller: true };
  // One that was deleted under another owner must still be able to tell.
  const owns = !isDeleted(child);
  const metadata = {
    ...child.metadata,
    ...(owns && operationOf(child)?.uid !== uid && { ownerReferences: [reference, ...others] }),
    labels: { ...child.metadata.labels, ...(write.spec && inheritedLabels(labels)), ...marks.labels },
    annotations: {
      ...annotations,
      ...(undo && isUndo(operation.status?.work?.step) && { [ANNOTATION.undo]: undo }),
      ...write.annotations,
      ...marks.annotations,
      [ANNOTATION.application]: write.name,
      ...(owns && { [ANNOTATION.ownerUid]: uid }),
      ...(holds.length > 0 && { [ANNOTATION.held]: holds.join(',') }),
    },
  };
  return { ...child, metadata, spec: write.spec ?? child.spec };
}

export function changesAnything(operation: Operation, write: Write): boolean {
  return (
    Boolean(write.spec) || canonicalJson(written(operation, write).metadata) !== canonicalJson(write.present?.metadata)
  );
}

/** The writes that are due whatever else is going on. */
export function upkeep(operation: Operation, children: Children): Write[] {
  return [...children]
    .map(([name, present]) => (isDeleted(present) ? lastWrite(operation, name, present) : { name, present }))
    .map((write) => withDeletionPolicy(operation, write))
    .filter((write) => changesAnything(operation, write));
}

/** An edit of the policy takes effect at once, also while the Operation has failed, has expired or is being deleted. */
function withDeletionPolicy({ spec }: Operation, write: Write): Write {
  const [application, current] = [
    spec.applications.find(({ name }) => name === write.name),
    write.spec ?? write.present?.spec,
  ];
  if (!application || !current || application.deletionPolicy === current.deletionPolicy) return write;
  return { ...write, spec: { ...current, deletionPolicy: application.deletionPolicy } };
}

export function isUndone({ metadata }: AppDeployment): boolean {
  return ANNOTATION.undo in (metadata.annotations ?? {});
}

/**
 * Marks the AppDeployments that the failed change has touched, and those that depend on them, so that they wait for no
 * approval and go first in their groups.
 */
export function undoMarks(operation: Operation, children: Children, lastGood: Application[]): Write[] {
  const marks = new Map<string, Write>();
  for (const application of layersOf(lastGood).flat()) {
    const { name, dependencies } = application;
    const [present, provision] = [children.get(name), provisionOf(application)];
    const hasChanged =
      digest([present && provisionOf(present.spec), present?.spec.dependencies]) !== digest([provision, dependencies]);
    if (!present || hasChanged || isUndone(present) || dependencies?.some((needed) => marks.has(needed)))
      marks.set(name, { name, present, annotations: { [ANNOTATION.undo]: digest(provision) } });
  }
  return [...marks.values()].filter((write) => write.present && changesAnything(operation, write));
}

export function teardownDigests({ spec }: Operation): Record<string, string> {
  return Object.fromEntries(spec.applications.map((one) => [one.name, digest(teardownOf(one))]));
}

/**
 * One that is on its way out gets the spec's teardown if that goes with the provision that it ran. Otherwise, as after a
 * rollback, the spec's is for something that was never made, unless someone has edited it to mend this very removal.
 */
export function lastWrite(operation: Operation, name: string, present: AppDeployment): Write {
  const application = operation.spec.applications.find((one) => one.name === name);
  if (!application || hasSpec(present, specFor(operation, present.spec.opId ?? '', application)))
    return { name, present };
  const { retry, timeout } = application;
  const spec = { ...withTeardownOf(present.spec, application), retry, timeout };
  const { work, teardowns } = operation.status ?? {};
  const before = work && teardowns?.[name];
  const corrected =
    before !== undefined && before !== digest(teardownOf(application)) && troubleOf(present) !== undefined;
  const fits = canonicalJson(provisionOf(application)) === canonicalJson(provisionOf(present.spec)) || corrected;
  return { name, present, spec: fits && !hasSpec(present, spec) ? spec : undefined };
}
