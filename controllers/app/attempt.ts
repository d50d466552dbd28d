// One attempt at a step, from locking the App to recording how it went.
import { accountName } from '../../api/app-names.js';
import { clipMessage } from '../../api/conditions.js';
import type { StepName } from '../../api/steps/app.js';
import { Unavailable } from '../../apps/session.js';
import { recordSetback, type Setback } from '../../plan/app/attempts.js';
import { isStillDue } from '../../plan/app/next-move.js';
import { dropStep } from '../../plan/work.js';
import { Problem } from '../../plan/problem.js';
import { messageOf } from '../../platform/errors.js';
import { KubeError } from '../../platform/kube/errors.js';
import { PackageError, ProvisionerError, Refusal } from '../../provisioners/host/index.js';
import { applySpec } from './install.js';
import { AppLock, Interrupted } from './lock.js';
import { withLogs } from './logs.js';
import { type Listeners, Provisioning } from './provision.js';
import { compensate, uninstall } from './remove.js';
import type { AppOwner } from './revisions.js';

/** Makes an attempt at the step under way, and records the outcome in status. Resolves to what went wrong, if anything. */
export async function attemptStep(
  owner: AppOwner,
  step: StepName,
  { signal, ...listeners }: Listeners & { signal?: AbortSignal },
): Promise<string | undefined> {
  const { work } = owner.status;
  if (work?.step !== step || !isStillDue(owner.object)) return 'It was not made, because the App had changed';
  try {
    return await AppLock.during(owner, signal, (lock) => attempt(new Provisioning(lock, work.id, listeners), step));
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    owner.log.info(`Left the step ${step} unfinished: ${error.message}`);
    return `It was left unfinished: ${error.message}`;
  }
}

async function attempt(run: Provisioning, step: StepName): Promise<string | undefined> {
  const { lock } = run;
  const { owner } = lock;
  const { object, status } = owner;
  const before = status.warnings ?? [];
  let setback: Setback | undefined;
  // Those of provisioners that finished in an earlier attempt.
  if (status.packages?.some(({ finished }) => finished === run.stepId)) for (const one of before) run.warn(one);
  try {
    const succeed = await (step === 'remove' ? uninstall : step === 'compensate' ? compensate : applySpec)(run, step);
    await lock.finish(() => {
      succeed();
      status.warnings = run.warnings.size > 0 ? [...run.warnings] : undefined;
      dropStep(status);
    });
  } catch (error) {
    lock.signal.throwIfAborted();
    const cause = (setback = await withLogs(run, step, { ...setbackOf(run, error), service: run.service }));
    await lock.finish(() => status.work && recordSetback(object, status.work, cause, Date.now()));
  }
  for (const warning of run.warnings) if (!before.includes(warning)) owner.announce('ProvisionerWarning', warning);
  return setback && clipMessage(setback.message);
}

function hintFor(error: unknown, app: string): string {
  const isDenied = error instanceof KubeError && error.message.includes(`:${accountName(app)}" cannot `);
  return isDenied
    ? `. Bind a Role with get, list, create, patch and delete on them to the account ${accountName(app)}`
    : '';
}

function setbackOf({ current, redactor, address }: Provisioning, error: unknown): Setback {
  const cause = redactor.hide(messageOf(error)) + hintFor(error, address.name);
  if (error instanceof Unavailable) return { message: cause, waitsFor: error.reason, waitsOn: error.on };
  if (error instanceof PackageError) {
    const { reason } = error;
    if (reason === 'RegistryUnavailable') return { message: cause, waitsFor: reason };
    return { message: cause, isFinal: true, refusal: reason };
  }
  if (!current)
    return {
      message: cause,
      isFinal: error instanceof Problem,
      refusal: error instanceof Problem ? 'InvalidSpec' : undefined,
    };

  const how = error instanceof ProvisionerError ? error.how : error instanceof Refusal ? 'refused' : undefined;
  if (how === 'unloadable') {
    return { message: `${current.title} cannot be loaded: ${cause}`, isFinal: true, refusal: 'PackageInvalid' };
  }
  const last = how === 'died' && current.progress ? `. Its last progress: ${current.progress}` : '';
  const message = `${current.title}${current.phase} failed: ${cause}${last}`;
  const isInvalid = current.phase === 'Validate' && (how === 'threw' || how === 'refused');
  return { message, isFinal: isInvalid || how === 'refused', refusal: isInvalid ? 'ValidationFailed' : undefined };
}
