import { findCondition, type Report } from '../../api/conditions.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import type { System } from '../../api/system.js';
import type { Progress } from '../../api/progress.js';
import { STEPS } from '../../api/steps/system.js';
import { listSome } from '../../plan/problem.js';
import { versionRows } from '../../plan/system/rows.js';
import { changesOf, nextStep, releaseDue, timeLeft, wasCancelled } from '../../plan/system/changes.js';
import * as reports from '../../plan/system/reports.js';
import { awaitsGateways, writeSummary } from '../../plan/system/summary.js';
import { heldVersions, viewsAtRest, viewsOf, viewWithoutSystem } from '../../plan/system/version-reports.js';
import { systemLabels } from '../../plan/system/workloads.js';
import { removeSet } from '../apply-set.js';
import { stopPods } from '../deployments.js';
import type { Driver } from '../driver.js';
import { due, restWith, waiting } from '../progress.js';
import { keepComponents, type Obstacles, removeStrays, whyNotAvailable } from './components.js';
import { hearFromGateways } from './gateways.js';
import { type Claim, claimHost } from './host.js';
import { keepSchedules, setSchedules } from './schedules.js';
import { gatewayUrls } from './settings.js';
import { beginStep } from './steps.js';
import { listVersions, type Survey, surveyOf, type SystemOwner } from './survey.js';
import { keepToken, removeToken, retireTokens } from './token.js';
import { showVersions, versionOwner } from './versions.js';

interface Wait {
  report: Report;
  /** Until its deadline, or Infinity. */
  ms: number;
}

async function move(owner: SystemOwner): Promise<Progress> {
  const { object, status } = owner;
  if (isAbandoned(object)) return due(owner, STEPS.release);
  await owner.guard();
  if (!wasCancelled(object)) delete status.failure;
  const rest = reports.haltedReport(object);
  if (rest) {
    const versions = await listVersions(owner.kube, owner.ref);
    for (const version of heldVersions(object, versions)) await versionOwner(owner, version).guard();
    await showVersions(owner, viewsAtRest(versions, rest));
    return restWith(owner, rest);
  }

  status.settings ??= gatewayUrls(owner.settings);
  const inTheWay = isDeleted(object) ? undefined : await keepToken(owner);
  if (inTheWay) return waiting(owner, reports.working(object, inTheWay, 'ObjectConflict'));
  const claim = await claimHost(owner);
  const survey = await surveyOf(owner);
  writeSummary(survey.situation);
  return dueNow(survey) ?? follow(survey, claim);
}

function dueNow({ owner, situation }: Survey): Promise<Progress> | undefined {
  const now = Date.now();
  const step = nextStep(situation, now);
  if (!step) return undefined;
  const changed = changesOf(situation, now).flatMap((change) => (change.step === step ? change.version : []));
  const versions = step === 'switch' ? releaseDue(situation) : listSome(changed);
  return due(owner, STEPS[step], { subject: versions ? `version ${versions}` : 'no version' });
}

/** Brings Deployments, gateways and Schedules into line with status, and says what that leaves to wait for. */
async function follow(survey: Survey, claim: Claim): Promise<Progress> {
  const { owner, situation } = survey;
  // The gateways must know a new token before the pods are replaced to use it.
  const { tokenDigests = [], routes } = owner.status;
  const unaware = tokenDigests.length > 1 && !routes?.confirmed && (await hearFromGateways(survey));
  if (unaware) return waiting(owner, reports.working(owner.object, unaware, 'WaitingForGateways'));
  const obstacles = await keepComponents(survey);
  // Only now, so that no version fails for time in which Windlass was down and had applied nothing.
  for (const version of situation.inState('Deploying')) {
    const record = situation.recordOf(version);
    if (record) record.since = situation.isQueued(version) ? undefined : (record.since ?? new Date().toISOString());
  }
  const hasOldTokens = await retireTokens(owner);
  writeSummary(situation);
  const lag = awaitsGateways(situation) ? await hearFromGateways(survey) : undefined;
  writeSummary(situation);
  const unscheduled = await keepSchedules(survey);
  const next = dueNow(survey);
  if (next) return next;

  const causes = new Map<string, string>();
  const wait = (message: string | false | undefined, reason: Report['reason'], ms = Infinity): Wait | undefined =>
    message ? { report: reports.working(owner.object, message, reason), ms } : undefined;
  const draining = reports.describeVersions(situation, 'Draining');
  const drainTimes = situation.records.map((record) =>
    record.state === 'Draining' && !lag ? timeLeft(owner.object, record, Date.now()) : Infinity,
  );
  const waits = [
    wait(lag, 'WaitingForGateways'),
    ...(await awaitComponents(survey, obstacles, causes)),
    wait(draining && `Waiting for the requests under way to ${draining}`, 'Draining', Math.min(...drainTimes)),
    wait([...obstacles.values()][0], 'WaitingForCluster'),
    wait(unscheduled, 'WaitingForCluster', scheduleRetryMs(owner.object)),
    wait(hasOldTokens && 'Replacing the pods that have an old token', 'WaitingForPods'),
    wait(claim.contested && 'Another System is claiming spec.host too', 'Deploying'),
  ].filter((one) => one !== undefined);
  // A version may say only what the gateways can already read.
  await owner.save();
  await showVersions(owner, viewsOf(situation, causes));
  const soonest = Math.min(...waits.map(({ ms }) => ms));
  if (waits[0]) return waiting(owner, waits[0].report, soonest < Infinity ? Math.max(soonest, 0) : undefined);
  return isDeleted(owner.object) ? finishRemoval(survey) : settle(survey, claim);
}

/** Temporal has no dry run to probe with, so a Schedule that it has refused is tried again ever less often. */
function scheduleRetryMs(system: System): number {
  const since = Date.parse(findCondition(system, 'Reconciling')?.lastTransitionTime ?? '') || Date.now();
  return Math.min(Math.max(Date.now() - since, 2000), 20 * 60_000);
}

async function awaitComponents(survey: Survey, obstacles: Obstacles, causes: Map<string, string>): Promise<Wait[]> {
  const { owner, situation } = survey;
  const waits: Wait[] = [];
  for (const version of situation.inState('Deploying').filter((one) => !isSuspended(one))) {
    const record = situation.recordOf(version);
    if (!record) continue;
    const { why: cause } = await whyNotAvailable(survey, version, obstacles);
    if (cause) causes.set(record.version, cause);
    const message = `Deploying version ${record.version}${cause ? `: ${cause}` : ''}`;
    waits.push({
      report: reports.working(
        owner.object,
        message,
        cause ? (record.since ? 'PodBlocked' : 'WaitingForCluster') : undefined,
      ),
      ms: timeLeft(owner.object, record, Date.now()),
    });
  }
  return waits;
}

async function settle(survey: Survey, { conflict }: Claim): Promise<Progress> {
  const { owner, situation } = survey;
  if (owner.status.latestVersion && !situation.hasLostVersion) await removeStrays(survey);
  const report = reports.restingReport(situation, conflict);
  return report.state === 'reconciling' ? waiting(owner, report) : restWith(owner, report);
}

async function finishRemoval(survey: Survey): Promise<Progress> {
  const { owner } = survey;
  await removeStrays(survey);
  if (await stopPods(owner, undefined, systemLabels(owner.object))) return due(owner, STEPS.release);
  return waiting(owner, reports.working(owner.object, 'Waiting for its pods to stop', 'WaitingForPods'));
}

async function release(owner: SystemOwner): Promise<Report> {
  await setSchedules(owner, new Map());
  await removeSet(owner);
  await removeToken(owner);
  const report = isAbandoned(owner.object)
    ? reports.removed('Abandoned', 'Let go without draining, as windlass.dev/abandon asks')
    : reports.removed('SystemRemoved', 'Its components are removed. Its SystemDeployments and its state stay');
  await owner.report(report);
  return report;
}

export const systemDriver: Driver<System> = {
  move,
  beginStep,
  rows: versionRows,
  release,
  working: reports.working,
  isCancellable: ({ object }) => Promise.resolve(findCondition(object, 'Reconciling') !== undefined),
  absent: async (around, ref) => showVersions(around, (await listVersions(around.kube, ref)).map(viewWithoutSystem)),
};
