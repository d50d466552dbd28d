// Works out what an App needs next, and keeps its status. A workflow and `--direct` both drive an App through this.
import { type App, APP_ANNOTATION, type AppEntry, type AppRevision, apps } from '../../api/app.js';
import { accountName } from '../../api/app-names.js';
import type { Report } from '../../api/conditions.js';
import { hasInheritedFinalizer } from '../../api/finalizers.js';
import { type KubeObject, namespaces, roleBindings, serviceAccounts } from '../../api/objects.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { UNOBSERVED } from '../../api/schema.js';
import { type StepName, STEPS } from '../../api/steps/app.js';
import { isUndo } from '../../api/steps/step.js';
import { listConsumers } from '../../apps/links.js';
import { unreadyWorkloads } from '../../plan/app/health.js';
import { addressOf, isSameApp, linksTo } from '../../plan/app/links.js';
import { type RelatedState, hasFailed, type Move, nextMove } from '../../plan/app/next-move.js';
import { watchedEntries } from '../../plan/app/objects.js';
import * as reports from '../../plan/app/reports.js';
import { DIRECT_RUN, documentOf, inputOf, isDirect, isSignalled, isUnmanaged } from '../../plan/app/spec.js';
import { drift, entryKey } from '../../plan/inventory.js';
import { isRestored, provisionMarks } from '../../plan/restore.js';
import { beginUndo, remainingBackoffMs, resume } from '../../plan/work.js';
import type { Kube } from '../../platform/kube/client.js';
import { removeMarked } from '../children.js';
import { recordSpec, saveRevision } from '../revisions.js';
import { type AppOwner, noteAnswers, removeAnswers } from './revisions.js';

/** `ignore` means that the App is for the watcher and this is `--direct`, or the other way round. */
export type Decision = Exclude<Move, { to: 'giveUp' }> | { to: 'ignore'; message: string };

/** An App that the original controller left Running stays as it is. One that it had begun is never compensated. */
export async function adopt(owner: AppOwner): Promise<void> {
  const { object: app, status } = owner;
  if (status.inherited || isUnmanaged(app)) return;
  const held = hasInheritedFinalizer(apps, app);
  const isOriginal = !status.workflow && (held || status.phase !== undefined);
  if (!isOriginal && !isRestored(app)) return;
  status.inherited = true;
  if (isOriginal && status.phase === 'Running') status.appliedInput = inputOf(app);
  if (isOriginal && (isDeleted(app) || status.phase === 'Running')) {
    const revision: AppRevision = { app: documentOf(app), packages: [] };
    status.revision = status.lastGoodRevision = await saveRevision(owner, revision);
  }
  await owner.save();
}

/** Writes only to the App itself. The caller saves the draft status. */
export async function decide(owner: AppOwner): Promise<Decision> {
  const { object: app, status } = owner;
  if (isDirect(app) && status.workflow && !isUnmanaged(app)) {
    await owner.guard({ ...provisionMarks(app), [APP_ANNOTATION.direct]: 'true' });
  }
  if (isDirect(app) !== (owner.run.runId === DIRECT_RUN) && !isAbandoned(app)) {
    const message = `Whether the watcher or --direct attends to it is for ${APP_ANNOTATION.direct} to say`;
    return { to: 'ignore', message };
  }
  if (isDeleted(app) && (await isNamespaceGoing(owner))) return { to: 'release' };
  if (!isUnmanaged(app)) await owner.guard(provisionMarks(app));
  if (isSignalled(app) && !isDeleted(app) && !isUnmanaged(app)) await acceptSignal(owner);
  noteAnswers(owner);
  if (!isUnmanaged(app)) await recordSpec(owner);

  const next = nextMove(app, await readRelated(owner.kube, app));
  if (next.to === 'giveUp') {
    beginUndo(app, next.undo);
    return decide(owner);
  }
  if (next.to === 'rest' && !isSuspended(app)) {
    delete status.work;
    if (!hasFailed(app)) delete status.failure;
  }
  return next;
}

export async function readRelated(kube: Kube, app: App): Promise<RelatedState> {
  const { revision, work, links = [] } = app.status ?? {};
  const watched = work ? [] : watchedEntries(app);
  const [consumers, targets, kept] = await Promise.all([
    revision ? listConsumers(kube, app) : [],
    Promise.all(links.map((link) => kube.get(apps, link))),
    Promise.all(watched.map((entry) => kube.get(apps.keeps.find(({ kind }) => kind === entry.kind) ?? apps, entry))),
  ]);
  const live = (entry: Pick<AppEntry, 'kind' | 'name'>): KubeObject | undefined =>
    kept[watched.findIndex((one) => entryKey(one) === entryKey(entry))];
  return {
    incoming: linksTo(app, consumers),
    drifted: drift(watched, live),
    unready: unreadyWorkloads(app, live),
    find: (address) => [...targets, ...consumers].find((other) => other && isSameApp(addressOf(other), address)),
  };
}

/** Its account and its objects are going too, so no provisioner can run, and there is nothing left for one to remove. */
async function isNamespaceGoing({ kube, object }: AppOwner): Promise<boolean> {
  return Boolean((await kube.get(namespaces, { name: addressOf(object).namespace }))?.metadata.deletionTimestamp);
}

async function acceptSignal(owner: AppOwner): Promise<void> {
  const { status } = owner;
  delete status.appliedInput;
  if (!isUndo(status.work?.step)) delete status.failure;
  status.observedGeneration = UNOBSERVED;
  await owner.save();
  await owner.removeAnnotation(APP_ANNOTATION.updateSignal);
}

/** Makes the step the work under way, and reports that. An attempt may be made once `backoffMs` is 0. */
export async function begin(
  owner: AppOwner,
  { step, input }: { step: StepName; input?: string },
): Promise<{ report: Report; backoffMs: number }> {
  const { object: app, status } = owner;
  if (STEPS[step].cancellable) delete status.failure;
  resume(app, step, input);
  const backoffMs = remainingBackoffMs(app, Date.now());
  const report = backoffMs > 0 || status.work?.waitsFor ? reports.backingOff(app) : reports.working(app);
  await owner.report(report);
  return { report, backoffMs };
}

/** Removes the App's account, which ends its tokens, and its answers. */
export async function release(owner: AppOwner): Promise<Report> {
  const { object: app, status, ref } = owner;
  const isLeft = isAbandoned(app) || Boolean(status.revision);
  const report = isAbandoned(app)
    ? reports.removed('Abandoned', 'Let go without running its provisioners. What they applied stays')
    : reports.removed('TornDown', isLeft ? 'Let go without running its provisioners' : 'Removed');
  for (const resource of [roleBindings, serviceAccounts])
    await removeMarked(owner, resource, owner.beside(accountName(ref.name)));
  for (const name of isLeft ? [] : (status.answerSecrets ?? [])) await removeAnswers(owner, name);
  await owner.report(report);
  return report;
}
