// Takes one step, in the draft status. Its effects follow from that once it is saved.
import { contentName } from '../../api/names.js';
import { deployments } from '../../api/objects.js';
import type { KeptLog } from '../../api/schema.js';
import type { StepName } from '../../api/steps/system.js';
import type { VersionRecord } from '../../api/system.js';
import { SYSTEM_LIMITS, type SystemDeployment } from '../../api/system-deployment.js';
import { excerpt } from '../../api/text.js';
import { problemOf } from '../../plan/problem.js';
import { changesOf, recordChange, recordRelease, wasCancelled } from '../../plan/system/changes.js';
import { distill, fieldOf } from '../../plan/system/components.js';
import { cronsOf } from '../../plan/system/cron.js';
import { writeSummary } from '../../plan/system/summary.js';
import { faultOf } from '../../plan/system/validate.js';
import { deploymentFor, inTermsOfComponent } from '../../plan/system/workloads.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import { refusalOf } from '../jobs/preflight.js';
import { scheduleSpecOf } from './calendar.js';
import { keepComponents, whyNotAvailable } from './components.js';
import { type Survey, surveyOf, type SystemOwner } from './survey.js';
import { versionOwner } from './versions.js';

/** Every failed version's message is in the System's status. */
const MESSAGE_LENGTH = 600;

type Failure = VersionRecord['failure'];

function failure(reason: NonNullable<Failure>['reason'], message: string, logs: KeptLog[] = []): Failure {
  return { reason, message: excerpt(message, MESSAGE_LENGTH), logs: logs.length > 0 ? logs : undefined };
}

export async function beginStep(owner: SystemOwner, step: StepName): Promise<void> {
  const survey = await surveyOf(owner);
  const { situation } = survey;
  if (step === 'switch') recordRelease(situation, Date.now());
  for (const change of changesOf(situation, Date.now()).filter((one) => one.step === step)) {
    const version = situation.versionOf(change);
    let failed: Failure;
    if (version && change.to === 'Deploying') failed = await admit(survey, version);
    if (version && change.to === 'Failed') failed = await giveUp(survey, version);
    recordChange(situation, change, failed);
  }
  writeSummary(situation);
}

/** Nothing of a version is applied unless all of it can be. */
async function admit(survey: Survey, version: SystemDeployment): Promise<Failure> {
  const { owner } = survey;
  // A new version is a new request, which an earlier cancellation does not cover.
  delete owner.status.failure;
  const fault = faultOf(version) ?? (await cronFault(version)) ?? (await podFault(survey, version));
  if (fault) return failure('InvalidSpec', fault);
  await versionOwner(owner, version).guard();
  return undefined;
}

function cronFault(version: SystemDeployment): Promise<string | undefined> {
  return problemOf(mapConcurrently(cronsOf(version), scheduleSpecOf));
}

async function podFault({ owner, situation }: Survey, version: SystemDeployment): Promise<string | undefined> {
  const running = distill(situation.live);
  const added = [...distill([version]).values()].filter(({ deployment }) => !running.has(deployment));
  if (running.size + added.length > SYSTEM_LIMITS.running)
    return `spec.apps: a System can run at most ${SYSTEM_LIMITS.running} distinct components. Deprecate old versions, and retry`;
  const faults = await mapConcurrently(added, async (use) => {
    const { spec } = deploymentFor(owner.object, use).manifest;
    const manifest = { metadata: owner.beside(contentName(owner.ref, 'dry-run')), spec };
    const refusal = await refusalOf(owner, deployments, manifest, fieldOf(use));
    return refusal?.verdict === 'invalid' ? inTermsOfComponent(refusal.message, owner.object, use) : undefined;
  });
  return faults.find(Boolean);
}

async function giveUp(survey: Survey, version: SystemDeployment): Promise<Failure> {
  const { object } = survey.owner;
  const undo = 'What it alone added was removed';
  if (wasCancelled(object)) return failure('Cancelled', `The run was cancelled in Temporal. ${undo}`);
  const { why, logs } = await whyNotAvailable(survey, version, await keepComponents(survey), true);
  return failure('DeployFailed', `Not available after ${object.spec.timeout}. ${undo}. ${why}`, logs);
}
