// A System's timeline has a row for each version that is deployed, published or drained.
import type { Outcome, Row } from '../../api/progress.js';
import { type StepName, STEPS } from '../../api/steps/system.js';
import type { System, VersionRecord } from '../../api/system.js';
import { STOPPED } from '../rows.js';

export function versionRows({ status }: System): Row[] {
  return (status?.versions ?? []).flatMap(rowsOf);
}

function rowsOf({ uid, version, state, failure, retry }: VersionRecord): Row[] {
  const row = (step: StepName, outcome?: Outcome): Row => {
    const title = `${STEPS[step].title} version ${version}`;
    return { id: `${step}/${uid}`, step, title, outcome, ifGone: STOPPED, mark: retry };
  };
  const done = (step: StepName, message: string): Row => row(step, { result: 'succeeded', message });
  const deployed = done('deploy', 'Its components are available');
  switch (state) {
    case 'Deploying':
      return [row('deploy')];
    case 'Failed': {
      const message = `Version ${version} failed: ${failure?.message}`;
      const finalReason = failure?.reason === 'Cancelled' ? undefined : failure?.reason;
      return [row('deploy', { result: 'failed', message, finalReason })];
    }
    case 'Publishing':
      return [deployed, row('publish')];
    case 'Ready':
      return [deployed, done('publish', 'Every gateway has its routes')];
    case 'Draining':
      return [row('drain')];
    case 'Drained':
      return [done('drain', 'Its requests have ended, or spec.drainTimeout has passed')];
    default:
      return [];
  }
}
