// A worker polls on a connection of the SDK's native core, so it follows renewed certificates apart from the client.
import { NativeConnection, type Worker } from '@temporalio/worker';
import { type Logger, Outage } from '../platform/log.js';
import type { TemporalSettings } from '../platform/settings.js';
import { connectionOptions } from '../platform/temporal.js';
import { RENEWAL_LOOK_MS, type TemporalAccess } from '../platform/temporal-access.js';
import { pause } from '../platform/time.js';

export class WorkerConnection {
  readonly #closing = new AbortController();

  private constructor(
    private readonly access: TemporalAccess,
    private madeWith: TemporalSettings,
    public native: NativeConnection,
  ) {}

  static async open(access: TemporalAccess): Promise<WorkerConnection> {
    const { settings } = access;
    return new WorkerConnection(access, settings, await NativeConnection.connect(connectionOptions(settings)));
  }

  /** Until it is closed. The worker's tasks go on meanwhile. */
  async followRenewals(worker: Worker, log: Logger): Promise<void> {
    const outage = new Outage(log, 'Temporal with the renewed TLS files');
    const { signal } = this.#closing;
    for (; !signal.aborted; await pause(RENEWAL_LOOK_MS, signal)) {
      if (this.madeWith === this.access.settings) continue;
      try {
        await this.#renew(worker);
        outage.recovered();
      } catch (error) {
        outage.failed(error);
      }
    }
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.native.close();
  }

  async #renew(worker: Worker): Promise<void> {
    const { settings } = this.access;
    let spare = await NativeConnection.connect(connectionOptions(settings));
    try {
      if (worker.getState() !== 'RUNNING') return;
      worker.connection = spare;
      [this.madeWith, this.native, spare] = [settings, spare, this.native];
    } finally {
      await spare.close();
    }
  }
}
