// Removing an App, a service that it no longer lists, or what a failed create left.
import type { AppEntry, AppRevision, InstalledPackage } from '../../api/app.js';
import { generatedSecretName } from '../../api/app-names.js';
import { ownerMarks } from '../../api/names.js';
import { secrets } from '../../api/objects.js';
import { belongsTo } from '../../apps/manifests.js';
import { claims, holdsData, isClaim } from '../../plan/app/objects.js';
import { documentOf, removalOptions, servicesOf, withRemovalOptions } from '../../plan/app/spec.js';
import { withoutUnset } from '../../provisioners/host/index.js';
import { removeWhere } from '../apply-set.js';
import { removeMarked } from '../children.js';
import { remove } from '../preconditions.js';
import { loadRevision } from '../revisions.js';
import type { Invocation, Provisioning } from './provision.js';
import { keeperOf } from './writer.js';

/** Each of these resolves to the change of status that records its success. */
export async function uninstall(run: Provisioning): Promise<() => void> {
  const { lock } = run;
  const { object, status } = lock.owner;
  const { keepVolumes } = removalOptions(object);
  await removeServices(run, () => true, !keepVolumes);
  await removeObjects(run, (entry) => !keepVolumes || !holdsData(run.address.name, entry));
  if (!keepVolumes || status.inherited) {
    await run.ensureAccount();
    await lock.change(() => (keepVolumes ? freeClaims(run) : removeEarlierData(run)));
  }
  return () => {
    for (const field of ['inventory', 'revision', 'lastGoodRevision', 'appliedInput'] as const) delete status[field];
  };
}

export async function compensate(run: Provisioning): Promise<() => void> {
  const { status } = run.lock.owner;
  await removeServices(run, () => true);
  // Data that was there before may by now depend on a password that is new.
  const hadData = status.inventory?.some((entry) => isClaim(entry) && entry.found);
  const isNeeded = (entry: AppEntry): boolean =>
    Boolean(hadData) && !isClaim(entry) && holdsData(run.address.name, entry);
  await removeObjects(run, (entry) => !entry.found && !isNeeded(entry));
  return () => {
    for (const entry of status.inventory ?? []) entry.found = true;
    delete status.revision;
    delete status.linkedBy;
    if (status.failure) status.failure.undo = 'What it had installed was removed';
  };
}

/** Last first, each by the very version and spec with which it last ran, and then its objects. Data is left. */
export async function removeServices(
  run: Provisioning,
  isUnwanted: (installed: InstalledPackage) => boolean,
  mayDeleteData = false,
): Promise<void> {
  const { lock, stepId } = run;
  const { status } = lock.owner;
  const isUndoing = status.work?.step === 'compensate';
  const isRemoval = status.work?.step === 'remove';
  const unwanted = (status.packages ?? []).filter(isUnwanted).reverse();
  // As on the way in, any of them can refuse before the first has had an effect.
  for (const later of isRemoval ? unwanted.slice(1) : []) await runRemoval(run, later, { mayDeleteData });
  const beforeApply = (): Promise<void> =>
    lock.record(() => isRemoval && Object.assign(status, { links: [], linking: false }));
  for (const installed of unwanted) {
    if (installed.finished !== stepId) {
      await runRemoval(run, installed, { mayDeleteData, beforeApply });
      await lock.record(() => Object.assign(installed, { finished: stepId, created: undefined }));
    }
    const isKept = (entry: AppEntry): boolean => holdsData(run.address.name, entry) || (isUndoing && !!entry.found);
    await removeObjects(run, (entry) => entry.service === installed.service && !isKept(entry));
    await lock.record(() => void (status.packages = status.packages?.filter((other) => other !== installed)));
  }
}

async function runRemoval(
  run: Provisioning,
  installed: InstalledPackage,
  how: Pick<Invocation, 'mayDeleteData' | 'beforeApply'>,
): Promise<void> {
  const { owner } = run.lock;
  const revision = await run.lock.retry(() => loadRevision<AppRevision>(owner, installed.revision));
  const past = revision?.app ?? documentOf(owner.object);
  // Anything but a removal keeps the data, whatever the options would have a removal do.
  const app = withRemovalOptions(past, owner.status.work?.step === 'remove' ? owner.object : undefined);
  const service = servicesOf(withoutUnset(app)).find((one) => one.service === installed.service);
  if (!service) return run.warn(`The spec of ${installed.service} is gone, so its removeApply was not run`);
  await run.run({
    ...how,
    app,
    service,
    package: await run.obtain(installed),
    action: 'remove',
    links: [],
    isRerun: true,
  });
}

export async function removeObjects(run: Provisioning, isUnwanted: (entry: AppEntry) => boolean): Promise<void> {
  const { lock } = run;
  if (!lock.owner.status.inventory?.some(isUnwanted)) return;
  await run.ensureAccount();
  await lock.change(() => removeWhere(keeperOf(lock, run.account), isUnwanted));
}

/** What an earlier install of this name kept, and this one never used. */
async function removeEarlierData({ account, address: { namespace, name } }: Provisioning): Promise<void> {
  for (const claim of await account.list(claims, { namespace })) {
    if (belongsTo(claim, name)) await remove(account, claims, claim);
  }
  const owner = { kube: account, ref: { kind: 'App', name } };
  await removeMarked(owner, secrets, { namespace, name: generatedSecretName(name) });
}

/** The original makes an App the owner of its claims, which the garbage collector would then delete with it. */
async function freeClaims({ account, address: { namespace }, lock }: Provisioning): Promise<void> {
  for (const { metadata } of await account.list(claims, { namespace })) {
    const others = metadata.ownerReferences?.filter(({ uid }) => uid !== lock.owner.ref.uid);
    if (others?.length === metadata.ownerReferences?.length) continue;
    const { labels, annotations } = ownerMarks(lock.owner.ref);
    const { resourceVersion } = metadata;
    await account.merge(claims, metadata, {
      metadata: { resourceVersion, ownerReferences: others, labels, annotations },
    });
  }
}
