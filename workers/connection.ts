// A worker polls on a connection of the SDK's native core, which has a TLS library of its own.
import { NativeConnection, type Worker } from '@temporalio/worker';
import type { TemporalSettings } from '../platform/settings.js';
import { connectionOptions } from '../platform/temporal.js';
import type { TemporalAccess } from '../platform/temporal-access.js';

export class WorkerConnection {
  private constructor(
    private readonly access: TemporalAccess,
    private readonly madeWith: TemporalSettings,
    public native: NativeConnection,
  ) {}

  static async open(access: TemporalAccess): Promise<WorkerConnection> {
    const { settings } = access;
    return new WorkerConnection(access, settings, await NativeConnection.connect(connectionOptions(settings)));
  }

  /** Until it is closed. The worker's tasks go on meanwhile. */
  followRenewals(worker: Worker, settings = this.madeWith): void {
    this.access.companion = { settings, moveTo: (renewed) => this.#move(worker, renewed) };
  }

  close(): Promise<void> {
    this.access.companion = undefined;
    return this.native.close();
  }

  async #move(worker: Worker, settings: TemporalSettings): Promise<void> {
    let spare = await NativeConnection.connect(connectionOptions(settings));
    try {
      if (worker.getState() !== 'RUNNING') return;
      worker.connection = spare;
      [this.native, spare] = [spare, this.native];
      this.followRenewals(worker, settings);
    } finally {
      await spare.close();
    }
  }
}
