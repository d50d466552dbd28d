// A long-running process's way to Temporal, which outlives the certificates that it started with.
import { isDeepStrictEqual } from 'node:util';
import { Client, type Connection, type ConnectionLike } from '@temporalio/client';
import { type Logger, Outage } from './log.js';
import type { TemporalSettings } from './settings.js';
import { lazyConnection, temporalMessage } from './temporal.js';
import { temporalSecurity } from './temporal-security.js';
import { pause } from './time.js';

/** Polled, because the kubelet renews a Secret's files by swapping a link, which a watch on them would miss. */
export const RENEWAL_LOOK_MS = 2000;

export class TemporalAccess {
  /** It always uses the present connection. */
  readonly client: Client;
  #settings: TemporalSettings;
  #connection: Connection;

  constructor(settings: TemporalSettings) {
    this.#settings = settings;
    this.#connection = lazyConnection(settings);
    this.client = new Client({ connection: standInFor(() => this.#connection), namespace: settings.temporalNamespace });
  }

  /** A new object after each renewal. */
  get settings(): TemporalSettings {
    return this.#settings;
  }

  /** Until the signal is aborted. The old certificates stay in use until Temporal has accepted the new ones. */
  async followRenewals(log: Logger, signal: AbortSignal): Promise<void> {
    if (!this.#settings.temporalSecurity?.tls) return;
    const outage = new Outage(log, 'Temporal with the renewed TLS files');
    for (await pause(RENEWAL_LOOK_MS, signal); !signal.aborted; await pause(RENEWAL_LOOK_MS, signal)) {
      try {
        if (await this.#renew()) log.info('Using the renewed TLS files');
        outage.recovered();
      } catch (error) {
        outage.failed(temporalMessage(error));
      }
    }
  }

  async #renew(): Promise<boolean> {
    const settings = { ...this.#settings, temporalSecurity: temporalSecurity() };
    if (isDeepStrictEqual(settings.temporalSecurity, this.#settings.temporalSecurity)) return false;
    let spare = lazyConnection(settings);
    try {
      await spare.ensureConnected();
      [this.#settings, this.#connection, spare] = [settings, spare, this.#connection];
      return true;
    } finally {
      await spare.close();
    }
  }
}

function standInFor(present: () => Connection): ConnectionLike {
  return {
    get workflowService() {
      return present().workflowService;
    },
    get operatorService() {
      return present().operatorService;
    },
    plugins: [],
    close: () => present().close(),
    ensureConnected: () => present().ensureConnected(),
    withDeadline: (deadline, call) => present().withDeadline(deadline, call),
    withMetadata: (metadata, call) => present().withMetadata(metadata, call),
    withAbortSignal: (signal, call) => present().withAbortSignal(signal, call),
  };
}
