import { homeOf, type Kind, type Managed } from '../../api/kind.js';
import { jobs } from '../../api/objects.js';
import { pointerTo, type StatusSummary, type StepSummary, usualSummary } from '../outline.js';

/** The step whose Jobs have this role. `settled` says where it stands while none of them runs. */
export function jobStep({ jobName }: Kind, object: Managed, role: string, settled: StatusSummary): StepSummary {
  const { work, jobCounts } = object.status ?? {};
  const count = jobCounts?.[role];
  const running = work?.job?.role === role ? work.job.name : undefined;
  const name = running ?? (count && jobName?.(role, object.metadata.name, count, false));
  const objects = name ? [pointerTo(jobs, { namespace: homeOf(object), name })] : [];
  return { name: role, objects, ...(running ? whileRunning(object) : settled) };
}

/** That a Job runs says least, so any other news comes first. */
function whileRunning(object: Managed): StatusSummary {
  const summary = usualSummary(object);
  if (summary.reason === 'Unobserved') return { state: 'working', phase: 'Running' };
  return summary.state === 'working' && summary.phase !== 'RollingBack' ? { ...summary, phase: 'Running' } : summary;
}
