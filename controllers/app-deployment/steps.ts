// For each step that is made in attempts: the checks before it, and what it carries out.
import type { AppDeployment } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { secrets } from '../../api/objects.js';
import type { Progress, Ticket } from '../../api/progress.js';
import type { Plan } from '../../api/safe-changes.js';
import type { Work } from '../../api/schema.js';
import { type StepName, STEPS } from '../../api/steps/app-deployment.js';
import { isUndo, type Step } from '../../api/steps/step.js';
import { currentPlan } from '../../plan/app-deployment/approval.js';
import {
  type Dependency,
  dependenciesOf,
  inputDigest,
  inputsFrom,
  isRerunOf,
} from '../../plan/app-deployment/dependencies.js';
import {
  allOrders,
  planOrders,
  provisionOrder,
  type Revision,
  revisionOf,
  specIn,
  teardownInputs,
  teardownOrder,
} from '../../plan/app-deployment/orders.js';
import { namespaceTerminating, secretMissing, working } from '../../plan/app-deployment/reports.js';
import type { Queue } from '../../plan/app-deployment/slots.js';
import { causeOfUpdate } from '../../plan/app-deployment/reruns.js';
import { recordChange, seedHistory } from '../../plan/history.js';
import { provisionMarks } from '../../plan/restore.js';
import { NAMESPACE_TERMINATING, type Refusal } from '../../plan/jobs/refusal.js';
import { Problem, problemOf } from '../../plan/problem.js';
import { hasTeardown, type Order } from '../../plan/step-types/order.js';
import { noUndo } from '../../plan/undo.js';
import { beginUndo, resume } from '../../plan/work.js';
import { FreshLookup } from '../../platform/kube/fresh-reads.js';
import type { JobDriver } from '../driver.js';
import { awaitBackoff, awaitEarlierJobs, dryRun, manifestFor, tryOrders, waitForCluster } from '../jobs/preflight.js';
import { findMissingSecret } from '../jobs/secrets.js';
import { due, type Moved, waiting } from '../progress.js';
import { loadRevision, saveRevision } from '../revisions.js';
import type { Checked } from '../step-types/step-type.js';
import { type AppOwner, claim, keepClaims } from './neighbours.js';
import { readOutputsSecret } from '../outputs.js';
import { checkFailed, recordApproval, recordPlan, restartChecks } from './plans.js';
import { awaitSlot } from './slots.js';

/** What one move has read. */
export interface Pass {
  owner: AppOwner;
  driver: JobDriver<AppOwner['object']>;
  lookup: FreshLookup<AppDeployment>;
  /** The watcher's view of its concurrency group. */
  queue?: Queue;
  /** Set once nothing but a slot stands before its next Job. Otherwise it gives up its place. */
  wantsSlot?: boolean;
}

async function dueWithSlot(pass: Pass, step: Step, terms: Omit<Ticket, 'resourceVersion'>): Promise<Progress> {
  const { owner, queue } = pass;
  pass.wantsSlot = true;
  const undoes = isUndo(step.name) || ANNOTATION.undo in (owner.object.metadata.annotations ?? {});
  return (await awaitSlot(owner, undoes, queue)) ?? due(owner, step, terms);
}

function readDependencies(owner: AppOwner, lookup = new FreshLookup(owner)): Promise<Dependency[]> {
  return lookup.evaluate((known) => dependenciesOf(owner.object, known));
}

/** A plan is checked as its provision is, so that nobody is asked to approve what cannot run. */
export async function checkProvision(pass: Pass, step: 'plan' | 'provision'): Moved {
  const { owner, driver, lookup } = pass;
  const { object: app, status } = owner;
  const dependencies = await readDependencies(owner, lookup);
  const revision = revisionOf(app, inputDigest(app, dependencies), inputsFrom(dependencies));
  if (status.work?.step !== step || status.work.input !== revision.input) delete status.work;
  recordApproval(owner, revision.input);
  const backoff = await awaitBackoff(owner, driver);
  if (backoff) return backoff;

  const { refusal } = await checkSpec(owner, revision);
  if (refusal?.verdict === 'invalid') return stall(owner, refusal, revision.input);
  if (refusal) {
    await owner.guard();
    return waitForCluster(owner, driver, refusal);
  }
  await owner.guard(provisionMarks(app));
  if (!(await claim(owner, dependencies))) return undefined;
  return (await awaitEarlierJobs(owner, driver)) ?? dueWithSlot(pass, STEPS[step], { input: revision.input });
}

/** Resolves to the plan that awaits approval, or to undefined if the spec is refused. Without a plan Job, it makes one. */
export async function proposePlan({ owner, driver, lookup }: Pass): Promise<Plan | Progress | undefined> {
  const { object: app, status } = owner;
  const dependencies = await readDependencies(owner, lookup);
  const input = inputDigest(app, dependencies);
  if (currentPlan(app, input)) return status.plan;
  const { refusal, changes } = await checkSpec(owner, revisionOf(app, input, inputsFrom(dependencies)));
  if (refusal?.verdict === 'invalid') return stall(owner, refusal, input);
  delete status.failure;
  // Nobody is asked to approve manifests without seeing what they would change.
  if (refusal && app.spec.manifests) return waitForCluster(owner, driver, refusal);
  const summary = changes && (changes.join('; ') || 'no object would change');
  recordPlan(owner, { generation: app.metadata.generation, input, changes: true, summary });
  return status.plan;
}

export async function checkDrift(pass: Pass): Moved {
  const { owner, driver, lookup } = pass;
  const { object: app, status } = owner;
  resume(app, 'check', status.appliedInput);
  const backoff = await awaitBackoff(owner, driver);
  if (backoff) return backoff;
  const inputs = inputsFrom(await readDependencies(owner, lookup));
  const refusal = await dryRun(owner, () => planOrders(app, inputs));
  if (!refusal) return dueWithSlot(pass, STEPS.check, { input: status.appliedInput });
  if (status.work) checkFailed(owner, status.work, `The plan cannot start: ${refusal.message}`);
  return undefined;
}

async function checkSpec(owner: AppOwner, { inputs }: Revision): Promise<Checked> {
  const taken = owner.object.spec.secretOutputs?.length ? await problemOf(readOutputsSecret(owner)) : undefined;
  if (taken) return { refusal: { verdict: 'invalid', message: taken } };
  return tryOrders(owner, () => allOrders(owner.object, inputs));
}

function stall({ object, status }: AppOwner, { message }: Refusal, input?: string): undefined {
  delete status.work;
  status.failure = { step: 'provision', reason: 'InvalidSpec', message, input, generation: object.metadata.generation };
  return undefined;
}

/** After an edit that runs nothing: checks the teardown, keeps it with the last good provision, and renews claims. */
export async function recheck({ owner, lookup }: Pass): Moved {
  const { object: app, status } = owner;
  const dependencies = await readDependencies(owner, lookup);
  delete status.work;
  delete status.failure;
  if (!app.spec.drift || !status.drift) restartChecks(owner);
  if (status.checkedGeneration !== app.metadata.generation) {
    const lastGood = await loadRevision<Revision>(owner, status.lastGoodRevision);
    const revision = revisionOf(app, status.appliedInput ?? '', lastGood?.inputs ?? inputsFrom(dependencies));
    const refusal = await dryRun(owner, () => allOrders(app, revision.inputs).slice(1));
    if (refusal?.verdict === 'invalid') return stall(owner, refusal);
    if (refusal?.verdict === 'unknown') throw new Error(refusal.message);
    // The secret keys belong to the Job that ran. New ones take effect with the next provision.
    const secretOutputs = (lastGood ?? app.spec).secretOutputs;
    status.revision = await saveRevision(owner, { ...revision, secretOutputs });
    seedHistory(app);
    recordChange(app, { revision: status.revision });
    status.lastGoodRevision = status.revision;
    status.checkedGeneration = app.metadata.generation;
  }
  await claim(owner, dependencies);
  const names = dependencies.map(({ name }) => name);
  await keepClaims(owner, names, () => owner.save());
  return undefined;
}

export async function checkRollback(pass: Pass): Moved {
  const { owner, driver } = pass;
  const { object: app, status } = owner;
  const lastGood = await loadRevision<Revision>(owner, status.lastGoodRevision);
  const lost = lastGood ? await findLostSecret(owner, lastGood) : `the revision ${status.lastGoodRevision}`;
  if (!lastGood || lost) {
    delete status.work;
    if (status.failure)
      status.failure.undo = `It was not undone, because the last good provision needs ${lost}, which is gone`;
    return undefined;
  }
  if (isRerunOf(status.attemptedInput, lastGood.input))
    return void beginUndo(app, noUndo('the last good provision is the one that has failed'));
  resume(app, 'rollback', lastGood.input);
  const backoff = await awaitBackoff(owner, driver);
  if (backoff) return backoff;
  const refusal = await dryRun(owner, () => [provisionOrder(app, lastGood)]);
  return refusal ? holdUp(pass, refusal) : dueWithSlot(pass, STEPS.rollback, { revision: status.lastGoodRevision });
}

async function findLostSecret(owner: AppOwner, { inputs }: Revision): Promise<string | undefined> {
  for (const { secretOutputs } of Object.values(inputs)) {
    const secret = secretOutputs && (await owner.kube.get(secrets, owner.beside(secretOutputs.secretName)));
    const lost = secretOutputs?.keys.find((key) => secret?.data?.[key] === undefined);
    if (lost) return `the key ${lost} of the Secret ${secretOutputs?.secretName}`;
  }
  return undefined;
}

export async function checkTeardown(pass: Pass, step: 'compensate' | 'teardown'): Moved {
  const { owner, driver, lookup } = pass;
  const { object: app, status } = owner;
  resume(app, step);
  const waited = (await awaitBackoff(owner, driver)) ?? (await awaitEarlierJobs(owner, driver));
  if (waited) return waited;

  const { orderFor, lastValid } = await readTeardown(owner, lookup);
  const check = (past?: Revision): Promise<Refusal | undefined> => dryRun(owner, () => [orderFor(past)]);
  const refusal = await check();
  const start = async (past?: Revision, revision?: string): Promise<Progress> =>
    (await awaitSecrets(owner, orderFor(past))) ?? dueWithSlot(pass, STEPS[step], { revision });
  if (!refusal) return start();
  // An edit that breaks the teardown must not block deletion.
  if (refusal.verdict === 'invalid' && lastValid && !(await check(lastValid))) {
    owner.announce('InvalidSpec', `Using the last valid teardown, because of this: ${refusal.message}`);
    return start(lastValid, status.revision);
  }
  return holdUp(pass, refusal);
}

/** A Job without its Secret would only sit until its timeout, and then count as a failure. */
async function awaitSecrets(owner: AppOwner, order: Order): Promise<Progress | undefined> {
  if (order.type) return undefined;
  const { spec } = manifestFor(owner, order, 0, '');
  const missing = await findMissingSecret(owner, spec);
  if (!missing) return undefined;
  owner.waits.probe([owner.home, missing], missing, () => findMissingSecret(owner, spec));
  return waiting(owner, secretMissing(owner.object, missing));
}

async function readTeardown(
  owner: AppOwner,
  lookup?: FreshLookup<AppDeployment>,
): Promise<{ orderFor: (past?: Revision) => Order; lastValid?: Revision }> {
  const [dependencies, revision] = await Promise.all([
    readDependencies(owner, lookup),
    loadRevision<Revision>(owner, owner.status.revision),
  ]);
  const inputs = teardownInputs(dependencies, revision?.inputs);
  const orderFor = (past?: Revision): Order =>
    teardownOrder(owner.object, past ? specIn(past) : owner.object.spec, inputs);
  return { orderFor, lastValid: revision && hasTeardown(specIn(revision)) ? revision : undefined };
}

/** An undo or a teardown is never given up. */
function holdUp({ owner, driver }: Pass, refusal: Refusal): Promise<Progress> {
  // Nothing but abandoning can end this, and that wakes the workflow.
  if (refusal.message === NAMESPACE_TERMINATING) return waiting(owner, namespaceTerminating(owner.object));
  if (refusal.verdict !== 'invalid') return waitForCluster(owner, driver, refusal);
  // An invalid teardown can also be mended by changing a policy.
  owner.waits.refused(refusal.error);
  return waiting(owner, working(owner.object, `Cannot start: ${refusal.message}`, 'InvalidSpec'));
}

export async function beginJob(owner: AppOwner, step: StepName, ticket: Ticket): Promise<Order | undefined> {
  const { object: app, status } = owner;
  if (step === 'provision' || step === 'plan' || step === 'check') {
    const dependencies = await readDependencies(owner);
    const revision = revisionOf(app, inputDigest(app, dependencies), inputsFrom(dependencies));
    // The ticket's version covers only this object. New outputs would need the checks again.
    if (ticket.input !== undefined && ticket.input !== revision.input) return undefined;
    delete status.failure;
    resume(app, step, revision.input);
    if (step !== 'provision') return planOrders(app, revision.inputs)[0];
    status.revision = await saveRevision(owner, revision);
    seedHistory(app);
    const approver = currentPlan(app, revision.input)?.approvedBy;
    const cause = causeOfUpdate(app, revision.input);
    recordChange(app, { revision: status.revision, cause, approvedBy: approver ? [approver] : undefined });
    status.checkedGeneration = app.metadata.generation;
    status.attemptedInput = revision.input;
    return provisionOrder(app, revision);
  }
  if (step === 'rollback') {
    const lastGood = await loadRevision<Revision>(owner, ticket.revision);
    if (!lastGood) throw new Error(`the revision ${ticket.revision} is gone`);
    return provisionOrder(app, lastGood);
  }
  const { orderFor, lastValid } = await readTeardown(owner);
  return orderFor(ticket.revision ? lastValid : undefined);
}

export async function orderUnderWay(owner: AppOwner, { step, job }: Work): Promise<Order> {
  const { object: app, status } = owner;
  if (job?.role === 'teardown') {
    const { orderFor, lastValid } = await readTeardown(owner);
    // An edit may have removed the teardown since the attempt began.
    return orderFor(job.revision || !hasTeardown(app.spec) ? lastValid : undefined);
  }
  const name = step === 'rollback' ? status.lastGoodRevision : status.revision;
  const revision = await loadRevision<Revision>(owner, name);
  if (!revision) throw new Problem(`its revision ${name} has been deleted`);
  return provisionOrder(app, revision);
}
