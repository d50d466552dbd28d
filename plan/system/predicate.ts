import { findCondition, isObserved, isReported } from '../../api/conditions.js';
import { hasFinalizer } from '../../api/finalizers.js';
import { tokenSecretName } from '../../api/gateway.js';
import { type Deployment, deployments } from '../../api/objects.js';
import { isAbandoned, isDeleted, isSuspended } from '../../api/requests.js';
import { type System, systems } from '../../api/system.js';
import { type SystemDeployment, systemDeployments } from '../../api/system-deployment.js';
import type { ObjectRef } from '../../api/workflows.js';
import { type Due, requestsOf, type Predicate, type RelatedObjects, workflowFor } from '../due.js';
import { drift } from '../inventory.js';
import type { ObjectReader } from '../object-reader.js';
import { lossOfMarks } from '../restore.js';
import { replicaFailure } from '../rollout.js';
import { nextStep } from './changes.js';
import { areSchedulesKept } from './cron.js';
import { hostConflict, hostKeys, rivalKeys, wantedHost } from './hosts.js';
import { haltedReport, restingReport } from './reports.js';
import { Situation } from './situation.js';
import { heldVersions, isShown, viewsAtRest, viewsOf, viewWithoutSystem } from './version-reports.js';

const bySystem = ({ metadata, spec }: SystemDeployment): string[] => [`${metadata.namespace}/${spec.system}`];

function versionsOf(
  { namespace, name }: Pick<ObjectRef, 'namespace' | 'name'>,
  reader: ObjectReader,
): SystemDeployment[] {
  return reader.indexed({ resource: systemDeployments }, bySystem, `${namespace}/${name}`);
}

/** Other Systems are read only while a host is wanted and not granted. */
function conflictOf(system: System, reader: ObjectReader): string | undefined {
  const host = wantedHost(system);
  const keys = host === undefined ? [] : rivalKeys(host);
  return hostConflict(
    system,
    keys.flatMap((key) => reader.indexed({ resource: systems }, hostKeys, key)),
  );
}

function tokenOf({ metadata }: System): { namespace?: string; name: string } {
  return { namespace: metadata.namespace, name: tokenSecretName(metadata.name) };
}

function due(system: System, around: RelatedObjects<System>): Due | undefined {
  const workflow = workflowFor(systems, system);
  const rest = haltedReport(system);
  const versions = versionsOf(system.metadata, around.reader);
  const outdatedWait = [system, ...heldVersions(system, versions)].map((one) => lossOfMarks(one)).find(Boolean);
  if (rest && !isAbandoned(system)) {
    const untold = viewsAtRest(versions, rest).map(({ version }) => version.metadata.uid);
    return isReported(system, rest) && untold.length === 0 && !outdatedWait
      ? undefined
      : { workflow, awaited: [requestsOf(system), untold], outdatedWait };
  }

  const { inventory, settings } = system.status ?? {};
  const { apiVersion, kind } = deployments;
  const kept = (name: string): Deployment | undefined =>
    around.kept({ apiVersion, kind, namespace: system.metadata.namespace, name });
  const situation = new Situation(system, versions, kept);
  const conflict = conflictOf(system, around.reader);
  const drifted = isDeleted(system) || situation.hasLostVersion ? [] : drift(inventory, (entry) => around.kept(entry));
  const lostToken = around.secretExists(tokenOf(system)) === false;
  if (drifted.length === 0 && !lostToken && !around.hasLostSchedule && isSettled(situation, conflict)) return undefined;

  // A Deployment that is being applied for the first time has no fingerprint yet, and its arrival is no news.
  const news = inventory?.some(({ fingerprint }) => !fingerprint) ? [] : drifted;
  const asked = situation.versions.map(requestsOf);
  const available = situation.live.flatMap((version) => {
    const isNew = situation.recordOf(version)?.state === 'Deploying';
    const short = situation.unavailable(version, isNew ? Infinity : 1);
    // That a new version still waits is no news, so it is left out until it does not.
    return isNew ? (short.length === 0 ? [version.spec.version] : []) : short.map(({ deployment }) => deployment);
  });
  const refused = inventory?.flatMap(({ name }) => replicaFailure(kept(name)) ?? []) ?? [];
  return {
    workflow,
    awaited: [
      requestsOf(system),
      settings,
      asked,
      available,
      refused,
      news,
      conflict,
      lostToken,
      around.hasLostSchedule,
    ],
    outdatedWait,
  };
}

function isSettled(situation: Situation, conflict: string | undefined): boolean {
  const { system } = situation;
  if (isDeleted(system) || !hasFinalizer(system)) return false;
  if (!isObserved(system) || findCondition(system, 'Reconciling') || nextStep(situation)) return false;
  const isUnderWay = situation.inState('Deploying', 'Publishing', 'Draining').some((version) => !isSuspended(version));
  if (isUnderWay || !system.status?.routes?.confirmed || !areSchedulesKept(situation)) return false;
  const hasSurplus = (system.status.inventory?.length ?? 0) > (system.status.components?.length ?? 0);
  if (hasSurplus || (wantedHost(system) !== undefined && conflict === undefined)) return false;
  return isReported(system, restingReport(situation, conflict)) && viewsOf(situation).every(isShown);
}

function dueWhenAbsent(ref: ObjectRef, reader: ObjectReader): Due | undefined {
  const stale = versionsOf(ref, reader).filter((version) => !isShown(viewWithoutSystem(version)));
  return stale.length > 0 ? { workflow: systems.workflows.apply, awaited: stale.map(requestsOf) } : undefined;
}

export const systemPredicate: Predicate<System> = {
  due,
  dueWhenAbsent,
  secrets: (system) => (system.status?.tokenDigests && !isDeleted(system) ? [tokenOf(system)] : []),
};
