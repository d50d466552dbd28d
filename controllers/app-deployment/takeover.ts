import { jobs } from '../../api/objects.js';
import { isDeleted } from '../../api/requests.js';
import { dependenciesOf, inputDigest, inputsFrom } from '../../plan/app-deployment/dependencies.js';
import { revisionOf } from '../../plan/app-deployment/orders.js';
import { needsAdoption, originalPhase } from '../../plan/app-deployment/takeover.js';
import { provisionMarks } from '../../plan/restore.js';
import { newWork } from '../../plan/work.js';
import { FreshLookup } from '../../platform/kube/fresh-reads.js';
import { adoptJob } from '../jobs/adopt.js';
import { saveRevision } from '../revisions.js';
import { type AppOwner, claim } from './neighbours.js';

/** Takes on an object that was restored from a backup or left by the original operator, running nothing. */
export async function adopt(owner: AppOwner): Promise<void> {
  const { object: app, status } = owner;
  if (!needsAdoption(app)) return;
  const phase = originalPhase(app);
  const ownStatus = status.workflow !== undefined && status.jobCounts !== undefined;
  await owner.guard(provisionMarks(app));

  const dependencies = await new FreshLookup(owner).evaluate((lookup) => dependenciesOf(app, lookup));
  const input = inputDigest(app, dependencies);
  status.inherited = true;
  // A status that was restored with the object knows whether anything is owed. Without one, assume so.
  if (!ownStatus) status.owesTeardown = true;
  if (phase === 'Ready' || phase === 'Deploying') {
    status.revision = await saveRevision(owner, revisionOf(app, input, inputsFrom(dependencies)));
  }
  if (phase === 'Ready') {
    status.appliedInput = input;
    status.lastGoodRevision = status.revision;
  } else if (phase) {
    await adoptRunningJob(owner, input);
  }
  await claim(owner, dependencies);
  await owner.save();
}

/** The original's Jobs have shortened names that can collide, so they are known by their ownerReference. */
async function adoptRunningJob(owner: AppOwner, input: string): Promise<void> {
  const { kube, ref, object: app } = owner;
  const all = await kube.list(jobs, { namespace: ref.namespace });
  const owned = all.filter(({ metadata }) => metadata.ownerReferences?.some(({ uid }) => uid === ref.uid));
  for (const step of isDeleted(app) ? ['teardown', 'provision'] : ['provision']) {
    const job = owned.find(({ metadata }) => metadata.name.startsWith(`${step}-`));
    if (job) return adoptJob(owner, job, step, newWork(app, step, step === 'provision' ? input : undefined));
  }
}
