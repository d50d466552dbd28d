// A step that is a set of Kubernetes objects. They are applied, awaited, kept in place and deleted as the step's account.
import type { Reason } from '../../api/conditions.js';
import { accountUser } from '../../api/names.js';
import { type Deployment, type KubeObject, namespaces, resource } from '../../api/objects.js';
import type { InventoryEntry, Work } from '../../api/schema.js';
import { type Outputs, parseOutputs } from '../../plan/app-deployment/outputs.js';
import { entryKey } from '../../plan/inventory.js';
import { Problem } from '../../plan/problem.js';
import { type Reading, readOutputs } from '../../plan/step-types/kept.js';
import { accountOf, type ManifestsOrder, outputSources, render } from '../../plan/step-types/manifests.js';
import { whyUnready } from '../../plan/step-types/readiness.js';
import { messageOf } from '../../platform/errors.js';
import { hasCode, isApiRefusal, isInvalid } from '../../platform/kube/errors.js';
import type { AppOwner } from '../app-deployment/neighbours.js';
import { applySet, type InventoryOwner, readKept } from '../apply-set.js';
import { type Unavailability, whyUnavailable } from '../deployments.js';
import { ifUnchanged, removeIfUnchanged } from '../preconditions.js';
import { checkManifests, holderOf, locate, type Served } from './manifests-check.js';
import type { Observed, StepType, Underway } from './step-type.js';

/** As much as a pod's containers can report together. */
const OUTPUT_BYTES = 12 * 1024;
const RUNS_ONCE = /^(batch\/v1 Job|v1 Pod)$/;
const WITH_PODS = /^(apps\/v1 (Deployment|StatefulSet|DaemonSet|ReplicaSet)|batch\/v1 Job)$/;

export const manifestsStep: StepType<ManifestsOrder> = {
  check: checkManifests,

  begin({ status }, order) {
    const outputs = order.role === 'teardown' ? undefined : outputSources(order, render(order));
    status.kept = { serviceAccountName: accountOf(order.manifests), outputs };
  },

  async follow(owner, underway) {
    const { attempt, work } = underway;
    if (attempt.stopped) {
      if (attempt.stopped.reason === 'TimedOut' && attempt.role !== 'teardown') await keepCrashLog(owner, work);
      return { is: 'failed', mayHaveRun: true };
    }
    try {
      return await (attempt.role === 'teardown' ? tearDown(owner) : provision(owner, underway));
    } catch (error) {
      if (isInvalid(error)) throw new Problem(messageOf(error));
      if (!isApiRefusal(error)) throw error;
      owner.waits.refused(error);
      return running(`the cluster refuses a request: ${error.message}`, 'WaitingForCluster');
    }
  },

  title: (_, { role }) => (role === 'teardown' ? 'Deleting the objects' : 'Applying the objects'),
};

function running(message: string, reason?: Reason): Observed {
  return { is: 'running', message, reason, isIdle: true };
}

function asAccount(owner: AppOwner): InventoryOwner {
  const { kube, ref, status, waits } = owner;
  return {
    kube: kube.as(accountUser({ namespace: ref.namespace, name: status.kept?.serviceAccountName ?? '' })),
    ref: holderOf(ref),
    status,
    waits,
    save: () => owner.save(),
    announce: (reason, text) => owner.announce(reason, text),
  };
}

/** Applies whatever differs from the order, and resolves to its objects as they then are. */
export async function applyObjects(owner: AppOwner, order: ManifestsOrder): Promise<(Served & { live: KubeObject })[]> {
  const served = await locate(owner, render(order));
  const before = owner.status.inventory ?? [];
  const entries = served.map(({ object: { metadata }, resource: { apiVersion, kind, plural } }): InventoryEntry => {
    const entry = { apiVersion, kind, plural, namespace: metadata.namespace, name: metadata.name };
    const known = before.find((one) => entryKey(one) === entryKey(entry));
    if (known && groupOf(known) !== groupOf(entry))
      throw new Problem(`${entryKey(entry)} was of ${known.apiVersion}, and needs another name in ${apiVersion}`);
    return { ...known, ...entry };
  });
  // Objects are deleted from the end of the inventory, so it has the order of the spec, and then what was dropped.
  const keys = new Set(entries.map(entryKey));
  owner.status.inventory = [...entries, ...before.filter((entry) => !keys.has(entryKey(entry)))];
  await owner.save();
  const applied = await applySet(
    asAccount(owner),
    served.map(({ resource: kind, object }) => ({ resource: kind, manifest: object })),
  );
  return served.flatMap((one, index) => (applied[index] ? [{ ...one, live: applied[index] }] : []));
}

function groupOf({ apiVersion }: InventoryEntry): string {
  return apiVersion.replace(/\/?[^/]+$/, '');
}

/** Once they are published, `seen` belongs in status, where it lets the watcher tell when they change. */
export function currentOutputs(
  { status }: AppOwner,
  objects: KubeObject[],
): Omit<Reading, 'values'> & { outputs: () => Outputs } {
  const { values, missing, seen } = readOutputs(status.kept?.outputs, objects);
  const outputs = (): Outputs => {
    const text = JSON.stringify(values);
    if (Buffer.byteLength(text) > OUTPUT_BYTES) throw new Problem(`its outputs have more than ${OUTPUT_BYTES} bytes`);
    return parseOutputs(text, 'its outputs');
  };
  return { missing, seen, outputs };
}

async function provision(owner: AppOwner, underway: Underway<ManifestsOrder>): Promise<Observed> {
  const { work } = underway;
  const objects = await applyObjects(owner, await underway.order());
  const unready = objects.flatMap(({ live, resource: kind }) => {
    const state = whyUnready(live, kind.hasStatus);
    return state
      ? [{ ...state, live, kind, said: `${entryKey({ kind: kind.kind, ...live.metadata })} ${state.why}` }]
      : [];
  });
  const worst = unready.find(({ hasFailed }) => hasFailed) ?? unready[0];
  if (worst) {
    const { why, logs } = await podTrouble(owner, worst.live, worst.hasFailed && work);
    const message = worst.said + (why && !worst.said.includes(why) ? `: ${why}` : '');
    work.logs = logs ?? work.logs;
    // These never try again by themselves, so the next attempt needs a new one.
    if (worst.hasFailed && RUNS_ONCE.test(`${worst.live.apiVersion} ${worst.live.kind}`))
      await removeIfUnchanged(asAccount(owner).kube, worst.kind, worst.live);
    return worst.hasFailed
      ? { is: 'failed', cause: message, mayHaveRun: true }
      : running(message, why ? 'PodBlocked' : undefined);
  }
  const { missing, seen, outputs } = currentOutputs(
    owner,
    objects.map(({ live }) => live),
  );
  if (missing) return running(missing);
  if (owner.status.kept) owner.status.kept.seen = seen;
  // Only now, so that an update which fails has deleted nothing.
  return (await deleteFrom(owner, objects.length)) ?? { is: 'succeeded', outputs };
}

/** With `failed`, the log of the pod to blame is kept too. */
async function podTrouble(owner: AppOwner, live: KubeObject, failed?: Work): Promise<Unavailability> {
  const workload = live as Deployment;
  if (!WITH_PODS.test(`${live.apiVersion} ${live.kind}`) || !workload.spec?.selector.matchLabels) return {};
  return whyUnavailable(owner, workload, failed && { step: failed.step, part: 'provision' });
}

async function keepCrashLog(owner: AppOwner, work: Work): Promise<void> {
  for (const entry of owner.status.inventory ?? []) {
    const live = await readKept(asAccount(owner), entry).catch(() => undefined);
    const logs = live && whyUnready(live) && (await podTrouble(owner, live, work)).logs;
    if (logs) return void (work.logs = logs);
  }
}

async function tearDown(owner: AppOwner): Promise<Observed> {
  const left = await deleteFrom(owner, 0).catch(async (error: unknown) => {
    // A namespace that is being deleted takes the account's rights away, and the objects with them.
    const namespace = hasCode(error, 403) && (await owner.kube.get(namespaces, { name: owner.home ?? '' }));
    if (!namespace || !namespace.metadata.deletionTimestamp) throw error;
  });
  if (left) return left;
  owner.status.inventory = owner.status.kept = undefined;
  return { is: 'succeeded', outputs: () => undefined };
}

/** Deletes the inventory from its end down to this index. Each object is gone, with its pods, before the next is deleted. */
async function deleteFrom(owner: AppOwner, index: number): Promise<Observed | undefined> {
  const account = asAccount(owner);
  for (const entry of (owner.status.inventory ?? []).slice(index).reverse()) {
    const kind = resource(entry.apiVersion, entry.kind, entry.plural);
    let live = await readKept(account, entry);
    if (live && !live.metadata.deletionTimestamp) {
      // The garbage collector can take half a minute to learn of a new kind, so only pods are waited for through it.
      const propagationPolicy = WITH_PODS.test(`${entry.apiVersion} ${entry.kind}`) ? 'Foreground' : 'Background';
      await ifUnchanged(account.kube, kind, live, (preconditions) =>
        account.kube.delete(kind, entry, { preconditions, propagationPolicy }),
      );
      live = await readKept(account, entry);
    }
    if (live) {
      // The watcher may never have seen it, and then would not see it go.
      owner.waits.probe([live.metadata.uid], true, () => account.kube.exists(kind, entry));
      const finalizers = live.metadata.finalizers?.filter((name) => name !== 'foregroundDeletion') ?? [];
      return running(
        `${entryKey(entry)} is not gone yet${finalizers.length > 0 ? `. It is held by ${finalizers.join(', ')}` : ''}`,
      );
    }
    owner.status.inventory = owner.status.inventory?.filter((other) => other !== entry);
  }
  return undefined;
}
