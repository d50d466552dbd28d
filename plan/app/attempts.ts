// What becomes of a step after an attempt at it has gone wrong.
import type { App, AppAddress, AppWork } from '../../api/app.js';
import { clipMessage, type Reason } from '../../api/conditions.js';
import type { KeptLog } from '../../api/schema.js';
import { STEPS } from '../../api/steps/app.js';
import { attemptLimit, describeAttempt, failAttempt } from '../work.js';
import { isHalfDone } from './next-move.js';
import { attemptOf } from './spec.js';

export interface Setback {
  message: string;
  /** Whose package was being fetched or run. */
  service?: string;
  logs?: KeptLog[];
  /** The attempt could not be made, and so does not count. */
  waitsFor?: Reason;
  waitsOn?: AppAddress;
  /** Another attempt cannot help. */
  isFinal?: boolean;
  /** The reason to give if nothing has been changed yet. */
  refusal?: Reason;
}

const LONGEST_WAIT_MS = 8000;

/** A create or an update gives up after its attempts. Whatever else is due is tried until it succeeds. */
export function recordSetback(app: App, work: AppWork, setback: Setback, now: number): void {
  const { waitsFor, isFinal, refusal } = setback;
  const { generation } = app.metadata;
  work.waitsFor = waitsFor;
  work.waitsOn = setback.waitsOn;
  if (waitsFor) {
    work.lastFailure = clipMessage(setback.message);
    work.waits = (work.waits ?? 0) + 1;
    work.backoff = {
      until: new Date(now + Math.min(500 * 2 ** work.waits, LONGEST_WAIT_MS)).toISOString(),
      generation,
    };
    return;
  }
  work.logs = setback.logs;
  const attempts = attemptLimit(STEPS[work.step], app.spec);
  const isLast = attempts !== undefined && isFinal;
  const attempt = isLast ? '' : ` (${describeAttempt(work.failures + 1, attempts)})`;
  const message = clipMessage(setback.message.replace(/\.$/, '') + attempt);
  if (failAttempt(work, message, { policy: app.spec, limit: isLast ? 0 : attempts, generation, now })) return;
  const reason = (!isHalfDone(app) && refusal) || (work.step === 'create' ? 'InstallFailed' : 'UpdateFailed');
  const parts = setback.service ? [setback.service] : undefined;
  (app.status ??= {}).failure = { step: work.step, reason, message, parts, logs: work.logs, input: attemptOf(app) };
}
