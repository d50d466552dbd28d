import type { Progress } from '../api/progress.js';
import type { Owner } from './owner.js';
import { lookAgain } from './progress.js';

/** Only the version that was read, so that an extension which came first wins. */
export async function deleteExpired(owner: Owner, expiredAt: string | undefined): Promise<Progress> {
  const { uid, resourceVersion } = owner.object.metadata;
  await owner.kube.delete(owner.kind, owner.ref, { preconditions: { uid, resourceVersion } });
  owner.announce('Expired', `Expired at ${expiredAt}, so it is being deleted`);
  return lookAgain();
}
