import { isObserved } from '../../api/conditions.js';
import { canonicalJson } from '../../api/digest.js';
import type { Reach } from '../../api/families.js';
import { ALL_KINDS, DEFINITIONS, isDriven, within } from '../../api/kinds.js';
import { crdFor, crdName, crds, isEstablished, isOurCrd } from '../../api/manifests/crds.js';
import type { Manifest } from '../../api/manifests/manifest.js';
import { GUARDED_KINDS, guardFor } from '../../api/manifests/namespace-guard.js';
import { optionalAuthorPolicy, policiesFor } from '../../api/manifests/policies.js';
import { accountUser } from '../../api/names.js';
import { resource } from '../../api/objects.js';
import { listObjects } from '../../inspect/list.js';
import { label } from '../../inspect/target.js';
import { isReleased } from '../../plan/due.js';
import { listSome } from '../../plan/problem.js';
import type { Kube } from '../../platform/kube/client.js';
import { pause } from '../../platform/time.js';
import { findAccounts, type ProcessAccount } from './accounts.js';
import { failed, ok, type CheckResult, warning } from './finding.js';

const LEAST_MINOR = 30;
const SEEN_WITHIN_MS = 4000;

export async function checkVersion(kube: Kube): Promise<CheckResult> {
  const { gitVersion } = await kube.transport.json<{ gitVersion: string }>({
    method: 'GET',
    path: '/version',
    timeoutMs: 5000,
  });
  const message = `Kubernetes ${gitVersion} at ${kube.transport.server}`;
  return Number(gitVersion.split('.')[1]) < LEAST_MINOR
    ? failed(message, `Upgrade to 1.${LEAST_MINOR} or later.`)
    : ok(message);
}

export async function checkCrds(kube: Kube, reach: Reach): Promise<CheckResult> {
  const all = await Promise.all(
    within(reach, DEFINITIONS).map(async (kind) => ({ kind, crd: await kube.get(crds, { name: crdName(kind) }) })),
  );
  const those = (test: (one: (typeof all)[number]) => unknown): string =>
    listSome(all.filter(test).map(({ kind }) => crdName(kind)));
  const schemaOf = (crd: unknown): string =>
    canonicalJson(withoutEmpty((crd as { spec: { versions: { schema: unknown }[] } }).spec.versions[0]?.schema));

  const foreign = those(({ crd }) => crd && !isOurCrd(crd));
  if (foreign)
    return failed(
      `Another operator installed ${foreign}`,
      'Stop that operator, then run `windlass install --replace-crds`.',
    );
  const missing = those(({ crd }) => !isEstablished(crd));
  if (missing) return failed(`Missing: ${missing}`, 'Run `windlass install`.');
  const different = those(({ kind, crd }) => schemaOf(crd) !== schemaOf(crdFor(kind).object));
  if (different)
    return failed(
      `From another version of Windlass: ${different}`,
      'Run `windlass install` with the version that your workers run.',
    );
  return ok(`All ${all.length} are installed and current`);
}

/** The API server drops empty values from a CRD's schema, so they are left out of the comparison. */
function withoutEmpty(schema: unknown): unknown {
  const isEmpty = (value: unknown): boolean => ['{}', '[]', 'false', '""'].includes(JSON.stringify(value));
  return JSON.parse(JSON.stringify(schema), (_key, value: unknown) => (isEmpty(value) ? undefined : value));
}

async function missingOf(kube: Kube, wanted: Manifest[]): Promise<string> {
  const present = await Promise.all(wanted.map(({ resource: served, object }) => kube.exists(served, object.metadata)));
  return listSome([...new Set(wanted.filter((_, index) => !present[index]).map(({ object }) => object.metadata.name))]);
}

export async function checkAuthors(kube: Kube, reach: Reach): Promise<CheckResult> {
  if (!(await missingOf(kube, within(reach, DEFINITIONS).flatMap(optionalAuthorPolicy))))
    return ok('Admission checks the authors of all kinds that act as a service account');
  return warning(
    'Whoever may write a Workload, a Deliverable or a Runnable can name any service account of its namespace',
    'Run `windlass install --check-authors`, or set supplyChains.checkAuthors in the chart.',
  );
}

export async function checkPolicies(kube: Kube, reach: Reach): Promise<CheckResult> {
  const missing = await missingOf(kube, within(reach, DEFINITIONS).flatMap(policiesFor));
  if (missing) return failed(`Missing: ${missing}`, 'Run `windlass install`.');
  const unguarded = await missingOf(kube, within(reach, GUARDED_KINDS).flatMap(guardFor));
  if (!unguarded) return ok('All are installed');
  return warning(
    `Deleting a namespace can skip teardowns, without ${unguarded}`,
    'Run `windlass install`, unless you chose that.',
  );
}

export async function checkRights(kube: Kube, reach: Reach): Promise<CheckResult> {
  const verdicts = await Promise.all((await findAccounts(kube, reach)).map((account) => checkAccount(kube, account)));
  return verdicts.find(({ result }) => result !== 'ok') ?? ok(verdicts.map(({ message }) => message).join('. '));
}

async function checkAccount(kube: Kube, { account, needs, remedy }: ProcessAccount): Promise<CheckResult> {
  const who = account ? `The account ${account.namespace}/${account.name}` : 'Your own user';
  const subject = account && {
    user: accountUser(account),
    groups: ['system:authenticated', 'system:serviceaccounts', `system:serviceaccounts:${account.namespace}`],
  };
  const reviews = resource<{ status: { allowed: boolean } }>(
    'authorization.k8s.io/v1',
    `${account ? '' : 'Self'}SubjectAccessReview`,
  );
  const needed = [...new Map(needs.map((right) => [JSON.stringify(right), right])).values()];
  const answers = await Promise.all(
    needed.map((resourceAttributes) =>
      kube.create(reviews, { metadata: { name: '' }, spec: { ...subject, resourceAttributes } }),
    ),
  );
  const lacking = needed
    .filter((_, index) => !answers[index]?.status.allowed)
    .map((right) => `${right.verb} ${[right.resource, right.subresource].filter(Boolean).join('/')}`);
  if (lacking.length === 0) return ok(`${who} has all ${needed.length} that Windlass needs`);
  return failed(`${who} may not ${listSome([...new Set(lacking)])}`, remedy);
}

/** A watcher leaves no trace while all is settled, so it shows only by what it fails to pick up. */
export async function checkWatcher(kube: Kube, reach: Reach): Promise<CheckResult> {
  const unseen = async (): Promise<Map<string, string>> => {
    const { objects } = await listObjects(kube, within(reach, ALL_KINDS));
    const waiting = objects.filter(
      ({ kind, object }) => isDriven(kind) && !isObserved(object) && !isReleased(kind, object),
    );
    return new Map(waiting.map((one) => [`${one.uid} ${one.object.metadata.resourceVersion}`, label(one)]));
  };
  let stuck = [...(await unseen())];
  for (const deadline = Date.now() + SEEN_WITHIN_MS; stuck.length > 0 && Date.now() < deadline;) {
    await pause(500);
    const now = await unseen();
    stuck = stuck.filter(([version]) => now.has(version));
  }
  if (stuck.length === 0) return ok('No object is waiting to be picked up');
  return warning(
    `Nothing has picked up ${listSome(stuck.map(([, name]) => name))}`,
    'Start `windlass watcher` or `windlass run`, or read its log.',
  );
}
