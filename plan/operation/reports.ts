// What an Operation's conditions say, in each situation.
import type { AppDeployment } from '../../api/app-deployment.js';
import { isStalled, type Reason, type Report } from '../../api/conditions.js';
import type { Operation } from '../../api/operation.js';
import { isAbandoned, isDeleted } from '../../api/requests.js';
import type { Failure } from '../../api/schema.js';
import { STEPS } from '../../api/steps/operation.js';
import { awaitsApproval } from '../app-deployment/approval.js';
import * as single from '../app-deployment/reports.js';
import { undoing } from '../phrases.js';
import { listSome, NAMED_AT_MOST } from '../problem.js';
import { isUndo } from '../../api/steps/step.js';
import { isFailing } from '../work.js';
import { type Children, troubleOf } from './children.js';
import { describeExpiry } from './expiry.js';
import { countReady, messageOf } from './overview.js';

export function ready(operation: Operation, children: Children): Report {
  const message = `${countReady(operation, children)} ready`;
  const drifted = [...children].filter(([, child]) => child.status?.drift?.found).map(([name]) => name);
  const condition = { type: 'Drifted', status: 'True', reason: 'Drifted', message: `Drifted: ${listSome(drifted)}` };
  return {
    phase: 'Reconciled',
    state: 'ready',
    reason: 'Provisioned',
    message,
    conditions: drifted.length > 0 ? [condition] : [],
  };
}

export function suspended(operation: Operation): Report {
  return { ...single.suspended(operation), phase: isDeleted(operation) ? 'Deleting' : 'Reconciling' };
}

export const { failed } = single;

/** What an AppDeployment says of its own undo that the Operation's account makes needless. */
const ROUTINE_UNDO =
  /\. (It was undone by [\w ]+|Nothing ran, [\w ]+|Nothing was undone, because (onFailure|this object) [\w ]+)$/;

export function failureOf(
  children: Children,
  [name = '', ...others]: string[],
  input: string,
  isKept = false,
): Failure {
  const also = others.length > 0 ? ` (as did ${listSome(others)})` : '';
  const child = children.get(name);
  // If its own undo is failing too, the Operation's undo takes that over and reports on it.
  const cause = isUndo(child?.status?.work?.step) && !isKept ? child?.status?.failure?.message : undefined;
  const message = `Application ${name} failed${also}: ${cause ?? messageOf(child, 2000).replace(ROUTINE_UNDO, '')}`;
  return { step: 'provision', reason: 'ProvisionFailed', message, parts: [name, ...others], input };
}

export function undone(how: string, spared: Children): string {
  const but = `. These remain, as kept, protected, restored or needed by one that is: ${listSome([...spared.keys()])}`;
  return `It was undone: ${how}${spared.size > 0 ? but : ''}`;
}

export function expired(operation: Operation): Report {
  const message = `Expired at ${describeExpiry(operation)}, and torn down. A later ttl or expireAt provisions it anew`;
  return { phase: 'Expired', state: 'idle', reason: 'Expired', message };
}

export function behind(predecessors: AppDeployment[]): Report {
  const names = listSome(predecessors.map(({ metadata }) => metadata.name).sort());
  const message = `Waiting for what an earlier Operation of this name left to be torn down: ${names}`;
  return { phase: 'Reconciling', state: 'reconciling', reason: 'WaitingForPredecessor', message };
}

export function deleted(operation: Operation): Report {
  if (!isAbandoned(operation)) return { phase: 'Deleted', state: 'idle', reason: 'TornDown', message: 'Torn down' };
  const message = 'Let go without teardown, as windlass.dev/abandon asks. What its applications provisioned remains';
  return { phase: 'Deleted', state: 'idle', reason: 'Abandoned', message };
}

function quote({ status }: Operation, children: Children, names: string[]): string {
  const withCause = (name: string): boolean => !status?.failure?.parts?.includes(name);
  const quoted = names
    .slice(0, NAMED_AT_MOST)
    .map((name) => `${name}: ${messageOf(children.get(name), 600, withCause(name))}`);
  return quoted.join('; ') + (names.length > NAMED_AT_MOST ? '; and others' : '');
}

export function underWay(operation: Operation, children: Children, names: string[]): Report {
  const message = `${countReady(operation, children)} ready. ${quote(operation, children, names)}`;
  return working(
    operation,
    message,
    names.flatMap((name) => children.get(name) ?? []).some(awaitsApproval) ? 'AwaitingApproval' : undefined,
  );
}

export function removing(operation: Operation, children: Children, leaving: Children): Report {
  // One whose provision is still ending has no trouble with its teardown.
  const active = [...leaving].filter(([, child]) => child.status?.work);
  const stuck = [...leaving].filter(([, child]) => child.status?.work?.step !== 'provision' && troubleOf(child));
  const shown = [stuck, active].find((some) => some.length > 0) ?? [...leaving];
  const message = `${leaving.size} left to tear down. ${quote(
    operation,
    children,
    shown.map(([name]) => name),
  )}`;
  const [, worst] = stuck.find(([, child]) => isStalled(child)) ?? stuck[0] ?? [];
  if (!worst) return working(operation, message);
  // A wait for the cluster can pass by itself, so an undo has not failed for that.
  const failing = troubleOf(worst) !== 'WaitingForCluster' && isUndo(operation.status?.work?.step);
  if (failing) return working(operation, message, 'UndoFailed');
  return { ...working(operation, message, troubleOf(worst)), state: isStalled(worst) ? 'stalled' : 'reconciling' };
}

/** A step under way. Without a reason, it is going well. */
export function working(operation: Operation, message: string, reason?: Reason): Report {
  const { work, failure } = operation.status ?? {};
  const usual = {
    state: 'reconciling',
    reason: reason ?? STEPS[work?.step ?? 'provision'].reason ?? 'Provisioning',
  } as const;
  if (isDeleted(operation) || work?.step === 'expire') return { ...usual, phase: 'Deleting', message };
  if (!isUndo(work?.step)) return { ...usual, phase: 'Reconciling', message };
  // Failed is shown once the undo is over, or has itself failed.
  const withCause = undoing(message, failure);
  return isFailing(operation) || reason === 'UndoFailed'
    ? { phase: 'Failed', state: 'stalled', reason: 'UndoFailed', message: withCause }
    : { ...usual, phase: 'Reconciling', message: withCause };
}
