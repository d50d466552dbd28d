import { type App, APP_ANNOTATION, apps } from '../../api/app.js';
import type { Report } from '../../api/conditions.js';
import { hasInheritedFinalizer } from '../../api/finalizers.js';
import { namespaces } from '../../api/objects.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { UNOBSERVED } from '../../api/schema.js';
import type { Progress } from '../../api/workflows.js';
import { addressOf } from '../../plan/app/links.js';
import { hasFailed, isHalfDone, nextMove, type Step, workflowOf } from '../../plan/app/next-move.js';
import * as reports from '../../plan/app/reports.js';
import { DIRECT_RUN, documentOf, inputOf, isDirect, isSignalled, isUnmanaged } from '../../plan/app/spec.js';
import { nothingUndone } from '../../plan/phrases.js';
import { isRestored, provisionMarks } from '../../plan/restore.js';
import { isUndo, remainingBackoffMs, resume } from '../../plan/work.js';
import type { Driver } from '../driver.js';
import { due, ended, type Moved, restWith, waiting } from '../progress.js';
import { saveRevision } from '../revisions.js';
import { removeAccount } from './account.js';
import { removeAnswers } from './answers.js';
import { lookAround } from './neighbours.js';
import { type AppOwner, type AppRevision, noteAnswers, tidyRevisions } from './revisions.js';

/** An App that the original controller left Running stays as it is. One that it had begun is never compensated. */
async function adopt(owner: AppOwner): Promise<void> {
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

async function move(owner: AppOwner): Moved {
  const { object: app, status } = owner;
  if (isDirect(app) && status.workflow && !isUnmanaged(app)) {
    await owner.guard({ ...provisionMarks(app), [APP_ANNOTATION.direct]: 'true' });
  }
  if (isDirect(app) !== (owner.run.runId === DIRECT_RUN) && !isAbandoned(app)) {
    return ended('Ignored', `Whether the watcher or --direct attends to it is for ${APP_ANNOTATION.direct} to say`);
  }
  if (isDeleted(app) && (await isNamespaceGoing(owner))) return due(owner, 'release');
  if (!isUnmanaged(app)) await owner.guard(provisionMarks(app));
  if (isSignalled(app) && !isDeleted(app) && !isUnmanaged(app)) await acceptSignal(owner);
  noteAnswers(owner);

  const next = nextMove(app, await lookAround(owner.kube, app));
  if (next.to === 'release') return due(owner, 'release');
  if (next.to === 'run') return begin(owner, next.step, next.input);
  if (next.to === 'giveUp') return void giveUp(owner);
  if (!isSuspended(app)) {
    delete status.work;
    if (!hasFailed(app)) delete status.failure;
  }
  await tidyRevisions(owner);
  return restWith(owner, next.report);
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

async function begin(owner: AppOwner, step: Step, input?: string): Promise<Progress> {
  const { object: app, status } = owner;
  if (workflowOf(app) !== owner.run.type) {
    await owner.save();
    return ended('HandedOver', `${workflowOf(app)} takes over`);
  }
  if (step === 'create' || step === 'update' || step === 'remove') delete status.failure;
  resume(app, step, input);
  const backoffMs = remainingBackoffMs(app, Date.now());
  if (backoffMs > 0) return waiting(owner, reports.backingOff(app), backoffMs);
  await owner.report(status.work?.waitsFor ? reports.backingOff(app) : reports.working(app));
  return due(owner, step);
}

function giveUp({ object: app, status }: AppOwner): void {
  delete status.work;
  if (!status.failure || !isHalfDone(app)) return;
  const why = app.spec.onFailure === 'Keep' ? 'onFailure is Keep' : 'this App was restored or taken over';
  status.failure.undo = nothingUndone(why);
}

async function release(owner: AppOwner): Promise<Report> {
  const { kube, object: app, status, ref } = owner;
  const isLeft = isAbandoned(app) || Boolean(status.revision);
  const report = isAbandoned(app)
    ? reports.removed('Abandoned', 'Let go without running its provisioners. What they applied stays')
    : reports.removed('TornDown', isLeft ? 'Let go without running its provisioners' : 'Removed');
  await removeAccount(kube, addressOf(app));
  for (const name of isLeft ? [] : (status.answerSecrets ?? [])) await removeAnswers(kube, ref, name);
  await owner.report(report);
  return report;
}

export const appDriver: Driver<App> = {
  adopt,
  move,
  release,
  working: reports.working,
  async isCancellable({ kube, object }) {
    const next = nextMove(object, await lookAround(kube, object));
    return next.to === 'run' && ['create', 'update', 'remove'].includes(next.step);
  },
};
