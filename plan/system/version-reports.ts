// What each SystemDeployment says about itself. It all follows from its System's status.
import { isReported, type Report } from '../../api/conditions.js';
import { canonicalJson } from '../../api/digest.js';
import { hasFinalizer } from '../../api/finalizers.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import type { System, VersionRecord } from '../../api/system.js';
import { SYSTEM_LIMITS, type SystemDeployment, type SystemDeploymentStatus } from '../../api/system-deployment.js';
import { isWithdrawn, refusalOf } from './changes.js';
import { urlOf } from './hosts.js';
import { lineages } from './lineage.js';
import { describeUnavailable, SUSPENDED } from './reports.js';
import { isLive, isServed, type Situation } from './situation.js';

export interface VersionView {
  version: SystemDeployment;
  report: Report;
  fields: SystemDeploymentStatus;
  /** It needs the finalizer, which keeps its spec for as long as its components run. */
  held: boolean;
}

export function viewWithoutSystem(version: SystemDeployment): VersionView {
  const message = `Waiting for System ${version.spec.system}`;
  const report: Report = { phase: 'Pending', state: 'reconciling', reason: 'WaitingForSystem', message };
  const fields = { deployed: undefined, reused: undefined, apps: undefined, comparedWith: undefined, url: undefined };
  return { version, report, fields, held: false };
}

/** While their System does nothing, those that have no status yet say why. */
export function viewsAtRest(versions: SystemDeployment[], { phase }: Report): VersionView[] {
  return versions
    .filter((version) => !version.status?.conditions && !hasFinalizer(version) && !isDeleted(version))
    .map(viewWithoutSystem)
    .map((view) => ({ ...view, report: { ...view.report, message: `${view.report.message}, which is ${phase}` } }));
}

/** Those that need the finalizer, whatever their System is doing. */
export function heldVersions({ status }: System, versions: SystemDeployment[]): SystemDeployment[] {
  const live = new Set(status?.versions?.filter(isLive).map(({ uid }) => uid));
  return versions.filter(({ metadata }) => live.has(metadata.uid));
}

/** `causes` says, by the version's name, why its components are not available. */
export function viewsOf(situation: Situation, causes = new Map<string, string>()): VersionView[] {
  return [...lineages(situation)].map(([version, lineage]) => {
    const record = situation.recordOf(version);
    if (!record && isDeleted(situation.system)) return viewWithoutSystem(version);
    const url = isServed(record) ? urlOf(situation.system, version.spec.version) : undefined;
    const report = record ? reportOf(situation, version, record, causes) : unrecorded(situation, version);
    return { version, report, fields: { ...lineage, url }, held: isLive(record) };
  });
}

export function isShown({ version, report, fields, held }: VersionView): boolean {
  if (isDeleted(version) && !(held && hasFinalizer(version))) return !hasFinalizer(version);
  const shown = Object.keys(fields).map((key) => version.status?.[key as keyof SystemDeploymentStatus]);
  const agrees = canonicalJson(shown) === canonicalJson(Object.values(fields));
  return agrees && held === hasFinalizer(version) && isReported(version, report);
}

function unrecorded(situation: Situation, version: SystemDeployment): Report {
  const reason = refusalOf(situation, version);
  if (!reason && isSuspended(version)) return SUSPENDED;
  if (!reason) return { phase: 'Pending', state: 'reconciling', reason: 'Deploying', message: 'About to be deployed' };
  const holder = situation.versionOf(situation.named(version.spec.version))?.metadata.name;
  const message =
    reason === 'DuplicateVersion'
      ? `spec.version: this System already has a version ${version.spec.version}${holder ? `, in ${holder}` : ''}`
      : `spec.system: a System can have at most ${SYSTEM_LIMITS.versions} versions. Delete old ones`;
  return { phase: 'Failed', state: 'stalled', reason, message };
}

function reportOf(
  situation: Situation,
  version: SystemDeployment,
  record: VersionRecord,
  causes: Map<string, string>,
): Report {
  const underWay = (phase: string, reason: Report['reason'], message: string): Report => ({
    phase,
    state: 'reconciling',
    reason,
    message,
  });
  if (isHeldBack(situation, version, record)) return SUSPENDED;
  switch (record.state) {
    case 'Deploying': {
      const cause = causes.get(record.version);
      const blocked = situation.isQueued(version) ? 'WaitingForCluster' : 'PodBlocked';
      return underWay('Deploying', cause ? blocked : 'Deploying', cause ?? 'Waiting for its components');
    }
    case 'Publishing':
      return underWay('Deploying', 'WaitingForGateways', 'Waiting for the gateways to take up its routes');
    case 'Ready':
      return readyReport(situation, version, record);
    case 'Draining':
    case 'Drained':
      return underWay('Draining', 'Draining', 'Waiting for its requests under way to end');
    case 'Deprecated':
      return { phase: 'Deprecated', state: 'idle', reason: 'Deprecated', message: 'It is deprecated, and answers 410' };
    case 'Retired': {
      const message = 'keepVersions has retired it, and it answers 410. Releasing it deploys it again';
      return { phase: 'Deprecated', state: 'idle', reason: 'Retired', message };
    }
    case 'Failed':
      return {
        phase: 'Failed',
        state: 'stalled',
        reason: record.failure?.reason ?? 'DeployFailed',
        message: record.failure?.message ?? '',
      };
  }
}

/** Whether it would be on its way in or out, but for its suspension. */
function isHeldBack({ system, released }: Situation, version: SystemDeployment, record: VersionRecord): boolean {
  if (!isSuspended(version) || isDeleted(system)) return false;
  const isLeaving = isWithdrawn(version) && record !== released && isLive(record);
  return isLeaving || record.state === 'Deploying';
}

function readyReport(situation: Situation, version: SystemDeployment, record: VersionRecord): Report {
  const down = situation.unavailable(version, 1);
  if (down.length > 0) {
    const message = `It has no available pod of ${describeUnavailable(down)}`;
    return { phase: 'Degraded', state: 'idle', reason: 'ComponentsUnavailable', message };
  }
  const ready = (reason: Report['reason'], message: string): Report => ({
    phase: 'Ready',
    state: 'ready',
    reason,
    message,
  });
  if (record !== situation.released) return ready('VersionReady', 'It is deployed, and not released');
  if (!isWithdrawn(version)) return ready('Released', 'It has the default traffic');
  const fate = isDeleted(version) ? 'deleted' : 'deprecated';
  return ready('ReleaseProtected', `It has the default traffic, and is ${fate} only once spec.release has moved`);
}
