import { findCondition, isObserved } from '../api/conditions.js';
import { KubeError } from '../platform/kube/errors.js';
import type { Driver } from './driver.js';
import { Owner } from './owner.js';

const NEEDS_A_PERSON = /exceeded quota|failed calling webhook/;

/**
 * A full quota or a webhook that is down can refuse any write. It is retried like other trouble, but may last until
 * someone acts, so status has to say so.
 */
export async function explainRefusal(owner: Owner, driver: Driver, error: unknown): Promise<void> {
  if (!(error instanceof KubeError && NEEDS_A_PERSON.test(error.message))) return;
  // Read anew, because the draft of an activity that failed must not be saved.
  const object = await owner.kube.get(owner.kind, owner.ref);
  if (!object || object.metadata.uid !== owner.ref.uid) return;
  // A result stands, even if tidying up after it is held up.
  if (isObserved(object) && !findCondition(object, 'Reconciling')) return;
  const report = driver.working(object, `Cannot go on yet: ${error.message}`, 'WaitingForCluster');
  await new Owner(owner.kind, object, owner).report(report);
}
