import type { Client } from '@temporalio/client';
import type { Managed } from '../api/kind.js';
import { type System, systems } from '../api/system.js';
import { keptScheduleIds } from '../plan/system/cron.js';
import type { Logger } from '../platform/log.js';
import { isScheduleMissing, temporalMessage, withDeadline } from '../platform/temporal.js';
import { pause } from '../platform/time.js';
import type { CacheHandlers } from './kind-cache.js';

const POLL_MS = 10_000;

/** Finds the Systems whose Temporal Schedules are gone. Temporal's database can be lost, and a person can delete one. */
export class SchedulePoll {
  /** As they were cached. The workflow answers with a write to status, which replaces the cached object. */
  readonly #lost = new WeakSet<Managed>();

  constructor(
    private readonly temporal: Client,
    private readonly handlers: CacheHandlers,
    private readonly log: Logger,
  ) {}

  hasLostOne(system: Managed): boolean {
    return this.#lost.has(system);
  }

  async run(cached: () => System[], signal: AbortSignal): Promise<void> {
    for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
      await this.#poll(cached().filter(({ status }) => status?.scheduled)).catch((error: unknown) =>
        this.log.debug(`Cannot check the Schedules: ${temporalMessage(error)}`),
      );
    }
  }

  async #poll(scheduled: System[]): Promise<void> {
    const { temporal } = this;
    if (scheduled.length === 0) return;
    const listed = new Set<string>();
    await withDeadline(temporal, async () => {
      for await (const { scheduleId } of temporal.schedule.list()) listed.add(scheduleId);
    });
    for (const system of scheduled) {
      // Temporal's list lags, so it only says which ones to ask about.
      const unlisted = keptScheduleIds(system).filter((id) => !listed.has(id));
      if ((await Promise.all(unlisted.map((id) => isScheduleMissing(temporal, id)))).includes(true))
        this.#lost.add(system);
      else if (!this.#lost.delete(system)) continue;
      this.handlers.changed({ kind: systems.kind, namespace: system.metadata.namespace, name: system.metadata.name });
    }
  }
}
