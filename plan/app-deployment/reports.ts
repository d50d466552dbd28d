// What an AppDeployment's status says, in each situation.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Reason, Report } from '../../api/conditions.js';
import type { Managed } from '../../api/kind.js';
import { REASONS } from '../../api/kinds.js';
import { isAbandoned, isDeleted } from '../../api/requests.js';
import type { Plan } from '../../api/safe-changes.js';
import type { Failure } from '../../api/schema.js';
import { STEPS } from '../../api/steps/app-deployment.js';
import { IS_SUSPENDED, undoing } from '../phrases.js';
import { isFailing } from '../work.js';
import { whyRetained } from './deletion-policy.js';
import { inputDigest, sameProvision } from './dependencies.js';
import { driftConditions } from './drift.js';
import { type Hold, operationOf } from './holds.js';
import { applicationNameOf, applicationPath, withoutOperationId } from './names.js';

/** `trouble` is what holds up a check for drift, which leaves the object Ready. */
export function ready(app: AppDeployment, trouble?: string): Report {
  const conditions = driftConditions(app, trouble);
  return { phase: 'Ready', state: 'ready', reason: 'Provisioned', message: 'Provisioned', conditions };
}

export function awaitingApproval(app: AppDeployment, { id, summary }: Plan): Report {
  const command = `windlass approve ${nameForCommands(app)} -n ${app.metadata.namespace} --plan ${id}`;
  return working(
    app,
    `Waiting for approval${summary ? ` of: ${summary}` : ''}. To give it, run \`${command}\``,
    'AwaitingApproval',
  );
}

export function deletedWhileProtected(): Report {
  const message = 'It is not torn down, because its deletionPolicy is Protect. Change that to Teardown or Retain';
  return { phase: 'Deleting', state: 'stalled', reason: 'Protected', message };
}

function nameForCommands(app: AppDeployment): string {
  const application = applicationNameOf(app);
  return application ? applicationPath(application) : `appdeployment/${app.metadata.name}`;
}

export function waitingForDependencies(names: string): Report {
  return { phase: 'Pending', state: 'reconciling', reason: 'WaitingForDependencies', message: `Waiting for ${names}` };
}

export function waitingForDependants(names: string): Report {
  const message = `Waiting for its dependants to be deleted first: ${names}`;
  return { phase: 'Deleting', state: 'reconciling', reason: 'WaitingForDependants', message };
}

export function cycle(path: string[]): Report {
  const message = `spec.dependencies form a cycle: ${path.join(' -> ')}`;
  return { phase: 'Failed', state: 'stalled', reason: 'DependencyCycle', message };
}

export function suspended(app: Managed): Report {
  return { phase: isDeleted(app) ? 'Deleting' : 'Pending', state: 'idle', reason: 'Suspended', message: IS_SUSPENDED };
}

export function held(app: AppDeployment, hold: Hold): Report {
  const why =
    hold === 'order' ? 'until the applications before it have been updated' : 'which is suspended or cancelled';
  return { ...suspended(app), message: `Held back by its Operation, ${why}` };
}

export function failed(app: Managed, { reason, message, undo }: Omit<Failure, 'step'>): Report {
  const phase = isDeleted(app) ? 'Deleting' : 'Failed';
  return { phase, state: 'stalled', reason: reason as Reason, message: undo ? `${message}. ${undo}` : message };
}

export function deleted(app: AppDeployment): Report {
  const { owesTeardown, jobCounts, secretOutputs } = app.status ?? {};
  const secret = secretOutputs ? `, and so does the Secret ${secretOutputs.secretName}` : '';
  if (isAbandoned(app)) {
    const message = `Let go without teardown, as windlass.dev/abandon asks. What was provisioned remains${secret}`;
    return { phase: 'Deleted', state: 'idle', reason: 'Abandoned', message };
  }
  if (owesTeardown && whyRetained(app)) {
    const message = `Let go without teardown, because ${whyRetained(app)}. What was provisioned remains${secret}`;
    return { phase: 'Deleted', state: 'idle', reason: 'Retained', message };
  }
  const done = jobCounts?.teardown ? 'Torn down' : 'There was nothing to tear down';
  const message = owesTeardown ? 'It has no teardown, so what was provisioned remains' : done;
  return { phase: 'Deleted', state: 'idle', reason: 'TornDown', message };
}

/** A step cannot start for these reasons until a person acts. */
const NEEDS_A_PERSON: (Reason | undefined)[] = ['InvalidSpec', 'SecretMissing', 'NamespaceTerminating'];

export function secretMissing(app: AppDeployment, missing: string): Report {
  const mend = 'Create it again, or edit the teardown to do without it';
  const giveUp = `Or remove by hand whatever was provisioned, and ${abandoning(app, nameForCommands(app))}`;
  return working(app, `The teardown needs ${missing}, which is gone. ${mend}. ${giveUp}`, 'SecretMissing');
}

export function namespaceTerminating(app: AppDeployment): Report {
  const operation = operationOf(app);
  const whole = operation ? `operation/${operation.name}` : `appdeployment/${app.metadata.name}`;
  const cause = 'The namespace is being deleted, so no Job can run in it';
  return working(
    app,
    `${cause}. Remove by hand whatever was provisioned, and ${abandoning(app, whole)}`,
    'NamespaceTerminating',
  );
}

function abandoning(app: AppDeployment, object: string): string {
  const command = `run \`windlass abandon ${object} -n ${app.metadata.namespace}\`, which sets windlass.dev/abandon=true`;
  return isDeleted(app) ? command : `${command}. Then delete it`;
}

/** A step under way. Without a reason, it is going well. */
export function working(app: AppDeployment, text: string, reason?: Reason): Report {
  const message = withoutOperationId(app, text);
  if (isOnlyChecked(app)) return ready(app, reason && REASONS[reason] === 'Warning' ? message : undefined);
  return { ...underWay(app, message, reason), conditions: driftConditions(app) };
}

/** An edit or a rerun that comes during a check is not carried out yet, so the object is no longer Ready then. */
function isOnlyChecked(app: AppDeployment): boolean {
  const { work, checkedGeneration, appliedInput } = app.status ?? {};
  const isUnchanged = checkedGeneration === app.metadata.generation && !isDeleted(app);
  return work?.step === 'check' && isUnchanged && sameProvision(appliedInput, inputDigest(app, []));
}

function underWay(app: AppDeployment, message: string, reason?: Reason): Report {
  const { work, failure } = app.status ?? {};
  const usual = reason ?? STEPS[work?.step ?? 'provision'].reason ?? 'Provisioning';
  if (isDeleted(app)) {
    const failing = work?.step === 'teardown' && reason === 'AttemptFailed' && isFailing(app);
    const state = NEEDS_A_PERSON.includes(reason) ? 'stalled' : 'reconciling';
    return { phase: 'Deleting', state, reason: failing ? 'TeardownFailed' : usual, message };
  }
  if (!work || work.step === 'plan' || work.step === 'check')
    return { phase: 'Pending', state: 'reconciling', reason: usual, message };
  if (work.step === 'provision') return { phase: 'Deploying', state: 'reconciling', reason: usual, message };
  // Failed is shown once the undo is over, or has itself failed, so whoever sees it need not wonder what still runs.
  const withCause = undoing(message, failure);
  return isFailing(app) || NEEDS_A_PERSON.includes(reason)
    ? { phase: 'Failed', state: 'stalled', reason: 'UndoFailed', message: withCause }
    : { phase: 'Deploying', state: 'reconciling', reason: usual, message: withCause };
}
