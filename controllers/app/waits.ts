// The wait after an attempt that could not be made, because a Secret, another App or the registry was not there.
import { type App, type AppWork, apps } from '../../api/app.js';
import { secrets } from '../../api/objects.js';
import { isDeleted } from '../../api/requests.js';
import { hasRights } from '../../apps/account.js';
import { addressOf, admits } from '../../plan/app/links.js';
import { documentOf, pinnedServices } from '../../plan/app/spec.js';
import { obtainPackage, PackageError } from '../../provisioners/host/index.js';
import type { Owner } from '../owner.js';

const LONGEST_SLEEP_MS = 20 * 60_000;

/** Has the run woken once the cause is gone and its backoff is over. Returns how long it may sleep otherwise. */
export function probeCause(owner: Owner<App>, work: AppWork, backoffMs: number): number {
  const notBefore = Date.now() + backoffMs;
  const cause = [work.waitsFor === 'RegistryUnavailable' || owner.home, work.lastFailure];
  owner.waits.probe(cause, false, async () => Date.now() >= notBefore && (await isWorthTrying(owner, work)));
  return Math.min(1000 * 4 ** (work.waits ?? 0), LONGEST_SLEEP_MS);
}

async function isWorthTrying({ kube, object: app, settings }: Owner<App>, work: AppWork): Promise<boolean> {
  const { namespace } = addressOf(app);
  if (work.waitsOn) {
    const found = await kube.get(apps, work.waitsOn);
    const target = found && admits(found, namespace) && !isDeleted(found) ? found : undefined;
    // Another attempt also brings the message up to date.
    const words = !target ? 'There is no App' : target.status?.failure ? 'has failed' : 'is not installed';
    return Boolean(target?.status?.lastGoodRevision) || !work.lastFailure?.includes(words);
  }
  const name = app.spec.answersSecret;
  if (work.waitsFor === 'WaitingForSecret') return !name || kube.exists(secrets, { namespace, name });
  if (work.waitsFor === 'WaitingForCluster') return hasRights(kube, addressOf(app));
  const services = pinnedServices(documentOf(app), app.status?.packages);
  return Promise.all(services.map((service) => obtainPackage({ ...service, namespace }, settings))).then(
    () => true,
    (error: unknown) => !(error instanceof PackageError && error.reason === 'RegistryUnavailable'),
  );
}
