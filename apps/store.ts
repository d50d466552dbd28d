// Reads and writes an App for a person, together with the Secret of its answers. The command line and the console share it.
import { randomUUID } from 'node:crypto';
import { type App, APP_ANNOTATION, type AppAddress, type AppDocument, apps } from '../api/app.js';
import { findCondition } from '../api/conditions.js';
import { canonicalJson } from '../api/digest.js';
import { ANNOTATION } from '../api/labels.js';
import { secrets } from '../api/objects.js';
import { isDeleted } from '../api/requests.js';
import { addressOf } from '../plan/app/links.js';
import { UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { isOutdatedRead, isNotFound, KubeError } from '../platform/kube/errors.js';
import { saveAnswers } from './answers.js';
import { InquiryError } from './inquire.js';

/** An App as it is to be written. */
export interface Draft {
  app: AppDocument;
  secrets: Record<string, string>;
}

/** It keeps its status, from which inquire takes the pinned versions. */
export function asDocument(app: App): AppDocument {
  return app as unknown as AppDocument;
}

export async function requireServed(kube: Kube): Promise<void> {
  if (await kube.discover(apps.apiVersion, apps.kind)) return;
  throw new UserError('This cluster does not have the kind App. Run `windlass install` first.');
}

export async function requireApp(kube: Kube, at: AppAddress): Promise<App> {
  const app = await kube.get(apps, at);
  if (app) return app;
  await requireServed(kube);
  throw new UserError(`There is no App ${at.name} in namespace ${at.namespace}. \`windlass app list -A\` shows all.`);
}

export function requireNotRemoving(app: App): void {
  if (isDeleted(app)) throw new UserError(`${app.metadata.name} is being removed. Try again when it has gone.`);
}

export class MissingNamespaceError extends UserError {}

/** Before any question, so that nobody answers in vain. */
export async function requireCreatable(kube: Kube, app: AppDocument): Promise<void> {
  try {
    await kube.create(apps, app, { dryRun: true });
  } catch (error) {
    if (!isNotFound(error)) throw error;
    await requireServed(kube);
    const { namespace } = app.metadata;
    throw new MissingNamespaceError(
      `There is no namespace ${namespace}. Create it with \`kubectl create namespace ${namespace}\`.`,
    );
  }
}

/** Whether the error says only that the package cannot run on this machine. */
export function cannotRunHere(error: unknown): boolean {
  const reason = error instanceof InquiryError ? error.reason : '';
  return ['PackageForbidden', 'PackageNotFound', 'PackageInvalid', 'RegistryUnavailable'].includes(reason);
}

/** Creates the App, or replaces the spec of `live`. */
export async function save(kube: Kube, draft: Draft, live: App | undefined): Promise<App> {
  const { app } = draft;
  const answersSecret = await saveAnswers(kube, app, draft.secrets);
  const complete = { ...app, spec: { ...app.spec, answersSecret } };
  try {
    return await (live ? rewrite(kube, live, complete) : kube.create(apps, complete));
  } catch (error) {
    // After any other failure the App may have been written, and need it.
    const wasRefused = error instanceof UserError || (error instanceof KubeError && error.code < 500);
    if (wasRefused && answersSecret && answersSecret !== app.spec.answersSecret) {
      await kube.delete(secrets, { namespace: app.metadata.namespace, name: answersSecret });
    }
    throw error;
  }
}

/** Status changes while a person thinks, so it is the generation that must be the same. A stalled App is tried again. */
export async function rewrite(kube: Kube, live: App, { metadata, spec }: AppDocument): Promise<App> {
  for (;;) {
    const now = await kube.get(apps, addressOf(live));
    if (now?.metadata.uid !== live.metadata.uid || now.metadata.generation !== live.metadata.generation) {
      throw new UserError(`Someone else has changed ${live.metadata.name} meanwhile. Try again.`);
    }
    // A pending retry also keeps the old result from passing for the answer to a signal.
    const isSignal = metadata.annotations?.[APP_ANNOTATION.updateSignal] === 'true';
    const retry = (findCondition(now, 'Stalled') ?? isSignal) && { [ANNOTATION.retry]: randomUUID() };
    const labels = { ...now.metadata.labels, ...metadata.labels };
    const annotations = { ...metadata.annotations, ...now.metadata.annotations, ...retry };
    try {
      return await kube.replace(apps, { ...now, metadata: { ...now.metadata, labels, annotations }, spec } as App);
    } catch (error) {
      if (!isOutdatedRead(error)) throw error;
    }
  }
}

/**
 * Deletes the App with the removal options of `wanted`, which are written first. If the deletion fails they are taken
 * back, since an App that stays must not be left set to lose its data at some later deletion.
 */
export async function deleteAs(
  kube: Kube,
  live: App,
  wanted: AppDocument,
  warn?: (text: string) => void,
): Promise<void> {
  const { namespace, name, uid } = live.metadata;
  const isChanged = canonicalJson(wanted.spec) !== canonicalJson(live.spec);
  const changed = isChanged ? await rewrite(kube, live, wanted) : undefined;
  try {
    await kube.delete(apps, { namespace, name, uid });
  } catch (error) {
    const risk = `${name} may still have the new spec.provisioner.deprovision, which a later deletion would follow.`;
    if (changed) await rewrite(kube, changed, asDocument(live)).catch(() => warn?.(`warning: ${risk}`));
    throw error;
  }
}
