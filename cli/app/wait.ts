// Waits until an App that has been written is Running or gone. With --direct, the command does that work itself.
import { type App, APP_ANNOTATION, apps } from '../../api/app.js';
import { asDocument, rewrite } from '../../apps/store.js';
import { addressOf } from '../../plan/app/links.js';
import { isInstalled, REFUSALS } from '../../plan/app/reports.js';
import { isDirect } from '../../plan/app/spec.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { follow } from '../objects/follow.js';
import type { Outcome } from '../objects/outcomes.js';
import { EXIT } from '../objects/outcomes.js';
import { say, warn } from '../objects/terminal.js';
import type { ActionFlags } from './flags.js';
import { type Inquiry, showOutput } from './inquiry.js';

export interface CommandContext {
  kube: Kube;
  flags: ActionFlags;
  inquiry: Inquiry;
}

interface Result {
  result: Outcome['result'];
  reason?: string;
  message?: string;
}

const WITHDRAWAL_MS = 30_000;

export function requireWaitable({ direct, wait }: ActionFlags): void {
  if (direct && wait === false) throw new UserError('--direct does the work itself, so it cannot take --no-wait.');
}

/** An App is run either by the watcher or by these commands, so that the two never work on it at once. */
export function requireSameManager(app: App, { direct = false }: ActionFlags): void {
  if (isDirect(app) === direct) return;
  const { name } = app.metadata;
  throw new UserError(
    direct
      ? `${name} belongs to the watcher. To take it over, annotate it with ${APP_ANNOTATION.direct}=true.`
      : `${name} was installed with --direct. Pass that, or hand it over: remove its annotation ${APP_ANNOTATION.direct}.`,
  );
}

async function waitFor({ kube, flags }: CommandContext, app: App, until: 'ready' | 'gone'): Promise<Result> {
  if (flags.direct) return runHere(kube, app, flags);
  const followed = { kind: apps, ...addressOf(app), uid: app.metadata.uid };
  const [outcome] = await follow(kube, [followed], { until, timeoutMs: flags.timeout });
  return { result: outcome?.result ?? 'timedOut', ...outcome?.summary };
}

async function runHere(kube: Kube, app: App, flags: ActionFlags): Promise<Result> {
  const { runDirect } = await import('../../workers/direct.js');
  const { createLogger } = await import('../../platform/log.js');
  const signal = flags.timeout ? AbortSignal.timeout(flags.timeout) : undefined;
  try {
    const { failed, reason, message } = await runDirect({
      kube,
      settings: flags,
      log: createLogger({ logLevel: 'error' }),
      app: addressOf(app),
      signal,
      onProgress: say,
      onOutput: showOutput,
    });
    return { result: signal?.aborted ? 'timedOut' : failed ? 'failed' : 'succeeded', reason, message };
  } catch (error) {
    if (signal?.aborted) return { result: 'timedOut' };
    throw error;
  }
}

function timedOut({ flags }: CommandContext, { metadata }: App): false {
  const next = flags.direct ? 'Run the command again to go on' : 'The work goes on; `windlass app list` shows it';
  warn(`error: Timed out waiting for ${metadata.name}. ${next}.`);
  process.exitCode = EXIT.timedOut;
  return false;
}

/** Resolves to false after a timeout. `before` is the App as it was, if there was one. */
export async function untilRunning(context: CommandContext, app: App, before: App | undefined): Promise<boolean> {
  const { kube, flags, inquiry } = context;
  const { name, namespace } = addressOf(app);
  if (flags.wait === false) {
    say(`${name} is ${before ? 'saved' : 'created'} in namespace ${namespace}.`);
    return true;
  }
  const { result, reason = '', message = 'It was deleted' } = await waitFor(context, app, 'ready');
  if (result === 'timedOut') return timedOut(context, app);
  if (result === 'succeeded') {
    inquiry.warn((await kube.get(apps, addressOf(app)))?.status?.warnings);
    say(`${name} is Running in namespace ${namespace}.`);
    return true;
  }
  const now = await kube.get(apps, addressOf(app));
  if (now && isInstalled(now)) throw new UserError(`${name} is installed as you asked, but Degraded: ${message}`);
  if (![...REFUSALS].some((refusal) => refusal === reason)) throw new UserError(`${name} failed: ${message}`);
  // There is no going back to a spec that had failed: it would only run and fail again.
  if (before && !isInstalled(before)) throw new UserError(`The cluster refused ${name}: ${message}`);
  await withdraw(context, app, before);
  throw new UserError(`The cluster refused ${name}, and nothing was changed: ${message}`);
}

/** Takes a refused write back. The cluster may refuse what passed here, since it has its own allow-list and registry. */
async function withdraw(context: CommandContext, app: App, before: App | undefined): Promise<void> {
  const { kube, flags } = context;
  const briefly = { ...context, flags: { ...flags, timeout: WITHDRAWAL_MS } };
  if (before) {
    if (before.metadata.generation === app.metadata.generation) return;
    await waitFor(briefly, await rewrite(kube, app, asDocument(before)), 'ready');
    return;
  }
  // Whatever the manifest says, volumes that an earlier install left must stay.
  if (typeof app.spec.provisioner === 'object' && app.spec.provisioner.deprovision) {
    const spec = { provisioner: { deprovision: { 'keep-vol': true } } };
    await kube.merge(apps, addressOf(app), { metadata: { uid: app.metadata.uid }, spec });
  }
  await kube.delete(apps, { ...addressOf(app), uid: app.metadata.uid });
  await waitFor(briefly, app, 'gone');
}

export async function untilGone(context: CommandContext, app: App, successMessage: string): Promise<void> {
  const { name } = app.metadata;
  if (context.flags.wait === false) return say(`${name} is being removed.`);
  const { result, message } = await waitFor(context, app, 'gone');
  if (result === 'failed') throw new UserError(`${name} is not removed: ${message}`);
  if (result === 'timedOut') timedOut(context, app);
  else say(successMessage);
}
