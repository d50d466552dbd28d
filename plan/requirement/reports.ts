// What a Requirement's status says, in each situation.
import type { Blueprint } from '../../api/blueprint.js';
import { leadingCondition, type Reason, type Report } from '../../api/conditions.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import type { Requirement, RequirementStatus } from '../../api/requirement.js';
import type { Failure } from '../../api/schema.js';
import { REQUIREMENT_STEPS } from '../../api/steps/environment.js';
import { usualSummary } from '../outline.js';

/** With the conditions that the original operator's users look for. */
export function report({ status }: Requirement, usual: Report): Report {
  const acquired = {
    type: 'CachedOpAcquired',
    status: status?.fromPool ? 'True' : 'False',
    reason: status?.fromPool ? 'CacheHit' : 'CacheMiss',
  };
  const ready = { type: 'OperationReady', status: usual.state === 'ready' ? 'True' : 'False', reason: usual.reason };
  const source = status?.fromPool ? 'Its Operation came from a pool' : 'Its Operation was made for it';
  return { ...usual, conditions: [ready, ...(status?.operationUid ? [{ ...acquired, message: source }] : [])] };
}

export function working(requirement: Requirement, message: string, reason?: Reason): Report {
  const { work, operationName } = requirement.status ?? {};
  const phase =
    isDeleted(requirement) || work?.step === 'expire' ? 'Deleting' : (work ?? operationName) ? 'Operating' : 'Pending';
  const usual = REQUIREMENT_STEPS[work?.step ?? 'provision'].reason ?? 'Provisioning';
  return report(requirement, { phase, state: 'reconciling', reason: reason ?? usual, message });
}

export function stalled(requirement: Requirement, reason: Reason, message: string): Report {
  return report(requirement, {
    phase: isDeleted(requirement) ? 'Deleting' : 'Failed',
    state: 'stalled',
    reason,
    message,
  });
}

export function ready(requirement: Requirement): Report {
  const { ready: count, failedRevision, blueprintRevision } = requirement.status ?? {};
  const note = failedRevision
    ? `. It stays on revision ${blueprintRevision}, because revision ${failedRevision.number} failed`
    : '';
  return report(requirement, {
    phase: 'Ready',
    state: 'ready',
    reason: 'Provisioned',
    message: `${count} ready${note}`,
  });
}

/** What its Operation says, for as long as that is not Ready. */
export function following(requirement: Requirement, operation: Operation): Report {
  const { state, reason = 'Unobserved', message = '' } = usualSummary(operation);
  if (reason === 'Unobserved')
    return working(requirement, isDeleted(operation) ? 'Its teardown is about to begin' : 'Starting');
  const isStalled = state === 'failed' && leadingCondition(operation)?.type === 'Stalled';
  if (isStalled) return stalled(requirement, reason as Reason, message);
  return { ...working(requirement, message, reason as Reason), ...(reason === 'Suspended' && { state: 'idle' }) };
}

/** The progress of its applications, without their outputs. */
export function progressOf(
  operation: Operation | undefined,
): Pick<RequirementStatus, 'applications' | 'ready' | 'operationId'> {
  const { applications, ready: count, operationId } = operation?.status ?? {};
  return {
    operationId,
    ready: count,
    applications: applications?.map(({ name, phase, reason, message }) => {
      const { dependencies } = operation?.spec.applications.find((one) => one.name === name) ?? {};
      return { name, phase, reason, message, dependencies };
    }),
  };
}

export function lost(operationName: string): Failure {
  const message = `Its Operation ${operationName} is gone or is another's. A retry orders a new environment`;
  return { step: 'provision', reason: 'EnvironmentLost', message };
}

/** No rollout moves an environment that has failed, so it is told when its Blueprint may have been mended. */
export function withNewerRevision({ status }: Requirement, usual: Report, blueprint: Blueprint | undefined): Report {
  const [own = Infinity, offered = 0] = [status?.blueprintRevision, blueprint?.status?.defaultRevision];
  const hint = `It is on revision ${own}. To use the newer one, set spec.blueprint.revision to ${offered} or order again`;
  return usual.state === 'stalled' && offered > own ? { ...usual, message: `${usual.message}. ${hint}` } : usual;
}
