// Makes a settled System unsettled for reasons that no change in the cluster tells of.
import { type Client, ScheduleNotFoundError } from '@temporalio/client';
import { canonicalJson } from '../../api/digest.js';
import { UNOBSERVED } from '../../api/schema.js';
import { type System, systems } from '../../api/system.js';
import { scheduleId } from '../../plan/system/cron.js';
import type { Kube } from '../../platform/kube/client.js';
import { ifFound } from '../../platform/kube/errors.js';
import { Reflector } from '../../platform/kube/reflector.js';
import { type Logger, Outage } from '../../platform/log.js';
import { untilReached } from '../../platform/retry.js';
import { temporalMessage, withDeadline } from '../../platform/temporal.js';
import { aborted, pause } from '../../platform/time.js';
import { gatewayUrls, type SystemSettings } from './settings.js';

const ROUND_MS = 10_000;

interface Outside {
  kube: Kube;
  temporal: Client;
  settings: SystemSettings;
  log: Logger;
}

/** Runs beside each worker, until the signal is aborted. */
export async function watchOverSystems(outside: Outside, signal: AbortSignal): Promise<void> {
  const reflector = new Reflector(outside.kube, systems, { trim, onChange: () => undefined });
  const watching = reflector.run(signal);
  await Promise.race([reflector.synced, aborted(signal)]);
  await untilReached(new Outage(outside.log, 'the cluster'), signal, () =>
    publishUrls(outside, [...reflector.values()]),
  );
  for (await pause(ROUND_MS, signal); !signal.aborted; await pause(ROUND_MS, signal)) {
    await findLostSchedules(outside, [...reflector.values()]).catch((error: unknown) =>
      outside.log.debug(`Cannot check the Schedules: ${temporalMessage(error)}`),
    );
  }
  await watching;
}

function trim(system: System): System {
  const { settings, schedules, scheduled } = system.status ?? {};
  const metadata = { ...system.metadata, managedFields: undefined, annotations: undefined };
  return { ...system, metadata, status: { settings, schedules, scheduled } };
}

/** The worker that was started last decides, and those that still run follow it. */
async function publishUrls({ kube, settings }: Outside, all: System[]): Promise<void> {
  for (const { metadata, status } of all) {
    const urls = gatewayUrls(settings, status?.settings);
    if (!status?.settings || canonicalJson(status.settings) === canonicalJson(urls)) continue;
    await ifFound(
      kube.merge(systems, metadata, { status: { observedGeneration: UNOBSERVED, settings: urls } }, 'status'),
    );
  }
}

/** Temporal's database can be lost, and a person can delete a Schedule. */
async function findLostSchedules({ kube, temporal }: Outside, all: System[]): Promise<void> {
  const scheduled = all.filter(({ status }) => status?.scheduled);
  if (scheduled.length === 0) return;
  const listed = new Set<string>();
  await withDeadline(temporal, async () => {
    for await (const schedule of temporal.schedule.list()) listed.add(schedule.scheduleId);
  });
  for (const { metadata, status } of scheduled) {
    const unlisted = status?.schedules?.map((key) => scheduleId(metadata, key)).filter((id) => !listed.has(id)) ?? [];
    // Temporal's list lags.
    if (!(await Promise.all(unlisted.map((id) => isLost(temporal, id)))).includes(true)) continue;
    const patch = { metadata: { resourceVersion: metadata.resourceVersion }, status: { scheduled: null } };
    await ifFound(kube.merge(systems, metadata, patch, 'status'));
  }
}

function isLost(temporal: Client, id: string): Promise<boolean> {
  return withDeadline(temporal, () => temporal.schedule.getHandle(id).describe()).then(
    () => false,
    (error: unknown) => error instanceof ScheduleNotFoundError,
  );
}
