// The part of an Operation's status that mirrors its AppDeployments, and the marks that `kubectl replace` would remove.
import type { AppDeployment } from '../../api/app-deployment.js';
import { isObserved, isReady, leadingCondition } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import type { ApplicationStatus, Operation, OperationStatus } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { excerpt } from '../../api/text.js';
import { awaitsApproval } from '../app-deployment/approval.js';
import { isProtected, whyRetained } from '../app-deployment/deletion-policy.js';
import { holdsOn } from '../app-deployment/holds.js';
import { needsAdoption } from '../app-deployment/takeover.js';
import { withoutCause } from '../phrases.js';
import { isRestored, provisionerOf } from '../restore.js';
import { hasTeardown } from '../step-types/order.js';
import { type Children, troubleOf } from './children.js';
import { describeExpiry } from './expiry.js';

export type Overview = Pick<OperationStatus, 'ready' | 'applications' | 'expiresAt' | 'owesTeardown' | 'provisionedBy'>;

/** With more, the object could outgrow what etcd stores. */
const OUTPUT_BYTES = 256 * 1024;

export function overviewOf(operation: Operation, children: Children): Overview {
  const { spec } = operation;
  let room = OUTPUT_BYTES;
  const describe = (name: string): ApplicationStatus => {
    const child = children.get(name);
    if (!child) return withoutChild(operation, name);
    const { outputs, secretOutputs: secret } = child.status ?? {};
    const published = { outputs, secretOutputs: secret && { secretName: secret.secretName, keys: secret.keys } };
    room -= new TextEncoder().encode(JSON.stringify(published)).length;
    const message = isReady(child) ? undefined : messageOf(child);
    const marks = {
      held: holdsOn(child).includes('order') || undefined,
      protected: isProtected(child) || undefined,
      retained: (whyRetained(child) && child.status?.owesTeardown) || undefined,
      approval: child.spec.approval,
      drift: child.status?.drift?.found
        ? excerpt(child.status.drift.summary ?? 'The plan finds changes', 600)
        : undefined,
      marks: copyOfMarks(child),
      accepted: child.metadata.annotations?.[ANNOTATION.accepted],
    };
    return {
      name,
      appDeployment: child.metadata.name,
      phase: phaseOf(child),
      reason: troubleOf(child) ?? (awaitsApproval(child) ? 'AwaitingApproval' : undefined),
      message,
      ...marks,
      ...(room >= 0 && published),
    };
  };
  return {
    ready: countReady(operation, children),
    applications: [...new Set([...spec.applications.map(({ name }) => name), ...[...children.keys()].sort()])].map(
      describe,
    ),
    expiresAt: describeExpiry(operation),
    owesTeardown: [...children.values()].some(mayOweTeardown),
    provisionedBy: isRestored(operation) ? provisionerOf(operation) : undefined,
  };
}

function copyOfMarks({ metadata: { annotations = {} } }: AppDeployment): Record<string, string> | undefined {
  const keys: string[] = [ANNOTATION.formerNames, ANNOTATION.mayReplace, ANNOTATION.retained];
  const marks = Object.entries(annotations).filter(([key]) => keys.includes(key));
  return marks.length > 0 ? Object.fromEntries(marks) : undefined;
}

/** The applications whose failure the Operation reports. A failure that release 0.1 recorded has only its message. */
export function failedApplications({ status }: Operation): string[] {
  const { parts, message = '' } = status?.failure ?? {};
  return parts ?? /^Application (\S+) failed/.exec(message)?.slice(1) ?? [];
}

/** Only its last entry in status tells whether the application has had an AppDeployment. */
function withoutChild(operation: Operation, name: string): ApplicationStatus {
  const { work, applications } = operation.status ?? {};
  if (failedApplications(operation).includes(name))
    return { name, phase: 'Failed', message: 'It failed, and was torn down' };
  if (work?.step === 'provision') return { name, phase: 'Pending' };
  const { phase = 'NotStarted', appDeployment, retained } = applications?.find((last) => last.name === name) ?? {};
  if (retained) return { name, phase: 'Retained' };
  if (appDeployment || phase === 'Failed') return { name, phase: 'TornDown' };
  // That keeps the Absent of release 0.1, which can mean either.
  return { name, phase: phase === 'Pending' ? 'NotStarted' : phase };
}

export function countReady({ spec }: Operation, children: Children): string {
  const present = spec.applications.flatMap(({ name }) => children.get(name) ?? []);
  return `${present.filter(isReady).length}/${spec.applications.length}`;
}

function phaseOf(child: AppDeployment): string {
  if (isDeleted(child)) return 'Deleting';
  return (child.status?.observedGeneration === child.metadata.generation && child.status.phase) || 'Pending';
}

/** Without `withCause`, a failure that the child is undoing is left out, because the Operation's own message has it. */
export function messageOf(child: AppDeployment | undefined, limit = 600, withCause = true): string {
  const said = child && isObserved(child) ? leadingCondition(child)?.message : undefined;
  if (!child || said === undefined) return child && isDeleted(child) ? 'Being deleted' : 'Starting';
  return excerpt(withCause ? said : withoutCause(said, child.status?.failure), limit);
}

/** One that Windlass has yet to look at can start its Job before the Operation hears of it. */
function mayOweTeardown(child: AppDeployment): boolean {
  const { metadata, spec, status } = child;
  if (!hasTeardown(spec) || whyRetained(child) || metadata.annotations?.[ANNOTATION.abandon] === 'true') return false;
  return Boolean(status?.owesTeardown) || status?.work?.job !== undefined || !isObserved(child) || needsAdoption(child);
}
