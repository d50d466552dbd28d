// The Temporal Schedules that a System's release asks for.
import { digest } from '../../api/digest.js';
import type { System } from '../../api/system.js';
import type { CronAdapter, SystemDeployment } from '../../api/system-deployment.js';
import { fitId, ID_LENGTH, unshortenedId } from '../../api/workflows.js';
import type { Situation } from './situation.js';

export interface Cron extends CronAdapter {
  app: string;
  field: string;
  /** It names no version, so a release leaves alone the Schedules that it does not change. */
  key: string;
}

export function cronsOf({ spec }: SystemDeployment): Cron[] {
  return Object.entries(spec.apps).flatMap(([app, { adapters }]) =>
    (adapters?.cron ?? []).map((cron, index) => ({
      ...cron,
      app,
      field: `spec.apps.${app}.adapters.cron[${index}]`,
      key: `${cron.component}-${digest([app, cron], 10)}`,
    })),
  );
}

/** Undefined if they cannot be known, because the released version has been lost. */
export function wantedCrons(situation: Situation): Map<string, Cron> | undefined {
  const version = situation.versionOf(situation.released);
  if (situation.released && !version) return undefined;
  return new Map((version ? cronsOf(version) : []).map((cron) => [cron.key, cron]));
}

export function areSchedulesKept(situation: Situation): boolean {
  const { schedules = [], scheduled } = situation.system.status ?? {};
  const wanted = wantedCrons(situation);
  if (!wanted) return true;
  return schedules.length === wanted.size && schedules.every((key) => scheduled && wanted.has(key));
}

type SystemAddress = Pick<System['metadata'], 'namespace' | 'name'>;

/** Temporal runs a Schedule as a workflow with this before its ID. The time that it adds to each tick's ID is shorter. */
const SCHEDULER_PREFIX = 'temporal-sys-scheduler:';

export function scheduleId(system: SystemAddress, key: string): string {
  return fitId(unshortenedScheduleId(system, key), ID_LENGTH - SCHEDULER_PREFIX.length);
}

/** Release 0.1.0 gave this to Temporal, however long it was. */
export function unshortenedScheduleId({ namespace, name }: SystemAddress, key: string): string {
  return `${unshortenedId({ kind: 'System', namespace, name })}/cron/${key}`;
}

/** The Schedules that status says are in Temporal. */
export function keptScheduleIds({ metadata, status }: System): string[] {
  return status?.scheduled ? (status.schedules ?? []).map((key) => scheduleId(metadata, key)) : [];
}
