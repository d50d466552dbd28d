import { ALL_KINDS } from './kinds.js';

/**
 * Raise this with any change to an object's workflows that earlier histories would not replay on. A watcher then ends
 * the runs of earlier formats, and new ones carry on from status. `applyResource`, `deleteResource` and `callCron` have
 * no status to start again from, so they must go on replaying.
 */
export const RUN_FORMAT = 2;

/** The memo field in which the watcher notes the format of a run that it starts. Runs of format 1 have none. */
export const RUN_FORMAT_MEMO = 'windlassRunFormat';

/** The reason with which such a run is terminated. */
export const UPGRADED =
  'Windlass was upgraded. A new run carries on from where this one was, and repeats no finished step.';

/** The workflow types that the format applies to. */
export const OBJECT_WORKFLOWS = [...new Set(ALL_KINDS.flatMap(({ workflows }) => Object.values(workflows)))];

export function isOutdatedRun({ type, memo }: { type: string; memo?: Record<string, unknown> }): boolean {
  return OBJECT_WORKFLOWS.includes(type) && Number(memo?.[RUN_FORMAT_MEMO] ?? 1) < RUN_FORMAT;
}
