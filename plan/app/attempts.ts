// What becomes of a step after an attempt at it has gone wrong.
import type { App, AppAddress, AppWork } from '../../api/app.js';
import { clipMessage, type Reason } from '../../api/conditions.js';
import { backoffMs, describeAttempt } from '../work.js';
import { isHalfDone } from './next-move.js';
import { attemptOf } from './spec.js';

export interface Setback {
  message: string;
  /** The attempt could not be made, and so does not count. */
  waitsFor?: Reason;
  waitsOn?: AppAddress;
  /** Another attempt cannot help. */
  isFinal?: boolean;
  /** The reason to give if nothing has been changed yet. */
  refusal?: Reason;
}

const LONGEST_WAIT_MS = 30_000;

/** A create or an update gives up after its attempts. Whatever else is due is tried until it succeeds. */
export function recordSetback(app: App, work: AppWork, setback: Setback, now: number): void {
  const { waitsFor, isFinal, refusal } = setback;
  const pause = (ms: number): void => {
    work.backoff = { until: new Date(now + ms).toISOString(), generation: app.metadata.generation };
  };
  work.waitsFor = waitsFor;
  work.waitsOn = setback.waitsOn;
  if (waitsFor) {
    work.lastFailure = clipMessage(setback.message);
    work.waits = (work.waits ?? 0) + 1;
    return pause(Math.min(500 * 2 ** work.waits, LONGEST_WAIT_MS));
  }
  const limit = work.step === 'create' || work.step === 'update' ? app.spec.retry.attempts : undefined;
  work.failures += 1;
  const attempt = limit && isFinal ? '' : ` (${describeAttempt(work.failures, limit)})`;
  const message = clipMessage(setback.message.replace(/\.$/, '') + attempt);
  work.lastFailure = message;
  if (!limit || (!isFinal && work.failures < limit)) return pause(backoffMs(app.spec, work.failures));
  const reason = (!isHalfDone(app) && refusal) || (work.step === 'create' ? 'InstallFailed' : 'UpdateFailed');
  (app.status ??= {}).failure = { step: work.step, reason, message, input: attemptOf(app) };
}
