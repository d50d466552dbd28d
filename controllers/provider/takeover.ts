// A provider's first look: finds what openMCP's operator, or a predecessor from a backup, has already made for it.
import { findCondition } from '../../api/conditions.js';
import { LABEL } from '../../api/labels.js';
import { isMarkedFor, selectorOf } from '../../api/names.js';
import {
  clusterRoleBindings,
  type Deployment,
  deployments,
  type Job,
  jobs,
  type KubeObject,
  type Resource,
  roleBindings,
  roles,
  serviceAccounts,
  services,
} from '../../api/objects.js';
import {
  clusterBindingName,
  GENERATION_ANNOTATION,
  isLabelledFor,
  providerLabels,
  providerNames,
} from '../../api/provider-names.js';
import type { InventoryEntry } from '../../api/schema.js';
import { isOver } from '../../plan/jobs/observe.js';
import { isIgnored } from '../../plan/provider/next-move.js';
import { digestsOf, runsInitOf } from '../../plan/provider/workloads.js';
import { isRolledOut } from '../../plan/rollout.js';
import { newWork } from '../../plan/work.js';
import { entryFor } from '../apply-set.js';
import { adoptJob, markJob } from '../jobs/adopt.js';
import { snapshot } from './snapshot.js';
import { findWebhookSecret, type ProviderOwner } from './upkeep.js';

export async function adopt(owner: ProviderOwner): Promise<void> {
  const { object, status } = owner;
  if (status.namespace || isIgnored(object)) return;
  await owner.guard();
  status.settings = owner.settings.providers;
  const [deployment, job] = await Promise.all([
    findAnywhere(owner, deployments, 'controller'),
    findAnywhere(owner, jobs, 'init-job'),
  ]);
  status.namespace = (deployment ?? job)?.metadata.namespace ?? status.settings.namespace;
  status.inventory = await findLeftObjects(owner, deployment);
  await findWebhookSecret(owner);

  const digests = digestsOf(object);
  const current = status.observedGeneration === object.metadata.generation;
  if (current && findCondition(object, 'Initialized')?.status === 'True') status.initInput = digests.init;
  const wasReady = current && status.phase === 'Ready';
  if (deployment) {
    status.inherited = true;
    await snapshot(owner, deployment, wasReady || isRolledOut(deployment));
  }
  if (deployment && wasReady) {
    status.initInput = digests.init;
    status.appliedInput = digests.run;
  }
  if (job?.metadata.namespace === status.namespace) await takeOverJob(owner, job, digests.init);
  await owner.save();
  warnOfDifferences(owner, deployment);
}

/** The newest, preferring the provider namespace. */
async function findAnywhere<T extends KubeObject>(
  { kube, ref, status }: ProviderOwner,
  resource: Resource<T>,
  component: 'controller' | 'init-job',
): Promise<T | undefined> {
  const found = await kube.list(resource, { labelSelector: selectorOf(providerLabels(ref, component)) });
  const rank = ({ metadata }: T): string =>
    `${metadata.namespace === status.settings?.namespace}${metadata.creationTimestamp}`;
  return found
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .filter(({ metadata }) => component === 'init-job' || metadata.name === providerNames(ref).deployment)
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .at(-1);
}

async function findLeftObjects(owner: ProviderOwner, deployment: Deployment | undefined): Promise<InventoryEntry[]> {
  const { original, runAccount, initAccount, deployment: name, service } = providerNames(owner.ref);
  const accounts = [...new Set([`${original}-init`, initAccount, original, runAccount])];
  const candidates: [Resource<KubeObject>, { namespace?: string; name: string }][] = [
    [roles, owner.beside(`${original}-init`)],
    [roleBindings, owner.beside(`${original}-init`)],
    [deployments, owner.beside(name)],
    [services, owner.beside(service)],
  ];
  for (const account of accounts) {
    candidates.unshift(
      [serviceAccounts, owner.beside(account)],
      [clusterRoleBindings, { name: clusterBindingName(account) }],
    );
  }
  const inUse = deployment?.spec?.template.spec?.serviceAccountName ?? '';
  const entries = await Promise.all(
    candidates.map(async ([resource, at]) => {
      const live = await owner.kube.get(resource, at);
      if (!live || !isLabelledFor(live, owner.ref)) return [];
      // The running provider may depend on these, whatever Windlass would have given it.
      const needed = resource !== deployments && [inUse, clusterBindingName(inUse)].includes(at.name);
      const inherited = needed && !isMarkedFor(live, owner.ref);
      return [{ ...entryFor(resource, at), uid: live.metadata.uid, inherited: inherited || undefined }];
    }),
  );
  return entries.flat();
}

async function takeOverJob(owner: ProviderOwner, job: Job, input: string): Promise<void> {
  const { object, status } = owner;
  // A predecessor of the same name counted its generations from 1 too, so its Job is judged by what it runs.
  const sameGeneration = job.metadata.annotations?.[GENERATION_ANNOTATION] === String(object.metadata.generation);
  const madeByWindlass = job.spec?.template.metadata?.labels?.[LABEL.owner] !== undefined;
  const forThisSpec = madeByWindlass ? runsInitOf(object, job) : sameGeneration;
  if (forThisSpec && status.initInput !== input) return adoptJob(owner, job, 'init', newWork(object, 'init', input));
  // One for an earlier spec is let finish, and its result is of no use.
  if (!isOver(job)) return adoptJob(owner, job, 'init', newWork(object, 'init', 'earlier'));
  await markJob(owner, job, 'init');
}

function warnOfDifferences(owner: ProviderOwner, deployment: Deployment | undefined): void {
  const { inventory, settings } = owner.status;
  const binding = inventory?.find(({ kind, inherited }) => inherited && kind === 'ClusterRoleBinding');
  if (binding && !settings?.clusterRole) {
    const message = `The ClusterRoleBinding ${binding.name} of openMCP's operator stays. Delete it once the provider has roles of its own`;
    owner.announce('TakenOver', message);
  }
  const flag = deployment?.spec?.template.spec?.containers[0]?.args?.find((arg) => arg.startsWith('--environment='));
  if (flag && flag !== `--environment=${settings?.environment}`) {
    owner.announce(
      'TakenOver',
      `It runs with ${flag}, and its next change will give it Windlass's, ${settings?.environment}`,
    );
  }
}
