// Finds out when a wait is over whose cause no watch can see, such as a missing right or a webhook's refusal.
import type { Client } from '@temporalio/client';
import pMap from 'p-map';
import { isOutdatedRun } from '../api/run-format.js';
import { TASK_QUEUE, WAKE_SIGNAL } from '../api/workflows.js';
import { type Logger, Outage } from '../platform/log.js';
import { untilReached } from '../platform/retry.js';
import { listRuns, signalIfRunning } from '../platform/temporal.js';
import { aborted, pause } from '../platform/time.js';

export interface Probe {
  /** Names the cause. Runs with the same key share one request, and are woken together. */
  key: string;
  /** Asks again, without any effect, and says whether the answer differs from the one that the run got. */
  hasChanged(): Promise<boolean>;
  /** The watcher sees this cause too, so the probe only covers a cache that lagged or a watch that was refused. */
  isBackup?: boolean;
}

/** By workflow ID. */
type Waiters = Map<string, Probe & { expires: number }>;

const INTERVAL_MS = { usual: 5000, backup: 60_000 };

/** A run that still waits has looked again by then. One that has not was terminated, or has moved to another worker. */
const LIFETIME_MS = 60 * 60_000;

/** Repeats probes in the worker's memory, which costs no Temporal action, and signals the runs when an answer changes. */
export class Prober {
  readonly #waiters = new Map<string, Waiters>();

  constructor(
    private readonly temporal: Client,
    private readonly log: Logger,
    private readonly stop: AbortSignal,
  ) {}

  /** Probes are lost with their process. A run that is woken looks again, and so leaves new ones with a live worker. */
  async run(): Promise<void> {
    await untilReached(new Outage(this.log, 'Temporal'), this.stop, async () => {
      const query = `ExecutionStatus = 'Running' AND TaskQueue = '${TASK_QUEUE}'`;
      const runs = (await listRuns(this.temporal, query)).filter((run) => !isOutdatedRun(run));
      await pMap(runs, ({ workflowId }) => this.#signal(workflowId), { concurrency: 8 });
    }).catch(() => undefined);
    await aborted(this.stop);
    await Promise.allSettled([...this.#waiters.values()].map((waiters) => this.#wake(waiters)));
  }

  add(workflowId: string, probe: Probe): void {
    const known = this.#waiters.get(probe.key);
    const waiters: Waiters = known ?? new Map<string, never>();
    this.#waiters.set(probe.key, waiters.set(workflowId, { ...probe, expires: Date.now() + LIFETIME_MS }));
    if (!known) void this.#repeat(probe, waiters);
  }

  forget(workflowId: string): void {
    for (const waiters of this.#waiters.values()) waiters.delete(workflowId);
  }

  /** Starts fast and slows down. It outlasts a wake-up, so runs that come back with the same cause stay at the slow pace. */
  async #repeat({ key, isBackup }: Probe, waiters: Waiters): Promise<void> {
    const longest = isBackup ? INTERVAL_MS.backup : INTERVAL_MS.usual;
    for (let delay = longest / 16; ; delay = Math.min(delay * 2, longest)) {
      await pause(delay * (0.75 + Math.random() / 4), this.stop);
      for (const [id, { expires }] of waiters) if (expires < Date.now()) waiters.delete(id);
      const [next] = waiters;
      if (this.stop.aborted) return;
      if (!next) return void this.#waiters.delete(key);
      // The runs take turns, since a policy may come to allow one of them and not the others.
      const [id, probe] = next;
      waiters.delete(id);
      waiters.set(id, probe);
      try {
        if (await probe.hasChanged()) await this.#wake(waiters);
      } catch (error) {
        this.log.debug({ err: error, workflowId: id }, 'Cannot tell whether its wait is over');
      }
    }
  }

  async #wake(waiters: Waiters): Promise<void> {
    const wakeOne = async ([id, probe]: [string, Probe]): Promise<void> => {
      await this.#signal(id);
      // The run may already have looked, and left a new probe.
      if (waiters.get(id) === probe) waiters.delete(id);
    };
    await pMap([...waiters], wakeOne, { concurrency: 8 });
  }

  #signal(id: string): Promise<void> {
    return signalIfRunning(this.temporal, id, WAKE_SIGNAL);
  }
}
