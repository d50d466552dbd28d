// What an App's status says, in each situation. Its phases are the original's words.
import type { App, LinkState } from '../../api/app.js';
import { describeAddress } from '../../api/app-names.js';
import { isObserved, isReady, leadingCondition, type Reason, type Report } from '../../api/conditions.js';
import { isHealthReason } from '../../api/reasons/app.js';
import { isDeleted } from '../../api/requests.js';
import type { Failure } from '../../api/schema.js';
import { type StepName, STEPS } from '../../api/steps/app.js';
import { IS_SUSPENDED } from '../phrases.js';
import { listSome } from '../problem.js';
import { isUndo } from '../../api/steps/step.js';
import { describeBackoff, isFailing } from '../work.js';
import type { UnreadyWorkload } from './health.js';
import type { OpenLink } from './links.js';

/** The reasons of a stalled App whose spec was refused before it had any effect. */
export const REFUSALS: Reason[] = [
  'InvalidSpec',
  'PackageForbidden',
  'PackageNotFound',
  'PackageInvalid',
  'ValidationFailed',
];

function report(app: App, state: Report['state'], reason: Reason, message: string): Report {
  const isNew = !app.status?.lastGoodRevision && !isDeleted(app);
  const underWay = isDeleted(app) ? 'Terminating' : isNew ? 'Installing' : 'Configuring';
  const phase = state === 'ready' ? 'Running' : state === 'stalled' ? (isNew ? 'Error' : 'Degraded') : underWay;
  return { phase, state, reason, message };
}

/** Its provisioners have carried out the present spec, whether or not it is healthy. */
export function isInstalled(app: App): boolean {
  return isReady(app) || (isObserved(app) && !isDeleted(app) && isHealthReason(leadingCondition(app)?.reason));
}

/** No provisioner has anything to do. What is left to report is the state of its links and its pods. */
export function installed(app: App, open: OpenLink[], unready: UnreadyWorkload[]): Report {
  const broken = open
    .filter(({ because }) => because)
    .map(({ to, because }) => `The link to ${to} is not in effect, because that App ${because}`);
  const needed = unready.filter(({ isTolerated }) => !isTolerated);
  const lacking = needed.map(({ message }) => message);
  if (broken.length > 0) {
    const advice = 'Restore the target, or remove the link';
    return report(app, 'stalled', 'LinkBroken', [...broken, advice, ...lacking].join('. '));
  }
  if (needed.some(({ isStuck }) => isStuck)) {
    return report(app, 'stalled', 'RolloutStuck', [...lacking, 'The rollout has passed its deadline'].join('. '));
  }
  if (needed.length > 0) {
    // Pods that the last step has started are still part of it. Pods that were ready before are a loss.
    const phase = ['Installing', 'Configuring'].find((one) => one === app.status?.phase) ?? 'Degraded';
    return { phase, state: 'reconciling', reason: 'PodsNotReady', message: lacking.join('. ') };
  }
  if (open.length > 0) {
    const targets = listSome(open.map(({ to }) => to));
    return report(app, 'reconciling', 'WaitingForLink', `Waiting for ${targets} to apply the link`);
  }
  const packages = (app.status?.packages ?? []).map(({ name, version }) => `${name}@${version}`);
  const origin = packages.length > 0 ? `Installed by ${listSome(packages)}` : 'Taken over as it was';
  const notes = unready.map(({ message }) => `${message}, which wait: false allows`);
  return report(app, 'ready', 'Running', [origin, ...notes].join('. '));
}

export function unmanaged(app: App): Report {
  return report(app, 'ready', 'Unmanaged', 'spec.provisioner is ignore, so nothing is run for it');
}

export function failed(app: App, { reason, message, undo }: Failure): Report {
  return report(app, 'stalled', reason as Reason, undo ? `${message.replace(/\.$/, '')}. ${undo}` : message);
}

export function suspended(app: App): Report {
  return report(app, 'idle', 'Suspended', IS_SUSPENDED);
}

export function stillLinked(app: App, consumers: LinkState[]): Report {
  const message =
    `It is still linked to by ${listSome(consumers.map(describeAddress))}. ` +
    'Remove those links, or set spec.provisioner.deprovision.force to true';
  return report(app, 'stalled', 'StillLinked', message);
}

export function removed(reason: 'TornDown' | 'Abandoned', message: string): Report {
  return { phase: 'Terminated', state: 'idle', reason, message };
}

/** What status says while a step goes well, and its reason once the step is stuck. */
const WORDS: Partial<Record<StepName, { says: string; stuck?: Reason }>> = {
  create: { says: 'Installing' },
  update: { says: 'Updating' },
  refresh: { says: 'Applying changed links, and putting objects back', stuck: 'RefreshFailed' },
  rollback: { says: 'Putting the last good spec back', stuck: 'UndoFailed' },
  compensate: { says: 'Removing what was installed', stuck: 'UndoFailed' },
  remove: { says: 'Removing', stuck: 'TeardownFailed' },
};

/** A step under way. One that is retried for ever is Stalled once it has failed as often as another would be tried. */
export function working(app: App, message?: string, reason?: Reason): Report {
  const { work, failure } = app.status ?? {};
  const { says = '', stuck } = (work && WORDS[work.step]) ?? {};
  const text = isUndo(work?.step)
    ? `${message ?? says}. This undoes a failure: ${failure?.message}`
    : (message ?? says);
  if (stuck && work && work.failures >= app.spec.retry.attempts && isFailing(app)) {
    const cause = message && reason ? text : `${text}. The last failure: ${work.lastFailure}`;
    const wayOut =
      work.step === 'remove' ? '. The annotation windlass.dev/abandon lets it go, leaving its objects' : '';
    return report(app, 'stalled', stuck, cause + wayOut);
  }
  return report(app, 'reconciling', reason ?? (work && STEPS[work.step].reason) ?? 'Installing', text);
}

/** Between two attempts. */
export function backingOff(app: App): Report {
  const work = app.status?.work;
  if (work?.waitsFor) return working(app, work.lastFailure, work.waitsFor as Reason);
  return working(app, work && describeBackoff(work, app.spec), 'AttemptFailed');
}
