// An App that is in the cluster: reading, changing, calling and removing it.
import { type App, APP_ANNOTATION, type AppAddress, apps, type AppSpec } from '../../api/app.js';
import { resource } from '../../api/objects.js';
import { callApp } from '../../apps/calls.js';
import { findData } from '../../apps/data.js';
import { asDocument, requireNotRemoving, rewrite } from '../../apps/store.js';
import { passwordCommands, removalEffects } from '../../plan/app/data.js';
import { documentOf, isDirect } from '../../plan/app/spec.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Draft, Installed, InstalledData } from '../contract.js';
import { may } from '../objects/rights.js';
import { rowOf } from '../objects/rows.js';
import { HttpError, orForbidden, problemOf } from '../server/problems.js';
import { inquireOver, type RequestContext, saveDraft } from './drafts.js';
import { mergePatch, withEditedSpec } from './edits.js';

interface Ingress {
  status?: { loadBalancer?: { ingress?: unknown[] } };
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

/** The watcher leaves such an App alone, so a change made here would never be carried out. */
function whyUnwatched(app: App): string | undefined {
  if (!isDirect(app)) return undefined;
  return `The App ${app.metadata.name} was installed with --direct. Change it with that flag, or remove its annotation ${APP_ANNOTATION.direct}.`;
}

export function requireWatched(app: App): void {
  const why = whyUnwatched(app);
  if (why) throw new HttpError(409, why);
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
  const found = await Promise.all(routed.map(({ name }) => orForbidden(kube.get(ingresses, { ...at, name }))));
  return {
    app,
    row: rowOf(apps, app),
    addresses: found.flatMap(({ value }) =>
      urlsOf(value).map((url) => ({ url, served: Boolean(value?.status?.loadBalancer?.ingress?.length) })),
    ),
    mayChange,
    mayRemove,
    unwatched: whyUnwatched(app),
  };
}

export async function dataOf(kube: Kube, at: AppAddress): Promise<InstalledData> {
  const app = await findApp(kube, at);
  const data = await findData(kube, at, app);
  return {
    passwords: passwordCommands(data),
    keeping: removalEffects(app, data, true),
    deleting: removalEffects(app, data, false),
  };
}

function urlsOf({ spec }: Ingress = {}): string[] {
  return (spec?.rules ?? []).flatMap(({ host, http }) => {
    const scheme = spec?.tls?.some(({ hosts }) => host && hosts?.includes(host)) ? 'https' : 'http';
    return host ? (http?.paths ?? []).map(({ path = '' }) => `${scheme}://${host}${path.replace(/^\/$/, '')}`) : [];
  });
}

/** The App as it was when the draft was made from it. Writing over it fails if its spec has changed since. */
export function basisOf({ app }: Draft): App {
  return app as unknown as App;
}

export async function replaceApp(context: RequestContext, draft: Draft): Promise<App> {
  requireWatched(basisOf(draft));
  requireNotRemoving(basisOf(draft));
  return shown(await saveDraft(context, draft, basisOf(draft)));
}

export async function patchApp(context: RequestContext, live: App, patch: object): Promise<App> {
  requireWatched(live);
  requireNotRemoving(live);
  const app = withEditedSpec(asDocument(live), mergePatch(live.spec, patch) as AppSpec);
  await inquireOver(context, 'update', { app, secrets: {} }, { validateOnly: true });
  return shown(await rewrite(context.kube, live, documentOf(app)));
}

export async function callMethod(
  context: RequestContext,
  { service, method, args, ...at }: AppAddress & { uid?: string; service?: string; method: string; args: unknown[] },
): Promise<unknown> {
  if (!(await may(context.kube, 'update', apps, at))) {
    throw new HttpError(403, `Only a user who may update the App ${at.name} may call its provisioner.`);
  }
  const target = await findApp(context.kube, at);
  return callApp({ ...context, target, service, task: { to: 'call', method, args } }).catch((error: Error) => {
    // What the package throws is its own failure, and not the console's.
    throw problemOf(error).cause === 'fault' ? new UserError(error.message, { cause: error }) : error;
  });
}
