import { type App, apps, type ProvisionerSpec } from '../../api/app.js';
import { canonicalJson } from '../../api/digest.js';
import { consumersOf } from '../../plan/app/links.js';
import { documentOf, removalOptions, withRemovalOptions } from '../../plan/app/spec.js';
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

  const specWith = (options: App): ProvisionerSpec =>
    withRemovalOptions(documentOf(live), options).spec.provisioner as ProvisionerSpec;
  const [present, wanted] = [specWith(live), specWith(draft)];
  await changeOptions(kube, live, present, wanted);
  try {
    await kube.delete(apps, live.metadata);
  } catch (error) {
    // An App that stays must not be left set to lose its data at some later deletion.
    await changeOptions(kube, live, wanted, present).catch(() => {});
    throw error;
  }
}

async function changeOptions(kube: Kube, { metadata }: App, from: ProvisionerSpec, to: ProvisionerSpec): Promise<void> {
  if (canonicalJson(from) === canonicalJson(to)) return;
  const cleared = Object.fromEntries(Object.keys(from.deprovision ?? {}).map((key) => [key, null]));
  const provisioner = { deprovision: to.deprovision ? { ...cleared, ...to.deprovision } : null, services: to.services };
  await kube.merge(apps, metadata, { metadata: { uid: metadata.uid }, spec: { provisioner } });
}
