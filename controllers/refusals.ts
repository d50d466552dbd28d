import { findCondition, isObserved } from '../api/conditions.js';
import { messageOf } from '../platform/errors.js';
import { isHeldUp } from '../platform/kube/errors.js';
import type { Driver } from './driver.js';
import { Owner } from './owner.js';

/** What holds a write up is retried like other trouble, but may last, so status has to say so. */
export async function explainRefusal(owner: Owner, driver: Driver, error: unknown): Promise<void> {
  if (!isHeldUp(error)) return;
  // Read anew, because the draft of an activity that failed must not be saved.
  const object = await owner.kube.get(owner.kind, owner.ref);
  if (!object || object.metadata.uid !== owner.ref.uid) return;
  // A result stands, even if tidying up after it is held up.
  if (isObserved(object) && !findCondition(object, 'Reconciling')) return;
  const report = driver.working(object, `Cannot go on yet: ${messageOf(error)}`, 'WaitingForCluster');
  await new Owner(owner.kind, object, owner).report(report);
}
