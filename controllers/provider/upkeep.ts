// Keeps a provider's accounts, bindings, Deployment and Service as status says that they should be.
import { type Deployment, namespaces, secrets } from '../../api/objects.js';
import { clusterBindingName, providerNames, webhookSecretNames } from '../../api/provider-names.js';
import { type Provider, PROVIDER_KINDS } from '../../api/provider.js';
import type { Progress } from '../../api/progress.js';
import { Problem } from '../../plan/problem.js';
import { objectsOf } from '../../plan/provider/objects.js';
import { working } from '../../plan/provider/reports.js';
import type { Version } from '../../plan/provider/workloads.js';
import { isApiRefusal, type KubeError, unlessExists } from '../../platform/kube/errors.js';
import { applySet, prune, readKept, removeWhere } from '../apply-set.js';
import type { Owner } from '../owner.js';
import { waiting } from '../progress.js';
import { loadRevision } from '../revisions.js';
import { snapshot } from './snapshot.js';

export type ProviderOwner = Owner<Provider>;

export interface Obstacle {
  reason: 'ObjectConflict' | 'WaitingForCluster';
  message: string;
}

export function readDeployment(owner: ProviderOwner): Promise<Deployment | undefined> {
  const entry = owner.status.inventory?.find(({ kind }) => kind === 'Deployment');
  return readKept(owner, entry);
}

export async function keepUp(
  owner: ProviderOwner,
  initRuns: boolean,
): Promise<{ deployment?: Deployment; obstacle?: Obstacle }> {
  const { object, status } = owner;
  const version = await readVersion(owner);
  const desired = objectsOf(object, version, initRuns);
  try {
    await ensureNamespace(owner);
    // An init Job that was adopted keeps the rights that it started with.
    if (!status.work?.job) await prune(owner, desired);
    const applied = await applySet(owner, desired);
    const service = { name: providerNames(owner.ref).service, namespace: status.namespace ?? '' };
    status.metrics = version?.service && { serviceRef: service };
    return { deployment: applied.find(({ kind }) => kind === 'Deployment') };
  } catch (error) {
    if (error instanceof Problem) return { obstacle: { reason: 'ObjectConflict', message: error.message } };
    if (!isApiRefusal(error)) throw error;
    owner.waits.refused(error);
    return { obstacle: { reason: 'WaitingForCluster', message: explain(error, status.settings?.clusterRole) } };
  }
}

export function revokeInitRights(owner: ProviderOwner): Promise<void> {
  const binding = clusterBindingName(providerNames(owner.ref).initAccount);
  return removeWhere(owner, ({ name }) => name === binding);
}

function explain({ message }: KubeError, role: string | undefined): string {
  if (!role || !/attempting to grant RBAC permissions/.test(message)) return message;
  return `Windlass may not bind the ClusterRole ${role}. Run \`windlass install --rbac --provider-cluster-role ${role}\``;
}

export function waitFor(owner: ProviderOwner, { reason, message }: Obstacle): Promise<Progress> {
  return waiting(owner, working(owner.object, message, reason));
}

/** If someone has deleted the revision, the Deployment as it runs stands in for it, rather than be pruned. */
async function readVersion(owner: ProviderOwner): Promise<Version | undefined> {
  const { status } = owner;
  const stored = await loadRevision<Version>(owner, status.revision);
  if (stored || !status.revision) return stored;
  const deployment = await readDeployment(owner);
  // The spec is then rolled out again, which restarts nothing if that is what runs.
  delete status.appliedInput;
  if (status.work?.step === 'rollout') delete status.work;
  const wasGood = status.revision === status.lastGoodRevision;
  if (deployment) return snapshot(owner, deployment, wasGood);
  if (wasGood) status.lastGoodRevision = status.serving = undefined;
  status.revision = status.lastGoodRevision;
  return readVersion(owner);
}

async function ensureNamespace({ kube, home: name = '' }: ProviderOwner): Promise<void> {
  if (await kube.get(namespaces, { name })) return;
  await unlessExists(kube.create(namespaces, { metadata: { name } }));
}

/** openMCP's name for the Secret lacks the kind, so of providers with one name it belongs to the oldest. */
export async function findWebhookSecret(owner: ProviderOwner): Promise<void> {
  const { kube, object, ref, status } = owner;
  const rank = ({ kind, metadata }: Provider): string => `${metadata.creationTimestamp}${kind}`;
  const others = Object.values(PROVIDER_KINDS).filter(({ kind }) => kind !== ref.kind);
  const namesakes = await Promise.all(others.map((kind) => kube.get(kind, { name: ref.name })));
  const { own, shared } = webhookSecretNames(ref);
  const candidates = namesakes.some((other) => other && rank(other) < rank(object)) ? [own] : [own, shared];
  const present = await Promise.all(candidates.map((name) => kube.exists(secrets, owner.beside(name))));
  status.webhookSecret = { candidates, found: candidates.find((_name, index) => present[index]) };
}
