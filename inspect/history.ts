// An object's last revisions, and going back to one of them. It reads only the cluster, so it outlasts Temporal's retention.
import type { AppSpec } from '../api/app.js';
import { canonicalJson } from '../api/digest.js';
import { homeOf, type Managed } from '../api/kind.js';
import { controllerRevisions, secrets } from '../api/objects.js';
import { isDeleted } from '../api/requests.js';
import type { Change } from '../api/schema.js';
import type { Difference, HistoryEntry } from '../api/workflows.js';
import { applicationNameOf } from '../plan/app-deployment/names.js';
import { differences } from '../plan/differences.js';
import { hasHistory, type RecordedSpec, specFrom } from '../plan/history.js';
import { contentOf } from '../plan/revisions.js';
import { mapConcurrently } from '../platform/concurrency.js';
import { UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { isForbidden } from '../platform/kube/errors.js';
import { applierOf, handOverFields } from './managed-fields.js';
import { type Found, label } from './target.js';

export interface Rollback {
  to: number;
  spec: object;
  differences: Difference[];
  warnings: string[];
}

export async function readSpec(kube: Kube, object: Managed, revision: string | undefined): Promise<object | undefined> {
  if (!revision) return undefined;
  const stored = await kube.get(controllerRevisions, { namespace: homeOf(object), name: revision });
  const content = contentOf<RecordedSpec>({ kind: object.kind, name: object.metadata.name }, stored);
  return content && specFrom(content, object.spec as object);
}

async function readChanges(kube: Kube, target: Found): Promise<{ change: Change; spec?: object }[]> {
  const { object } = target;
  if (!hasHistory(object))
    throw new UserError(`${label(target)} keeps no history. AppDeployments, Operations, providers and Apps do.`);
  return mapConcurrently(object.status?.history ?? [], async (change) => ({
    change,
    spec: await readSpec(kube, object, change.revision),
  }));
}

function differs(spec: object | undefined, { object }: Found): boolean {
  return spec !== undefined && canonicalJson(spec) !== canonicalJson(object.spec);
}

/** Oldest first. */
export async function readHistory(kube: Kube, target: Found): Promise<HistoryEntry[]> {
  const all = await readChanges(kube, target);
  return all.map(({ change, spec }, index) => {
    const earlier = all[index - 1]?.spec;
    const changed = earlier && spec && differences(earlier, spec).map(({ path }) => path);
    return { ...change, changed, canRollBack: differs(spec, target) && !applicationNameOf(target.object) };
  });
}

/** Without `to`, the last revision that succeeded and whose spec is not the present one. It writes nothing. */
export async function planRollback(kube: Kube, target: Found, to?: number): Promise<Rollback> {
  const { object } = target;
  const operation = applicationNameOf(object)?.operation;
  if (operation)
    throw new UserError(`Its Operation would put the spec back. Roll back operation/${operation} instead.`);
  if (isDeleted(object)) throw new UserError(`${label(target)} is being deleted.`);
  const all = await readChanges(kube, target);
  const chosen = all.findLast(({ change, spec }) =>
    to === undefined ? change.outcome === 'Succeeded' && differs(spec, target) : change.number === to,
  );
  if (!chosen) {
    const lack = to === undefined ? 'no earlier revision that succeeded' : `no revision ${to}`;
    const numbers = all.map(({ change }) => change.number).join(', ');
    throw new UserError(
      `${label(target)} has ${lack}. ${numbers ? `Its history has ${numbers}` : 'Its history is empty'}.`,
    );
  }
  const { change, spec: recorded } = chosen;
  if (!recorded)
    throw new UserError(`The spec of revision ${change.number} is gone, with ControllerRevision ${change.revision}.`);
  const { spec, warning } = await withUsableAnswers(kube, object, recorded);
  const changes = differences(object.spec, spec);
  const warnings = [warning, gitOpsWarning(object), ...changes.map(dangerOf)].filter((text) => text !== undefined);
  return { to: change.number, spec, differences: changes, warnings };
}

/** What it brings back goes to whoever applies the object, so that their next apply can remove it again. */
export async function rollBack(kube: Kube, { kind, object }: Found, { spec }: Rollback): Promise<void> {
  const managers = { from: 'windlass-rollback', to: applierOf(object.metadata) };
  await kube.replaceSpec(kind, object.metadata, spec, managers.from);
  await handOverFields(kube, kind, object.metadata, managers);
}

/** An App's earlier passwords are deleted once they have been replaced. */
async function withUsableAnswers(
  kube: Kube,
  object: Managed,
  spec: object,
): Promise<{ spec: object; warning?: string }> {
  const [name, answersSecret] = [(spec as AppSpec).answersSecret, (object.spec as AppSpec).answersSecret];
  if (object.kind !== 'App' || !name || name === answersSecret) return { spec };
  const exists = await kube.exists(secrets, { namespace: homeOf(object), name }).catch((error: unknown) => {
    if (isForbidden(error)) return false;
    throw error;
  });
  if (exists) return { spec };
  return { spec: { ...spec, answersSecret }, warning: 'Its passwords and other secret answers stay as they are now.' };
}

function dangerOf({ path, before, after }: Difference): string | undefined {
  const isGuard =
    /(^|\]\.)(deletionPolicy|approval)$/.test(path) &&
    ['Protect', 'Retain', 'Updates', 'Always'].includes(before as string);
  if (isGuard) return `${path} will no longer be ${before as string}, beginning with this rollback.`;
  return /^applications\[[^\]]+\]$/.test(path) && after === undefined
    ? `${path} is not in that spec. Unless it had another name then, it is removed.`
    : undefined;
}

/** How each tool marks what it manages: by a label, an annotation or its name as a field manager. */
const GITOPS_MARKS = {
  'Argo CD': /^argocd\.argoproj\.io\/(tracking-id|instance)$|^argocd-(application-)?controller$/,
  Flux: /^(kustomize|helm)\.toolkit\.fluxcd\.io\/name$|^(kustomize|helm)-controller$/,
};

function gitOpsWarning({ metadata }: Managed): string | undefined {
  const { labels, annotations, managedFields = [] } = metadata;
  const marks = [...Object.keys({ ...labels, ...annotations }), ...managedFields.map(({ manager = '' }) => manager)];
  const tool = Object.entries(GITOPS_MARKS).find(([, pattern]) => marks.some((mark) => pattern.test(mark)))?.[0];
  return tool && `${tool} manages this object, and will put its spec back. Revert the change in Git as well.`;
}
