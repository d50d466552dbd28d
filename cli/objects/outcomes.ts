import type { Managed } from '../../api/kind.js';
import type { KubeObject } from '../../api/objects.js';
import { label, type Target } from '../../inspect/target.js';
import type { StatusSummary } from '../../plan/outline.js';
import type { OutputFlags } from './options.js';
import { printAs, say, warn } from './terminal.js';

export interface Outcome extends Target {
  /** An object that has not settled is `timedOut`, since that is its result if the wait ends now. */
  result: 'succeeded' | 'failed' | 'timedOut';
  /** As last seen. Undefined once it is gone. */
  object?: Managed;
  summary: StatusSummary;
}

export const EXIT = { succeeded: 0, failed: 1, timedOut: 2 };

/** Prints the result of a command that waited, and sets its exit status. `done` completes "3 of 3 …". */
export async function conclude(outcomes: Outcome[], done: string, { output }: OutputFlags): Promise<void> {
  const having = (result: Outcome['result']): Outcome[] => outcomes.filter((outcome) => outcome.result === result);
  const [failed, late] = [having('failed'), having('timedOut')];
  if (output) await printAs(output, { items: outcomes.map(resultOf) });
  else if (outcomes.length > 0) say(`${having('succeeded').length} of ${outcomes.length} ${done}.`);
  for (const outcome of [...failed, ...late]) {
    const { reason, phase, message = '' } = outcome.summary;
    const verdict = outcome.result === 'timedOut' ? 'has not settled in time, and goes on' : 'did not succeed';
    warn(`${label(outcome)} ${verdict}: ${reason ?? phase}${message && `: ${message.split('\n')[0]}`}`);
  }
  process.exitCode = failed.length > 0 ? EXIT.failed : late.length > 0 ? EXIT.timedOut : EXIT.succeeded;
}

/** What a command did to one object, short of waiting for it. */
export function receipt({ apiVersion, kind, metadata }: KubeObject, result: string): object {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name, result };
}

/** Prints the result of a command that did not wait. */
export async function acknowledge(items: object[], { output }: OutputFlags): Promise<void> {
  if (output) await printAs(output, { items });
}

function resultOf({ kind, namespace, name, result, summary, object }: Outcome): object {
  return { apiVersion: kind.apiVersion, kind: kind.kind, namespace, name, result, ...summary, status: object?.status };
}

/** Progress goes to standard error when standard output is for a program. */
export function progressPrinter({ output }: OutputFlags): (line: string) => void {
  return output ? warn : say;
}
