// Keeps one Temporal Schedule for each cron entry of the released version.
import { ScheduleAlreadyRunning, ScheduleNotFoundError } from '@temporalio/client';
import { durationMs } from '../../api/duration.js';
import type { CronCall } from '../../api/gateway.js';
import { describeRef, TASK_QUEUE } from '../../api/workflows.js';
import { Problem, problemOf } from '../../plan/problem.js';
import { areSchedulesKept, type Cron, scheduleId, wantedCrons } from '../../plan/system/cron.js';
import { temporalMessage, withDeadline } from '../../platform/temporal.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import { scheduleSpecOf } from './calendar.js';
import type { Survey, SystemOwner } from './survey.js';

/** Resolves to why Temporal would not take one, which must hold up nothing else. */
export async function keepSchedules({ owner, situation }: Survey): Promise<string | undefined> {
  const wanted = wantedCrons(situation);
  return wanted && !areSchedulesKept(situation) ? problemOf(setSchedules(owner, wanted)) : undefined;
}

export async function setSchedules(owner: SystemOwner, wanted: Map<string, Cron>): Promise<void> {
  const { status } = owner;
  const unwanted = status.schedules?.filter((key) => !wanted.has(key)) ?? [];
  if (wanted.size > 0) {
    status.schedules = [...unwanted, ...wanted.keys()];
    status.scheduled = false;
    await owner.save();
  }
  await mapConcurrently(unwanted, (key) => deleteSchedule(owner, scheduleId(owner.ref, key)));
  await mapConcurrently([...wanted.values()], (cron) => createSchedule(owner, cron));
  status.schedules = wanted.size > 0 ? [...wanted.keys()] : undefined;
  status.scheduled = wanted.size > 0 || undefined;
}

async function createSchedule({ kube, temporal, ref }: SystemOwner, cron: Cron): Promise<void> {
  const { key, app, component, path } = cron;
  const system = { namespace: ref.namespace, name: ref.name };
  const call: CronCall = { system, key, app, component, path, timeoutMs: durationMs(cron.timeout) };
  const spec = await scheduleSpecOf(cron);
  const create = (): Promise<unknown> =>
    temporal.schedule.create({
      scheduleId: scheduleId(ref, key),
      spec,
      policies: { overlap: 'SKIP', catchupWindow: '1 minute' },
      action: {
        type: 'startWorkflow',
        workflowType: 'callCron',
        workflowId: scheduleId(ref, key),
        taskQueue: TASK_QUEUE,
        args: [call],
        staticSummary: `Cron of ${describeRef(ref)}`.slice(0, 200),
      },
    });
  await kube.checkFences();
  await withDeadline(temporal, create).catch((error: unknown) => {
    if (error instanceof ScheduleAlreadyRunning) return;
    throw new Problem(`${cron.field}: Temporal has not taken its Schedule: ${temporalMessage(error)}`);
  });
}

export async function deleteSchedule(
  { kube, temporal }: Pick<SystemOwner, 'kube' | 'temporal'>,
  id: string,
): Promise<void> {
  await kube.checkFences();
  await withDeadline(temporal, () => temporal.schedule.getHandle(id).delete()).catch((error: unknown) => {
    if (!(error instanceof ScheduleNotFoundError)) throw error;
  });
}
