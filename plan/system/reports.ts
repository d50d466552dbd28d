// What a System says about itself.
import type { Reason, Report } from '../../api/conditions.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import type { System, VersionState } from '../../api/system.js';
import { listSome } from '../problem.js';
import { isWithdrawn, wasCancelled } from './changes.js';
import type { Situation } from './situation.js';

export function working(system: System, message: string, reason: Reason = 'Deploying'): Report {
  return { phase: isDeleted(system) ? 'Removing' : 'Progressing', state: 'reconciling', reason, message };
}

export const SUSPENDED: Report = {
  phase: 'Suspended',
  state: 'idle',
  reason: 'Suspended',
  message: 'Nothing changes until windlass.dev/suspend is removed. Traffic goes on',
};

export function removed(reason: Reason, message: string): Report {
  return { phase: 'Removing', state: 'idle', reason, message };
}

export function describeVersions({ records }: Situation, ...states: VersionState[]): string | undefined {
  const names = records.filter(({ state }) => states.includes(state)).map(({ version }) => version);
  return names.length > 0 ? `${names.length > 1 ? 'versions' : 'version'} ${listSome(names)}` : undefined;
}

export function describeUnavailable(components: { name: string }[]): string {
  return listSome([...new Set(components.map(({ name }) => name))]);
}

function serving({ status }: System): string {
  return status?.release ? `Version ${status.release} is released` : 'No version is released';
}

function stalled(system: System, reason: Reason, message: string): Report {
  const phase = isDeleted(system) ? 'Removing' : 'Failed';
  return { phase, state: 'stalled', reason, message: `${message}. ${serving(system)}` };
}

function cancelledReport(system: System): Report | undefined {
  return wasCancelled(system) ? stalled(system, 'Cancelled', system.status?.failure?.message ?? '') : undefined;
}

/** Set while nothing at all is done for it. A cancelled System that has begun to serve is still kept in order. */
export function haltedReport(system: System): Report | undefined {
  if (isSuspended(system)) return SUSPENDED;
  return isDeleted(system) || !system.status?.tokenDigests ? cancelledReport(system) : undefined;
}

/** Why the release that is asked for has not happened. */
function releaseReport(situation: Situation): Report | undefined {
  const { system, asked: release } = situation;
  if (release === undefined || release === system.status?.release) return undefined;
  const record = situation.named(release);
  const version = situation.versionOf(record);
  const refuse = (why: string): Report => stalled(system, 'ReleaseRefused', `spec.release: version ${release} ${why}`);
  if (version && isWithdrawn(version)) return refuse(isDeleted(version) ? 'is being deleted' : 'is deprecated');
  if (record?.failure) return refuse(`has failed: ${record.failure.message}`);
  const what = version ? 'is not Ready' : 'has no SystemDeployment';
  return working(system, `spec.release: version ${release} ${what} yet. ${serving(system)}`, 'WaitingForVersion');
}

/** What it says while no step is due and no version is on its way in or out. */
export function restingReport(situation: Situation, hostConflict: string | undefined): Report {
  const { system, released } = situation;
  const obstacle =
    cancelledReport(system) ??
    (hostConflict ? stalled(system, 'HostConflict', hostConflict) : releaseReport(situation));
  if (obstacle) return obstacle;
  const version = situation.versionOf(released);
  if (released && !version) {
    const remedy = 'Its pods are kept. Create it again as it was, or release another';
    return stalled(system, 'ReleaseLost', `The released version's SystemDeployment was deleted by force. ${remedy}`);
  }
  const down = version ? situation.unavailable(version, 1) : [];
  if (down.length > 0) {
    const message = `${serving(system)}, and has no available pod of ${describeUnavailable(down)}`;
    return { phase: 'Degraded', state: 'idle', reason: 'ComponentsUnavailable', message };
  }
  const [ready, failed] = [describeVersions(situation, 'Ready'), describeVersions(situation, 'Failed')];
  const parts = [serving(system), ready && `Ready: ${ready}`, failed && `Failed: ${failed}`];
  return { phase: 'Ready', state: 'ready', reason: 'SystemReady', message: parts.filter(Boolean).join('. ') };
}
