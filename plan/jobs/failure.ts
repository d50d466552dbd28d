// Says in one message why a Job failed.
import { formatDuration } from '../../api/duration.js';
import type { Job, Pod } from '../../api/objects.js';
import { FAILURE_CONDITIONS, isOver, jobCondition } from './observe.js';
import { declaredContainers, inOrder, mayHaveRun } from './pods.js';

export interface FailedContainer {
  pod: Pod;
  name: string;
  exitCode: number;
  reason?: string;
  message?: string;
}

const TAIL_LENGTH = 1000;

export function lastFailedContainer(pods: Pod[]): FailedContainer | undefined {
  for (const pod of inOrder(pods).reverse().filter(mayHaveRun)) {
    for (const { name, state, lastState } of [
      ...declaredContainers(pod),
      ...(pod.status?.initContainerStatuses ?? []),
    ]) {
      const exit = [state?.terminated, lastState?.terminated].find(
        (end) => end && end.exitCode !== 0 && end.reason !== 'ContainerStatusUnknown',
      );
      if (exit) return { pod, name, exitCode: exit.exitCode, reason: exit.reason, message: exit.message };
    }
  }
  return undefined;
}

export interface FailureEvidence {
  /** What to call the Job. */
  subject: string;
  job: Job | undefined;
  pods: Pod[];
  /** What kept its pod from starting, when last seen. */
  blocked?: string;
  /** What the failed container said last. */
  lastWords?: string;
}

export function describeFailure({ subject, job, pods, blocked, lastWords }: FailureEvidence): string {
  const condition = jobCondition(job, ...FAILURE_CONDITIONS);
  const deadline = formatDuration((job?.spec?.activeDeadlineSeconds ?? 0) * 1000);
  let what = 'failed';
  if (condition?.reason === 'DeadlineExceeded') what = `timed out after ${deadline}`;
  else if (!condition && isOver(job)) what = 'was deleted before it finished';
  else if (!condition) what = 'has a pod that failed';

  const failed = lastFailedContainer(pods);
  const evicted = inOrder(pods).at(-1)?.status?.message;
  const cause = blocked ?? (failed ? describeExit(failed, lastWords) : (evicted ?? condition?.message));
  return `${subject} ${what}${cause ? `: ${cause}` : ''}`;
}

export function describeExit({ name, exitCode, reason }: FailedContainer, lastWords = ''): string {
  const why = reason && reason !== 'Error' ? ` (${reason})` : '';
  const tail = printableTail(lastWords);
  return `container ${name} ended with exit code ${exitCode}${why}${tail ? `: ${tail}` : ''}`;
}

/** One line without control codes, since it ends up in terminals and tables. */
function printableTail(text: string): string {
  const plain = text
    // eslint-disable-next-line no-control-regex -- colour codes begin with ESC
    .replace(/\u001b\[[0-9;]*[A-Za-z]/g, '')
    .trim()
    .replace(/[\r\n]+/g, ' | ')
    .replace(/\p{Cc}/gu, ' ');
  const characters = [...plain];
  return characters.length <= TAIL_LENGTH ? plain : `…${characters.slice(-TAIL_LENGTH).join('')}`;
}

const SHORTEST_SECRET = 4;

/** Hides each secret as it is, as JSON would quote it, and line by line. Shorter ones would match everywhere. */
export function redact(text: string, secrets: string[]): string {
  const forms = secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), ...secret.split(/\r?\n/)]);
  return forms
    .filter((form) => form.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((hidden, form) => hidden.replaceAll(form, '[redacted]'), text);
}

/** Hides what follows `password:` or `"password"=` on a line, for values that were never stored anywhere. */
export function redactAssignments(text: string, keys: string[]): string {
  return keys.reduce((hidden, key) => {
    const name = key.replace(/[^a-z0-9]/gi, '.');
    return hidden.replace(new RegExp(`(${name}\\\\?["']?\\s*[:=]).*`, 'gi'), '$1 [redacted]');
  }, text);
}
