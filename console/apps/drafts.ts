// A draft is an App as the page holds it: with the secret answers that were typed there, and none of the stored ones.
import { readAnswers } from '../../apps/answers.js';
import { inquire, type InquireOptions, type Inquiry } from '../../apps/inquire.js';
import { cannotRunHere, save } from '../../apps/store.js';
import type { Kube } from '../../platform/kube/client.js';
import type { HostSettings } from '../../provisioners/host/settings.js';
import type { Action, App, Draft } from '../contract.js';
import { orForbidden } from '../server/problems.js';

/** What it takes to work on an App for one request. */
export interface RequestContext {
  kube: Kube;
  settings: HostSettings;
  signal: AbortSignal;
}

export interface Inquired extends Pick<Inquiry, 'warnings' | 'unusedAnswers'> {
  draft: Draft;
}

type InquireOverrides = Partial<Pick<InquireOptions, 'answers' | 'prompt' | 'only' | 'validateOnly'>>;

/**
 * Runs the packages' inquire and validate over a draft, as the command line does. The secret answers that the cluster
 * has are added here and taken out again, so that they never reach the browser. A package that may not run on this
 * machine leaves the draft as it is, for the cluster to validate.
 */
export async function inquireOver(
  context: RequestContext,
  action: Action,
  draft: Draft,
  overrides: InquireOverrides,
): Promise<Inquired> {
  const { answers = {} } = overrides;
  const stored = await storedSecrets(context, action, draft);
  try {
    const given = { app: draft.app, secrets: { ...stored, ...draft.secrets } };
    const { app, secrets, warnings, unusedAnswers } = await inquire({
      ...context,
      ...given,
      ...overrides,
      action,
      answers,
    });
    const typed = Object.entries(secrets).filter(([key, value]) => stored[key] !== value);
    const dropped = Object.keys(stored).filter((key) => !Object.hasOwn(secrets, key));
    const whole = { ...draft.app, metadata: { ...draft.app.metadata, ...app.metadata }, spec: app.spec };
    return { draft: { app: whole, secrets: Object.fromEntries(typed), dropped }, warnings, unusedAnswers };
  } catch (error) {
    if (!cannotRunHere(error)) throw error;
    return { draft, warnings: [], unusedAnswers: Object.keys(answers) };
  }
}

/** Deleting an App takes no right to its Secret. */
export async function storedSecrets(
  { kube }: RequestContext,
  action: Action,
  { app }: Draft,
): Promise<Draft['secrets']> {
  return action === 'remove' ? ((await orForbidden(readAnswers(kube, app))).value ?? {}) : readAnswers(kube, app);
}

/** Every secret answer that the App is to have. */
export async function secretsOf(
  { kube }: RequestContext,
  { app, secrets, dropped = [] }: Draft,
): Promise<Draft['secrets']> {
  const kept = Object.entries(await readAnswers(kube, app)).filter(([key]) => !dropped.includes(key));
  return { ...Object.fromEntries(kept), ...secrets };
}

/** Creates the App, or replaces the spec of `live`. */
export async function saveDraft(context: RequestContext, draft: Draft, live?: App): Promise<App> {
  return save(context.kube, { app: draft.app, secrets: await secretsOf(context, draft) }, live);
}
