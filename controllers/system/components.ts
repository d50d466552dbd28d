// Keeps one Deployment for each distinct component of the live versions.
import { deployments } from '../../api/objects.js';
import { isDeleted } from '../../api/requests.js';
import type { KeptLog } from '../../api/schema.js';
import type { SystemDeployment } from '../../api/system-deployment.js';
import { distill } from '../../plan/system/components.js';
import { describeUnavailable } from '../../plan/system/reports.js';
import { deploymentFor } from '../../plan/system/workloads.js';
import { applyEach, prune } from '../apply-set.js';
import { remove } from '../preconditions.js';
import { type Unavailability, whyUnavailable } from '../deployments.js';
import type { Survey } from './survey.js';

/** By the Deployment's name, why the cluster would not take it. */
export type Obstacles = Map<string, string>;

/** Writes only to what differs. Status is saved first, so that nothing is pruned that a gateway may yet be told to use. */
export async function keepComponents({ owner, situation, found }: Survey): Promise<Obstacles> {
  await owner.save();
  const desired = [...distill(situation.live).values()].map((use) => deploymentFor(owner.object, use));
  const obstacles: Obstacles = new Map();
  const before = owner.status.inventory ?? [];
  if (!situation.hasLostVersion) await prune(owner, desired);
  const left = new Set(owner.status.inventory);
  for (const entry of before) if (!left.has(entry)) found.delete(entry.name);
  if (isDeleted(owner.object)) return obstacles;
  for (const [name, result] of await applyEach(owner, desired, (one) => found.get(one))) {
    if (typeof result === 'string') obstacles.set(name, result);
    else found.set(name, result);
  }
  return obstacles;
}

/** Removes what an earlier System of this name left, which is in no inventory. */
export async function removeStrays({ owner, found }: Survey): Promise<void> {
  const kept = new Set(owner.status.inventory?.map(({ name }) => name));
  for (const [name, deployment] of found) {
    if (!kept.has(name)) await remove(owner.kube, deployments, deployment);
  }
}

/** Its pods may give no reason. With `final`, the log of the component to blame is quoted and kept. */
export async function whyNotAvailable(
  { owner, situation, found }: Survey,
  version: SystemDeployment,
  obstacles: Obstacles,
  final = false,
): Promise<Unavailability> {
  const short = situation.unavailable(version);
  const refused = short.find(({ deployment }) => obstacles.has(deployment));
  if (refused) return { why: `${refused.name}: ${obstacles.get(refused.deployment)}` };
  const failed = final ? { step: 'deploy', part: version.spec.version } : undefined;
  const logs: KeptLog[] = [];
  for (const { name, deployment } of short.slice(0, 3)) {
    const live = found.get(deployment);
    const cause = live && (await whyUnavailable(owner, live, failed));
    logs.push(...(cause?.logs ?? []));
    if (cause?.why) return { why: `${name}: ${cause.why}`, logs };
  }
  return { why: final ? `${describeUnavailable(short)} did not become ready` : undefined, logs };
}
