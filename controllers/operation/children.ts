// Reads and writes an Operation's AppDeployments. Every write names the version that it was decided on.
import { type AppDeployment, appDeployments, VERSION_COLUMN } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { ownerSelector } from '../../api/names.js';
import { type Application, type Operation, operations } from '../../api/operation.js';
import { isRestored } from '../../plan/restore.js';
import { acceptance, type Children, hasSpec } from '../../plan/operation/children.js';
import { marksToRestore, mayHaveLostMarks } from '../../plan/operation/marks.js';
import { type Write, written } from '../../plan/operation/writes.js';
import { listThroughCopy } from '../../platform/kube/copies.js';
import { ifFound } from '../../platform/kube/errors.js';
import type { Owner } from '../owner.js';
import { loadRevision } from '../revisions.js';

export type OperationOwner = Owner<Operation>;

/** Those with its labels, and those that only its status names. Never out of date: one that was missed would never be torn down. */
export async function listMarked({ kube, ref, status }: OperationOwner): Promise<AppDeployment[]> {
  const { namespace } = ref;
  const selection = { namespace, labelSelector: ownerSelector(ref), versionColumn: VERSION_COLUMN };
  const marked = await listThroughCopy(kube, appDeployments, selection);
  const missing = (status.applications ?? [])
    .flatMap(({ appDeployment }) => appDeployment ?? [])
    .filter((name) => !marked.some(({ metadata }) => metadata.name === name));
  const unmarked = await Promise.all(missing.map((name) => kube.get(appDeployments, { namespace, name })));
  return [...marked, ...unmarked.filter((app) => app !== undefined)];
}

/** Called with the AppDeployment's own look, which must not act before it has its holds back. */
export async function rejoinOperation({ records: kube, object: app }: Owner<AppDeployment>): Promise<void> {
  if (!mayHaveLostMarks(app)) return;
  for (const operation of await kube.list(operations, { namespace: app.metadata.namespace })) {
    const [write] = marksToRestore(operation, [app]);
    if (write) app.metadata = (await kube.replace(appDeployments, written(operation, write))).metadata;
  }
}

export async function loadLastGood(owner: OperationOwner): Promise<Application[] | undefined> {
  return (await loadRevision<{ applications: Application[] }>(owner, owner.status.lastGoodRevision))?.applications;
}

export async function writeChild(owner: OperationOwner, write: Write): Promise<void> {
  const { kube, object } = owner;
  const { name, present, spec } = write;
  const stored = present
    ? await ifFound(kube.replace(appDeployments, written(object, write)))
    : await kube.create(
        appDeployments,
        written(object, { ...write, annotations: { ...write.annotations, ...(await marksOfPast(owner, write)) } }),
      );
  if (stored && spec && !hasSpec(stored, spec)) {
    await writeChild(owner, { name, present: stored, annotations: acceptance(stored, spec) });
  }
}

/** What an earlier AppDeployment provisioned may still exist, so its successor is marked as a restored one is. */
async function marksOfPast(owner: OperationOwner, { name }: Write): Promise<Record<string, string>> {
  const { object, status } = owner;
  const existed = status.appliedInput
    ? ((await loadLastGood(owner))?.some((application) => application.name === name) ?? true)
    : isRestored(object);
  return existed ? { [ANNOTATION.provisionedBy]: object.metadata.uid } : {};
}

export function retryChildren(owner: OperationOwner, children: Children, value: string): Promise<void> {
  return annotateAll(owner, [...children.values()], { [ANNOTATION.retry]: value });
}

export async function annotateAll(
  { kube }: OperationOwner,
  children: AppDeployment[],
  annotations: Record<string, string>,
): Promise<void> {
  for (const { metadata } of children)
    await ifFound(kube.merge(appDeployments, metadata, { metadata: { annotations } }));
}
