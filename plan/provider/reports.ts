// What a provider's status says, in each situation. Its phases and conditions are openMCP's.
import type { Reason, Report } from '../../api/conditions.js';
import type { Deployment } from '../../api/objects.js';
import type { Provider } from '../../api/provider.js';
import { isDeleted } from '../../api/requests.js';
import type { Failure } from '../../api/schema.js';
import { STEPS } from '../../api/steps/provider.js';
import { IS_SUSPENDED, undoing } from '../phrases.js';
import { isRolledOut } from '../rollout.js';
import { isUndo } from '../../api/steps/step.js';
import { digestsOf } from './workloads.js';

function report(provider: Provider, state: Report['state'], reason: Reason, message: string): Report {
  if (isDeleted(provider)) {
    const trouble = state === 'stalled' || reason === 'WaitingForCluster';
    const uninstalled = { type: 'Uninstalled', status: 'False', reason: trouble ? 'UninstallFailed' : 'Uninstalling' };
    return { phase: 'Uninstalling', state, reason, message, conditions: [uninstalled] };
  }
  const init = initialized(provider, reason);
  const conditions = [{ type: 'Initialized', ...init }];
  if (state === 'ready') return { phase: 'Ready', state, reason, message, conditions };
  if (state === 'idle') return { phase: 'Progressing', state, reason, message, conditions };
  let ready = { status: 'False', reason: 'ProviderNotReady' };
  if (state === 'stalled') ready = { status: 'False', reason: 'ProviderInstallationFailed' };
  else if (init.status !== 'True') ready = { status: 'Unknown', reason: 'ProviderInstallationPending' };
  return { phase: 'Progressing', state, reason, message, conditions: [...conditions, { type: 'Ready', ...ready }] };
}

function initialized(provider: Provider, reason: Reason): { status: string; reason: string; message?: string } {
  const { initInput, work, failure } = provider.status ?? {};
  if (initInput === digestsOf(provider).init)
    return { status: 'True', reason: 'InitCompleted', message: 'Init has completed' };
  if (reason === 'InvalidSpec' || reason === 'WaitingForCluster')
    return { status: 'False', reason: 'InitJobCreationFailed' };
  if (work?.job) return { status: 'False', reason: 'InitRunning' };
  if (work?.lastFailure || failure?.step === 'init') return { status: 'False', reason: 'InitFailed' };
  return { status: 'Unknown', reason: 'InitPending' };
}

function servingNote({ status }: Provider): string {
  if (!status?.serving) return status?.revision ? 'No version has been available yet' : 'Nothing is serving';
  const { image, generation } = status.serving;
  const version = generation ? `${image} (generation ${generation})` : image;
  return status.revision === status.lastGoodRevision ? `Serving ${version}` : `The last good version is ${version}`;
}

export function serving(provider: Provider, deployment: Deployment | undefined): Report {
  if (isRolledOut(deployment)) return report(provider, 'ready', 'ProviderReady', servingNote(provider));
  const message = `Not all pods of the Deployment ${deployment?.metadata.name} are up to date and available`;
  return report(provider, 'reconciling', 'ProviderNotReady', message);
}

export function failed(provider: Provider, { reason, message, undo }: Failure): Report {
  const sentences = [message, undo, isDeleted(provider) ? undefined : servingNote(provider)];
  return report(provider, 'stalled', reason as Reason, sentences.filter(Boolean).join('. '));
}

export function suspended(provider: Provider): Report {
  return report(provider, 'idle', 'Suspended', IS_SUSPENDED);
}

export function misplaced(provider: Provider): Report {
  const { namespace, settings } = provider.status ?? {};
  const message =
    `It runs in the namespace ${namespace}, and the provider namespace is ${settings?.namespace}. ` +
    `Start Windlass with --provider-namespace ${namespace}, or delete its Deployment there to move it`;
  return report(provider, 'stalled', 'WrongNamespace', message);
}

export function removed(provider: Provider, reason: 'Uninstalled' | 'Abandoned', message: string): Report {
  return {
    ...report(provider, 'idle', reason, message),
    conditions: [{ type: 'Uninstalled', status: 'True', reason }],
  };
}

/** A step under way. Without a reason, it is going well. */
export function working(provider: Provider, message: string, reason?: Reason): Report {
  const { work, failure } = provider.status ?? {};
  const isUndoing = !isDeleted(provider) && isUndo(work?.step);
  const state = reason === 'UndoFailed' || reason === 'ObjectConflict' ? 'stalled' : 'reconciling';
  const usual = reason ?? STEPS[work?.step ?? 'stop'].reason ?? 'Uninstalling';
  return report(provider, state, usual, isUndoing ? undoing(message, failure) : message);
}
