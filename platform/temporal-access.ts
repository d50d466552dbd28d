// A long-running process's way to Temporal, which outlives the certificates and the API key that it started with.
import { AsyncLocalStorage } from 'node:async_hooks';
import { isDeepStrictEqual } from 'node:util';
import { Client, type Connection, type ConnectionLike } from '@temporalio/client';
import { Gauge, type Registry } from 'prom-client';
import { type Logger, Outage } from './log.js';
import type { TemporalSettings } from './settings.js';
import { CALL_TIMEOUT_MS, isMissingNamespace, lazyConnection, temporalMessage } from './temporal.js';
import { temporalSecurity } from './temporal-security.js';
import { pause } from './time.js';

/** Polled, because the kubelet renews a Secret's files by swapping a link, which a watch on them would miss. */
const RENEWAL_LOOK_MS = 2000;

/** The worker's connection. It and the client's move to new credentials together, so one health check covers both. */
export interface SecondConnection {
  readonly settings: TemporalSettings;
  moveTo(settings: TemporalSettings): Promise<void>;
}

export class TemporalAccess {
  /** It always uses the present connection. */
  readonly client: Client;
  companion: SecondConnection | undefined;
  #settings: TemporalSettings;
  #connection: Connection;

  constructor(settings: TemporalSettings) {
    this.#settings = settings;
    this.#connection = lazyConnection(settings);
    this.client = new Client({
      connection: delegatingConnection(() => this.#connection),
      namespace: settings.temporalNamespace,
    });
  }

  get settings(): TemporalSettings {
    return this.#settings;
  }

  /** Until the signal is aborted. The old credentials stay in use until Temporal has accepted the new ones. */
  async followRenewals(log: Logger, registry: Registry, signal: AbortSignal): Promise<void> {
    const refused = new Gauge({
      name: 'windlass_tls_renewal_refused',
      help: 'Whether the files with the certificates or the API key for Temporal have changed and cannot be used.',
      registers: [registry],
    });
    const { tls, apiKey } = this.#settings.temporalSecurity ?? {};
    if (!tls && !apiKey) return;
    let outage: Outage | undefined;
    while (await pause(RENEWAL_LOOK_MS, signal)) {
      try {
        if (await this.#renew()) log.info('Using the renewed credentials');
        else if (outage) log.info('The credentials are again those in use');
        outage = undefined;
      } catch (error) {
        (outage ??= new Outage(log, 'Temporal with the renewed credentials')).failed(temporalMessage(error));
      }
      refused.set(outage ? 1 : 0);
    }
  }

  async #renew(): Promise<boolean> {
    const settings = { ...this.#settings, temporalSecurity: temporalSecurity() };
    // The companion is behind if it was connecting during the last renewal.
    const inUse = [this.#settings, this.companion?.settings ?? this.#settings];
    if (inUse.every((old) => isDeepStrictEqual(old.temporalSecurity, settings.temporalSecurity))) return false;
    const [old, renewed] = [this.#connection, lazyConnection(settings)];
    try {
      await requireRights(renewed, settings.temporalNamespace);
      await this.companion?.moveTo(settings);
    } catch (error) {
      await renewed.close();
      throw error;
    }
    [this.#settings, this.#connection] = [settings, renewed];
    setTimeout(() => void old.close(), CALL_TIMEOUT_MS).unref();
    return true;
  }
}

/** Makes a real call, since Temporal accepts a connection from a certificate or a key that may do nothing. */
async function requireRights(connection: Connection, namespace: string): Promise<void> {
  await connection
    .withDeadline(Date.now() + CALL_TIMEOUT_MS, () => connection.workflowService.describeNamespace({ namespace }))
    .catch((error: unknown) => {
      if (!isMissingNamespace(error)) throw error;
    });
}

/** A call of several requests stays on the connection that it began on, since only that knows its deadline. */
function delegatingConnection(present: () => Connection): ConnectionLike {
  const begunOn = new AsyncLocalStorage<Connection>();
  const own = (): Connection => begunOn.getStore() ?? present();
  return {
    get workflowService() {
      return own().workflowService;
    },
    get operatorService() {
      return own().operatorService;
    },
    plugins: [],
    close: () => own().close(),
    ensureConnected: () => own().ensureConnected(),
    withDeadline: (deadline, call) => begunOn.run(own(), () => own().withDeadline(deadline, call)),
    withMetadata: (metadata, call) => begunOn.run(own(), () => own().withMetadata(metadata, call)),
    withAbortSignal: (signal, call) => begunOn.run(own(), () => own().withAbortSignal(signal, call)),
  };
}
