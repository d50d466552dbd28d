import { type App, apps } from '../../api/app.js';
import { isDeleted } from '../../api/requests.js';
import { documentOf, isUnmanaged, servicesOf } from './spec.js';
import {
  FAILED,
  NOT_STARTED,
  type Outliner,
  pointerTo,
  TORN_DOWN,
  type StatusSummary,
  type StepSummary,
  usualSummary,
} from '../outline.js';
import { attempt, Problem } from '../problem.js';

/** In the order in which they run, followed by those that are still to be removed. */
function namesOf(app: App): string[] {
  const installed = (app.status?.packages ?? []).map(({ service }) => service);
  if (isUnmanaged(app) || isDeleted(app)) return installed;
  const listed = attempt(() => servicesOf(documentOf(app)).map(({ service }) => service));
  return listed instanceof Problem ? installed : [...new Set([...listed, ...installed])];
}

function steps(app: App): StepSummary[] {
  const { packages = [], inventory = [], links = [], work, failure, lastGoodRevision } = app.status ?? {};
  const names = namesOf(app);
  const installed = (name: string): (typeof packages)[number] | undefined =>
    packages.find(({ service }) => service === name);
  const isRemoving = work?.step === 'remove' || work?.step === 'compensate';
  const current = isRemoving
    ? packages.at(-1)?.service
    : work && names.find((name) => installed(name)?.finished !== work.id);
  // A failure that names no provisioner, such as a cancellation, is of the first unfinished one, or else the App's own.
  const failed = failure && (failure.parts?.[0] ?? names.find((name) => !installed(name)?.finished) ?? names.at(-1));

  const summaryOf = (name: string): StatusSummary => {
    if (name === current) return usualSummary(app);
    if (name === failed) return work ? FAILED : { ...usualSummary(app), ...FAILED };
    const pin = installed(name);
    if (pin?.created) return { state: 'ready', phase: 'Installed', message: `${pin.name}@${pin.version}` };
    if (failure?.undo && !lastGoodRevision && names.indexOf(name) < names.indexOf(failed ?? '')) return TORN_DOWN;
    const isTakenOver = lastGoodRevision && packages.length === 0;
    return isTakenOver ? { state: 'ready', phase: 'TakenOver' } : NOT_STARTED;
  };
  return names.map((name, index) => ({
    name,
    ...summaryOf(name),
    after: names.slice(Math.max(0, index - 1), index),
    objects: [
      ...inventory.filter(({ service }) => service === name).map((entry) => pointerTo(entry, entry)),
      ...(name === app.metadata.name ? links.map((link) => pointerTo(apps, link)) : []),
    ],
  }));
}

export const appOutliner: Outliner<App> = {
  steps,
  // Only a provisioner can tell links from a spec. A link that is new waits for its target by itself.
  writtenAfter: ({ status }) => (status?.links ?? []).map((link) => pointerTo(apps, link)),
};
