// Serves the requests that a provisioner may make in any phase, and refuses those that would change the cluster.
import { generatedSecretName } from '../api/app-names.js';
import { isReady } from '../api/conditions.js';
import { selectorOf } from '../api/names.js';
import { type KubeObject, pods, secrets } from '../api/objects.js';
import { addressOf, admits, isSameApp } from '../plan/app/links.js';
import { willNeverStart } from '../plan/app/local-node.js';
import { isObjectReady } from '../plan/app/objects.js';
import { interfacesOf } from '../plan/app/spec.js';
import { claimsOnDefaults } from '../plan/defaulted-fields.js';
import { describeExit, type FailedContainer } from '../plan/jobs/failure.js';
import { obstacleOf as podObstacle, waitingMessages } from '../plan/jobs/pods.js';
import { secretUses } from '../plan/jobs/secrets.js';
import { podsOf, rolloutObstacle } from '../plan/rollout.js';
import { messageOf } from '../platform/errors.js';
import { hasCode, isInvalid, isNotFound, unlessExists } from '../platform/kube/errors.js';
import { decodeSecret } from '../platform/kube/secrets.js';
import { pause, stopwatch } from '../platform/time.js';
import {
  type AppQuery,
  type FoundApp,
  type Manager,
  type Manifest,
  type ObjectName,
  Refusal,
} from '../provisioners/host/index.js';
import { listApps } from './links.js';
import { belongsTo, desiredOf, locate, refuseForeignObject, resourceFor } from './manifests.js';
import type { Session } from './session.js';

const FASTEST_POLL_MS = 100;
const SLOWEST_POLL_MS = 10_000;

export function refuseChange(): Promise<never> {
  return Promise.reject(new Refusal('Only createApply, updateApply and removeApply may change the cluster'));
}

/** It lacks `call`, which runs another provisioner: see `managerFor`. */
export function readerFor(session: Session): Omit<Manager, 'call'> {
  const { retry, redactor } = session;
  return {
    get: (object) => retry(() => get(session, object)) as Promise<Manifest | undefined>,
    list: (apiVersion, kind, labels) => retry(() => list(session, { apiVersion, kind }, labels)),
    dryRun: (manifest) => retry(() => dryRun(session, manifest)),
    waitUntilReady: (object) => waitUntilReady(session, object) as Promise<never>,
    findApps: (query) => retry(() => findApps(session, query)),
    generatedSecret: async (key) => (await retry(() => readGenerated(session))).get(key) ?? refuseChange(),
    progress: (message) => Promise.resolve(session.progress(redactor.hide(message))),
    warn: (message) => Promise.resolve(session.warn(redactor.hide(message))),
    prompt: () => Promise.resolve(undefined),
    answered: () => Promise.resolve(),
    validated: refuseChange,
    apply: refuseChange,
    delete: refuseChange,
    link: refuseChange,
  };
}

async function get(session: Session, object: ObjectName): Promise<KubeObject | undefined> {
  const { resource, at } = await locate(session, object);
  const live = await session.account.get(resource, at);
  session.redactor.addObject(live);
  return live;
}

async function list(
  { account, address: { namespace }, redactor }: Session,
  type: { apiVersion: string; kind: string },
  labels: Record<string, string>,
): Promise<Manifest[]> {
  const resource = await resourceFor(account, type.apiVersion, type.kind);
  const found = await account.list(resource, { namespace, labelSelector: selectorOf(labels) || undefined });
  for (const object of found) redactor.addObject(object);
  return found as object[] as Manifest[];
}

async function dryRun(session: Session, given: Manifest): Promise<void> {
  session.redactor.addObject(given);
  const { resource, manifest } = await desiredOf(session, given);
  const live = await session.account.get(resource, manifest.metadata);
  if (live && !belongsTo(live, session.address.name)) refuseForeignObject(resource, live);
  try {
    await session.account.apply(resource, manifest, undefined, { dryRun: true });
  } catch (error) {
    // On the command line, the namespace may be yet to be made.
    if (isNotFound(error)) return;
    if (!live || !hasCode(error, 422) || claimsOnDefaults(live, messageOf(error)).length === 0) throw asRefusal(error);
    // The real apply removes a default that is in the way. A create shows whether the object is valid without it.
    await unlessExists(session.account.create(resource, manifest, { dryRun: true })).catch(() => {
      throw asRefusal(error);
    });
  }
}

export function asRefusal(error: unknown): unknown {
  return isInvalid(error) ? new Refusal(messageOf(error)) : error;
}

async function waitUntilReady(session: Session, object: ObjectName): Promise<KubeObject> {
  const waited = stopwatch();
  for (;;) {
    const live = await session.retry(() => get(session, object));
    const key = `${object.kind}/${object.metadata.name}`;
    if (live && isObjectReady(live)) {
      session.crashes.delete(key);
      return live;
    }
    const obstacle = live ? await session.retry(() => obstacleOf(session, live)) : 'it does not exist';
    if (typeof obstacle === 'object') session.crashes.set(key, obstacle);
    const why = typeof obstacle === 'object' ? describeExit(obstacle) : obstacle;
    const message = `Waiting for ${object.kind} ${object.metadata.name} to be ready${why ? `: ${why}` : ''}`;
    session.progress(session.redactor.hide(message));
    await pause(Math.min(FASTEST_POLL_MS + waited() / 5, SLOWEST_POLL_MS), session.ended);
    session.ended.throwIfAborted();
  }
}

/** Throws a Refusal for an obstacle that waiting cannot remove. */
async function obstacleOf(
  { account, redactor }: Session,
  live: KubeObject,
): Promise<string | FailedContainer | undefined> {
  if (!['Deployment', 'StatefulSet', 'Job'].includes(live.kind ?? '')) return undefined;
  const all = await account.list(pods, podsOf(live));
  // Why a container cannot start may quote a Secret that the provisioner itself has never read.
  const uses = all.filter((pod) => waitingMessages(pod).length > 0).flatMap(({ spec }) => secretUses(spec));
  for (const name of new Set(uses.map((use) => use.name)))
    redactor.addObject(await account.get(secrets, { namespace: live.metadata.namespace, name }));
  const hopeless = all.find((pod) => willNeverStart(pod, live));
  if (hopeless)
    throw new Refusal(`${live.kind} ${live.metadata.name} will never be ready: a pod ${podObstacle(hopeless)}`);
  return rolloutObstacle(live, all);
}

async function findApps({ kube, address }: Session, query: AppQuery): Promise<FoundApp[]> {
  return (await listApps(kube, address.namespace))
    .filter((app) => admits(app, address.namespace) && !isSameApp(addressOf(app), address))
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((app) => ({ ...addressOf(app), interfaces: interfacesOf(app), ready: isReady(app) }))
    .filter(({ name, namespace }) => (query.name ?? name) === name && (query.namespace ?? namespace) === namespace)
    .filter(({ interfaces }) => query.interface === undefined || interfaces.includes(query.interface));
}

export async function readGenerated({ account, address, redactor }: Session): Promise<Map<string, string>> {
  const secret = await account.get(secrets, { ...address, name: generatedSecretName(address.name) });
  if (secret && !belongsTo(secret, address.name)) refuseForeignObject(secrets, secret);
  redactor.addObject(secret);
  return new Map(Object.entries(decodeSecret(secret)));
}
