import type { App } from '../../api/app.js';
import { STEPS } from '../../api/steps/app.js';
import { isCancellableStep } from '../../api/steps/step.js';
import { nextMove, workflowOf } from '../../plan/app/next-move.js';
import * as reports from '../../plan/app/reports.js';
import type { Driver } from '../driver.js';
import type { Owner } from '../owner.js';
import { backingOff, due, ended, type Moved, restWith, waiting } from '../progress.js';
import { adopt, begin, decide, readRelated, release } from './reconcile.js';
import { tidyRevisions } from './revisions.js';
import { probeCause } from './waits.js';

async function move(owner: Owner<App>): Moved {
  const next = await decide(owner);
  if (next.to === 'ignore') return ended('Ignored', next.message);
  if (next.to === 'release') return due(owner, STEPS.release);
  if (next.to === 'rest') {
    await tidyRevisions(owner);
    return restWith(owner, next.report);
  }
  if (workflowOf(owner.object) !== owner.run.type) {
    await owner.save();
    return ended('HandedOver', `${workflowOf(owner.object)} takes over`);
  }
  const { report, backoffMs } = await begin(owner, next);
  // An attempt that could not be made is waited for, and is no failure to back off from.
  const { work } = owner.status;
  if (backoffMs > 0 && work?.waitsFor) return waiting(owner, report, probeCause(owner, work, backoffMs));
  return (await backingOff(owner, owner.object.spec, () => report)) ?? due(owner, STEPS[next.step]);
}

export const appDriver: Driver<App> = {
  adopt,
  move,
  release,
  working: reports.working,
  async isCancellable({ kube, object }) {
    const next = nextMove(object, await readRelated(kube, object));
    return next.to === 'run' && isCancellableStep(STEPS, next.step);
  },
};
