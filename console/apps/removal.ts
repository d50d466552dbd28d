import { type App, apps } from '../../api/app.js';
import { canonicalJson } from '../../api/digest.js';
import { asDocument, deleteAs } from '../../apps/store.js';
import { consumersOf } from '../../plan/app/links.js';
import { removalOptions, withRemovalOptions } from '../../plan/app/spec.js';
import type { Kube } from '../../platform/kube/client.js';
import { may } from '../objects/rights.js';
import { HttpError } from '../server/problems.js';
import { findApp, requireWatched } from './installed.js';

/**
 * Only the draft's removal options are taken, since removal runs the spec that is in effect. What the cluster would
 * refuse is refused first, because a deletion cannot be taken back.
 */
export async function removeApp(kube: Kube, draft: App): Promise<void> {
  const { namespace = '', name, uid } = draft.metadata;
  const live = await findApp(kube, { namespace, name, uid });
  requireWatched(live);
  const consumers = consumersOf(live);
  if (consumers && !removalOptions(draft).force) {
    throw new HttpError(409, `It is linked to by ${consumers}. Unlink first, or reload this page to force it.`);
  }
  if (!(await may(kube, 'delete', apps, live.metadata))) throw new HttpError(403, 'You may not delete this App.');

  const [present, wanted] = [withRemovalOptions(asDocument(live), live), withRemovalOptions(asDocument(live), draft)];
  // A deletion that changes no option takes no right to update the App.
  await deleteAs(kube, live, canonicalJson(present) === canonicalJson(wanted) ? asDocument(live) : wanted);
}
