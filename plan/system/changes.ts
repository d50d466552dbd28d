// The whole decision of what a System needs next. A step only changes status. Deployments, routes and Schedules follow.
import { digest } from '../../api/digest.js';
import type { Managed } from '../../api/kind.js';
import { ANNOTATION } from '../../api/labels.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import type { System, VersionRecord, VersionState } from '../../api/system.js';
import { SYSTEM_LIMITS, type SystemDeployment } from '../../api/system-deployment.js';
import { type StepName, STEPS } from '../../api/steps/system.js';
import { timestamp } from '../../api/text.js';
import { failureStands, timeLeftMs } from '../work.js';
import { digestOf } from './components.js';
import { isLive, isServed, type Situation, versionLabel } from './situation.js';

export interface Change {
  step: StepName;
  uid: string;
  version: string;
  /** Undefined forgets the version. */
  to: VersionState | undefined;
}

const RELEASES_KEPT = 10;

export function wasCancelled(system: System): boolean {
  return failureStands(system, () => true);
}

function retryAnnotation({ metadata }: Managed): string | undefined {
  return metadata.annotations?.[ANNOTATION.retry];
}

/** It outlasts the annotation, whose removal, as by `kubectl replace`, asks for nothing. */
export function lastRetry(object: Managed): string | undefined {
  return retryAnnotation(object) ?? object.status?.handledRetry;
}

/** Either object's retry annotation runs a failed version again. Only its own brings a retired one back. */
export function retryMark(
  system: System,
  version: SystemDeployment,
  state: VersionState,
  retryOf = lastRetry,
): string | undefined {
  const asked = [version, ...(state === 'Failed' ? [system] : [])].map(retryOf);
  return asked.some((value) => value !== undefined) ? digest(asked, 8) : undefined;
}

export function timeLeft({ spec }: System, record: VersionRecord, now: number): number {
  return timeLeftMs(record.since, record.state === 'Deploying' ? spec.timeout : spec.drainTimeout, now);
}

/** Why a version that has no record gets none. */
export function refusalOf(
  situation: Situation,
  version: SystemDeployment,
): 'DuplicateVersion' | 'TooManyVersions' | undefined {
  if (situation.named(version.spec.version)) return 'DuplicateVersion';
  return situation.records.length >= SYSTEM_LIMITS.versions ? 'TooManyVersions' : undefined;
}

/** A SystemDeployment that was restored, or made again after a forced deletion, takes its predecessor's record. */
export function rebind(situation: Situation): void {
  for (const record of situation.records.filter((one) => isLive(one) && !situation.versionOf(one))) {
    const heir = situation.versions.find(
      (one) => one.spec.version === record.version && digestOf(one) === record.digest,
    );
    if (heir) record.uid = heir.metadata.uid;
  }
}

/** The Ready versions that `keepVersions` has no room for. */
function surplus(situation: Situation): Set<SystemDeployment> {
  const { spec, status } = situation.system;
  if (spec.keepVersions === undefined) return new Set();
  const recent = [...new Set(status?.releases?.map(({ version }) => version))].slice(0, 2);
  const ready = situation.inState('Ready').filter((version) => !isWithdrawn(version));
  const older = ready.slice(0, -spec.keepVersions);
  return new Set(older.filter((version) => ![situation.asked, ...recent].includes(version.spec.version)));
}

export function isWithdrawn(version: SystemDeployment): boolean {
  return version.spec.deprecated || isDeleted(version);
}

type Transition = Pick<Change, 'step' | 'to'> | undefined;

/** For a version that is gone, or that nobody wants to run. */
function wayOut(record: VersionRecord, end: VersionState | undefined, hurried: boolean): Transition {
  if (isServed(record)) return { step: 'drain', to: 'Draining' };
  if ((record.state === 'Draining' && !hurried) || record.state === end) return undefined;
  return { step: 'prune', to: end };
}

function wayIn(situation: Situation, version: SystemDeployment, record: VersionRecord, now: number): Transition {
  const { system } = situation;
  // Stored marks may have been made from the annotations alone.
  const isRetried = [lastRetry, retryAnnotation].every(
    (retryOf) => record.retry !== retryMark(system, version, record.state, retryOf),
  );
  const deploy: Transition = { step: 'deploy', to: 'Deploying' };
  switch (record.state) {
    case 'Deploying':
      if (situation.unavailable(version).length === 0) return { step: 'publish', to: 'Publishing' };
      return wasCancelled(system) || (timeLeft(system, record, now) <= 0 && !situation.isQueued(version))
        ? { step: 'compensate', to: 'Failed' }
        : undefined;
    case 'Drained':
      return record.retiring ? { step: 'prune', to: 'Retired' } : deploy;
    case 'Deprecated':
      return deploy;
    case 'Retired':
      return isRetried || situation.asked === record.version ? deploy : undefined;
    case 'Failed':
      return isRetried ? deploy : undefined;
    default:
      return undefined;
  }
}

/** What is due for each version. Without `now`, no deadline has passed. */
export function changesOf(situation: Situation, now = -Infinity): Change[] {
  const { system, released } = situation;
  const tooOld = surplus(situation);
  const recorded = situation.records.flatMap((record): Change[] => {
    const version = situation.versionOf(record);
    let transition: Transition;
    if (record === released || (version && isSuspended(version) && !isDeleted(system))) transition = undefined;
    else if (!version || isDeleted(version) || isDeleted(system))
      transition = wayOut(record, undefined, version !== undefined && isAbandoned(version));
    else if (version.spec.deprecated) transition = wayOut(record, 'Deprecated', false);
    else if (tooOld.has(version)) transition = { step: 'drain', to: 'Draining' };
    else transition = wayIn(situation, version, record, now);
    return transition ? [{ ...transition, uid: record.uid, version: record.version }] : [];
  });
  return [...recorded, ...(isDeleted(system) ? [] : newcomers(situation))];
}

function newcomers(situation: Situation): Change[] {
  const known = new Set(situation.records.map(({ version }) => versionLabel(version)));
  return situation.versions.flatMap((one): Change[] => {
    const { version, deprecated } = one.spec;
    const hasRoom = known.size < SYSTEM_LIMITS.versions;
    if (known.has(versionLabel(version)) || !hasRoom || isDeleted(one) || isSuspended(one)) return [];
    known.add(versionLabel(version));
    return [{ step: 'deploy', uid: one.metadata.uid, version, to: deprecated ? 'Deprecated' : 'Deploying' }];
  });
}

/** The version that should have the default traffic now: the one asked for once it is Ready, and until then the old. */
export function releaseDue(situation: Situation): string | undefined {
  const { spec, status } = situation.system;
  if (spec.release === undefined || isDeleted(situation.system)) return undefined;
  if (wasCancelled(situation.system)) return status?.release;
  const record = situation.named(spec.release);
  const version = situation.versionOf(record);
  const isFit =
    version && record?.state === 'Ready' && !isWithdrawn(version) && situation.unavailable(version, 1).length === 0;
  return isFit ? record.version : status?.release;
}

export function nextStep(situation: Situation, now?: number): StepName | undefined {
  const due = new Set(changesOf(situation, now).map(({ step }) => step));
  if (releaseDue(situation) !== situation.system.status?.release) due.add('switch');
  return Object.values(STEPS).find(({ name }) => due.has(name))?.name;
}

/** Records one change in the draft status. */
export function recordChange(situation: Situation, change: Change, failure?: VersionRecord['failure']): void {
  const { system } = situation;
  const status = (system.status ??= {});
  const before = situation.records.find(({ uid }) => uid === change.uid);
  const version = situation.versionOf(change);
  const state = failure ? 'Failed' : change.to;
  if (!state) {
    status.versions = situation.records.filter((other) => other !== before);
    return;
  }
  const after: VersionRecord = { version: change.version, uid: change.uid, state, failure };
  if (isLive(after)) after.digest = before?.digest ?? (version && digestOf(version));
  if (state === 'Draining' && version && !isWithdrawn(version)) after.retiring = true;
  if (version && (state === 'Failed' || state === 'Retired')) after.retry = retryMark(system, version, state);
  status.versions = before
    ? situation.records.map((one) => (one === before ? after : one))
    : [...situation.records, after];
}

export function recordRelease(situation: Situation, now: number): void {
  const status = (situation.system.status ??= {});
  const version = releaseDue(situation);
  if (version === status.release) return;
  status.release = version;
  if (version === undefined) return;

  status.releases = [{ version, at: timestamp(now) }, ...(status.releases ?? [])].slice(0, RELEASES_KEPT);
}
