// An App that is in the cluster: reading, changing, calling and removing it.
import { callApp } from '../../activities/app/calls.js';
import { asDocument, requireNotRemoving, rewrite, save } from '../../activities/app/store.js';
import { type App, type AppAddress, apps, type AppSpec } from '../../api/app.js';
import { canonicalJson } from '../../api/digest.js';
import { resource } from '../../api/objects.js';
import { isDeleted } from '../../api/requests.js';
import { documentOf, removalOptions } from '../../plan/app/spec.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Draft, Installed } from '../contract.js';
import { may } from '../objects/rights.js';
import { rowOf } from '../objects/rows.js';
import { HttpError, partly, problemOf } from '../server/problems.js';
import { consult, type Desk, secretsOf } from './desk.js';
import { mergePatch, withEditedSpec } from './edits.js';

interface Ingress {
  spec?: { tls?: { hosts?: string[] }[]; rules?: { host?: string; http?: { paths?: { path?: string }[] } }[] };
}

const ingresses = resource<Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses');

/** With a UID, a namesake is not mistaken for it. */
export async function findApp(kube: Kube, at: AppAddress & { uid?: string }): Promise<App> {
  const app = await kube.get(apps, at);
  if (!app) throw new HttpError(404, `There is no App ${at.name} in namespace ${at.namespace}.`);
  if (at.uid && at.uid !== app.metadata.uid) throw new HttpError(409, `${at.name} has been replaced by another App.`);
  return shown(app);
}

function shown(app: App): App {
  return { ...app, metadata: { ...app.metadata, managedFields: undefined } };
}

export async function installed(kube: Kube, at: AppAddress): Promise<Installed> {
  const [app, mayChange, mayRemove] = await Promise.all([
    findApp(kube, at),
    may(kube, 'update', apps, at),
    may(kube, 'delete', apps, at),
  ]);
  const routed = app.status?.inventory?.filter(({ kind }) => kind === ingresses.kind) ?? [];
  const found = await Promise.all(routed.map(({ name }) => partly(kube.get(ingresses, { ...at, name }))));
  return { app, row: rowOf(apps, app), urls: found.flatMap(({ value }) => urlsOf(value)), mayChange, mayRemove };
}

function urlsOf({ spec }: Ingress = {}): string[] {
  return (spec?.rules ?? []).flatMap(({ host, http }) => {
    const scheme = spec?.tls?.some(({ hosts }) => host && hosts?.includes(host)) ? 'https' : 'http';
    return host ? (http?.paths ?? []).map(({ path = '' }) => `${scheme}://${host}${path.replace(/^\/$/, '')}`) : [];
  });
}

/** The App as it was when the draft was made from it. Writing over it fails if its spec has changed since. */
function basisOf({ app }: Draft): App {
  return app as unknown as App;
}

export async function replaceApp(desk: Desk, draft: Draft): Promise<App> {
  requireNotRemoving(basisOf(draft));
  return shown(await save(desk.kube, { app: draft.app, secrets: await secretsOf(desk, draft) }, basisOf(draft)));
}

export async function patchApp(desk: Desk, live: App, patch: object): Promise<App> {
  requireNotRemoving(live);
  const app = withEditedSpec(asDocument(live), mergePatch(live.spec, patch) as AppSpec);
  await consult(desk, 'update', { app, secrets: {} }, { validateOnly: true });
  return shown(await rewrite(desk.kube, live, documentOf(app)));
}

/** What the cluster would refuse is refused first, since a deletion cannot be taken back. */
export async function removeApp({ kube }: Desk, draft: Draft): Promise<void> {
  const basis = basisOf(draft);
  const live = await findApp(kube, { ...draft.app.metadata, uid: basis.metadata.uid });
  if (live.metadata.generation !== basis.metadata.generation) {
    throw new HttpError(409, `${live.metadata.name} has changed since this page was opened. Reload it.`);
  }
  const consumers = live.status?.linkedBy?.map(({ namespace, name }) => `${namespace}/${name}`) ?? [];
  if (consumers.length > 0 && !removalOptions(basis).force) {
    throw new HttpError(
      409,
      `It is linked to by ${consumers.join(', ')}. Unlink first, or reload this page to force it.`,
    );
  }
  if (!(await may(kube, 'delete', apps, live.metadata))) throw new HttpError(403, 'You may not delete this App.');
  if (canonicalJson(basis.spec) !== canonicalJson(live.spec)) await rewrite(kube, basis, draft.app);
  if (!isDeleted(live)) await kube.delete(apps, live.metadata);
}

export async function callMethod(
  desk: Desk,
  { service, method, args, ...at }: AppAddress & { uid?: string; service?: string; method: string; args: unknown[] },
): Promise<unknown> {
  if (!(await may(desk.kube, 'update', apps, at))) {
    throw new HttpError(403, `Only a user who may update the App ${at.name} may call its provisioner.`);
  }
  const target = await findApp(desk.kube, at);
  return callApp({ ...desk, target, service, task: { to: 'call', method, args } }).catch((error: Error) => {
    // What the package throws is its own failure, and not the console's.
    throw problemOf(error).cause === 'fault' ? new UserError(error.message, { cause: error }) : error;
  });
}
