// The steps that take a provider down: its pods stop first, and lose their rights after.
import type { Report } from '../../api/conditions.js';
import { accountUser } from '../../api/names.js';
import { deployments, type KubeObject } from '../../api/objects.js';
import { providerLabels, providerNames } from '../../api/provider-names.js';
import { isAbandoned } from '../../api/requests.js';
import type { Progress } from '../../api/progress.js';
import { STEPS } from '../../api/steps/provider.js';
import { endAttempt, finishUndo } from '../../plan/work.js';
import { listSome, NAMED_AT_MOST } from '../../plan/problem.js';
import { isMisplaced } from '../../plan/provider/next-move.js';
import { misplaced, removed, working } from '../../plan/provider/reports.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { ifFound, isForbidden } from '../../platform/kube/errors.js';
import { keyOf } from '../../platform/kube/reflector.js';
import { removeSet } from '../apply-set.js';
import { removeChildren } from '../children.js';
import { awaitsPod, stopPods } from '../deployments.js';
import { due, type Moved, waiting } from '../progress.js';
import { keepUp, type ProviderOwner, readDeployment } from './upkeep.js';

/** Undefined once the pods have stopped. */
async function awaitPods(owner: ProviderOwner): Promise<Progress | undefined> {
  const stopped = await stopPods(owner, await readDeployment(owner), providerLabels(owner.ref, 'controller'));
  return stopped ? undefined : waiting(owner, working(owner.object, 'Waiting for its pods to stop'));
}

export async function stop(owner: ProviderOwner): Promise<Progress> {
  const { work } = owner.status;
  if (work?.step === 'stop') {
    const stopping = await awaitPods(owner);
    if (!stopping) endAttempt(owner.status, work, 'succeeded', 'Its pods have stopped');
    return stopping ?? due(owner, STEPS.release);
  }
  delete owner.status.work;
  const served = await describeServedObjects(owner);
  if (!served) return due(owner, STEPS.stop);
  if (!isMisplaced(owner.object)) await keepUp(owner, false);
  owner.waits.probe([owner.ref], served, () => describeServedObjects(owner));
  return waiting(owner, working(owner.object, served, 'WaitingForDependants'));
}

/** Undoes a first rollout that failed. */
export async function compensate(owner: ProviderOwner): Moved {
  const { status } = owner;
  if (!status.work?.since) return due(owner, STEPS.compensate);
  const stopping = await awaitPods(owner);
  if (stopping) return stopping;
  delete status.revision;
  finishUndo(status, 'Its Deployment was removed');
  return undefined;
}

/** A provider that runs elsewhere is left alone. Once it does not, it starts over in the provider namespace. */
export async function checkRelocation(owner: ProviderOwner): Moved {
  const deployment = await readDeployment(owner);
  if (deployment) owner.waits.watch('Ended', deployments, deployment.metadata);
  const runs = deployment !== undefined || (await awaitsPod(owner, providerLabels(owner.ref, 'controller')));
  return runs ? waiting(owner, misplaced(owner.object)) : due(owner, STEPS.relocate);
}

export async function relocate(owner: ProviderOwner): Promise<void> {
  const { status } = owner;
  await removeSet(owner);
  await removeChildren(owner);
  status.namespace = status.settings?.namespace;
  status.work = status.failure = status.serving = status.metrics = undefined;
  status.initInput = status.appliedInput = status.revision = status.lastGoodRevision = undefined;
}

export async function release(owner: ProviderOwner): Promise<Report> {
  const { object, status } = owner;
  await removeSet(owner);
  delete status.work;
  const report = isAbandoned(object)
    ? removed(object, 'Abandoned', 'Let go without waiting for its pods or its objects, as windlass.dev/abandon asks')
    : removed(object, 'Uninstalled', 'Uninstalled');
  await owner.report(report);
  return report;
}

/** Objects of a ServiceProvider's kinds need its pods to be finalized, so they have to go first. */
async function describeServedObjects(owner: ProviderOwner): Promise<string | undefined> {
  const { resources = [], revision } = owner.status;
  if (resources.length === 0 || !revision) return undefined;
  const running = (await readDeployment(owner))?.spec?.template.spec?.serviceAccountName;
  const account = accountUser(owner.beside(running ?? providerNames(owner.ref).runAccount));
  for (const { group, version, kind } of resources) {
    try {
      const names = await listSomeOf(owner, group ? `${group}/${version}` : version, kind, account);
      if (names.length > 0)
        return `Waiting for the ${kind} objects that it serves to be deleted first: ${listSome(names)}`;
    } catch (error) {
      if (!isForbidden(error)) throw error;
      return `Cannot tell whether ${kind} objects remain. Let ${account} list them, or annotate windlass.dev/abandon=true`;
    }
  }
  return undefined;
}

/** Empty also where this cluster does not serve the kind. Windlass asks as itself, and failing that as the provider. */
async function listSomeOf(
  { kube }: ProviderOwner,
  apiVersion: string,
  kind: string,
  account: string,
): Promise<string[]> {
  const served = await kube.discover(apiVersion, kind);
  if (!served) return [];
  const request = {
    method: 'GET',
    path: resourcePath(served, {}),
    query: { limit: NAMED_AT_MOST + 1 },
  } as const;
  const list = ({ transport }: Kube): Promise<{ items: KubeObject[] } | undefined> => ifFound(transport.json(request));
  const page = await list(kube).catch((error: unknown) => {
    if (!isForbidden(error)) throw error;
    return list(kube.as(account));
  });
  return (page?.items ?? []).map(({ metadata }) => keyOf(metadata));
}
