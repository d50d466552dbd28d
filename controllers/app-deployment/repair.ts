// Puts back the objects of a manifests step that were deleted or edited, and follows their outputs.
import { provisionOrder, type Revision } from '../../plan/app-deployment/orders.js';
import { Problem } from '../../plan/problem.js';
import { isKeeping } from '../../plan/step-types/kept.js';
import { isApiRefusal } from '../../platform/kube/errors.js';
import { loadRevision } from '../revisions.js';
import { applyObjects, currentOutputs } from '../step-types/manifests.js';
import type { AppOwner } from './neighbours.js';
import { publishOutputs } from './results.js';

const RETRY_MS = 30_000;

/** Resolves to why an object cannot be put back, if one cannot. */
export async function repairObjects(owner: AppOwner): Promise<{ message: string; lookAgainMs?: number } | undefined> {
  const { object: app, status } = owner;
  const lastGood = isKeeping(app) ? await loadRevision<Revision>(owner, status.lastGoodRevision) : undefined;
  const order = lastGood && provisionOrder(app, lastGood);
  if (order?.type !== 'manifests') return undefined;
  try {
    const objects = (await applyObjects(owner, order)).map(({ live }) => live);
    const { missing, seen, outputs } = currentOutputs(owner, objects);
    // A Service that was made again has a new address, which its dependants need.
    if (!missing && status.kept?.seen !== seen) await publishOutputs(owner, outputs(), [], status.lastGoodRevision);
    if (status.kept) status.kept.seen = seen;
    return undefined;
  } catch (error) {
    if (!(error instanceof Problem || isApiRefusal(error))) throw error;
    owner.waits.refused(error);
    const message = `Cannot keep its objects in place: ${error.message}`;
    // Windlass itself may not watch the object that is in the way.
    return { message, lookAgainMs: error instanceof Problem ? RETRY_MS : undefined };
  }
}
