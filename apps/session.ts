// What one run of a provisioner has to work with.
import type { AppAddress, AppDocument } from '../api/app.js';
import type { Reason } from '../api/conditions.js';
import { addressOf } from '../plan/app/links.js';
import type { FailedContainer } from '../plan/jobs/failure.js';
import { redact } from '../plan/redaction.js';
import type { Kube } from '../platform/kube/client.js';
import { decodeValue } from '../platform/kube/secrets.js';
import type { HostSettings } from '../provisioners/host/settings.js';

/** Something that an attempt needs is not there yet. Waiting for it counts as no failure. */
export class Unavailable extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
    readonly on?: AppAddress,
  ) {
    super(message);
  }
}

/** Collects the secrets that a provisioner has been given or has handled, and blanks them out of whatever it says. */
export class Redactor {
  readonly #values = new Set<string>();

  get values(): string[] {
    return [...this.#values];
  }

  add(values: unknown[]): void {
    for (const value of values) if (typeof value === 'string') this.#values.add(value);
  }

  /** The secrets in a value that goes to another App, which then has to hide them too. */
  foundIn(value: unknown): string[] {
    const text = JSON.stringify(value) ?? '';
    return [...this.#values].filter((secret) => redact(text, [secret]) !== text).sort();
  }

  addObject(object: object | undefined): void {
    const { kind, data, stringData } = (object ?? {}) as { kind?: string; data?: object; stringData?: object };
    if (kind !== 'Secret') return;
    const encoded = Object.values(data ?? {}).map(String);
    this.add([...encoded, ...encoded.map(decodeValue)]);
    this.add(Object.values(stringData ?? {}).map(String));
  }

  hide(text: unknown): string {
    return redact(String(text), this.values);
  }
}

/** On whose behalf a provisioner's requests are served, and where its messages go. */
export interface Session {
  /** Windlass itself, or the user of the command line. */
  kube: Kube;
  /** Reads and writes for the provisioner: the App's service account, or during inquire the user. */
  account: Kube;
  settings: HostSettings;
  app: AppDocument;
  address: AppAddress;
  redactor: Redactor;
  /** How many calls between Apps have led to this run. */
  depth: number;
  /** Aborted when the run is over. */
  ended: AbortSignal;
  /** Repeats a request through an outage of the API server, where the run is one that can wait. */
  retry: <T>(request: () => Promise<T>) => Promise<T>;
  progress: (message: string) => void;
  warn: (message: string) => void;
  /** By `Kind/name` of the objects that are being waited for, the container that has crashed. */
  crashes: Map<string, FailedContainer>;
}

/** By default it does not retry, and drops the provisioner's messages. */
export function newSession(
  given: Pick<Session, 'kube' | 'account' | 'settings' | 'app' | 'redactor' | 'ended'> & Partial<Session>,
): Session {
  const ignore = (): void => {};
  return {
    address: addressOf(given.app),
    depth: 0,
    retry: (request) => request(),
    progress: ignore,
    warn: ignore,
    crashes: new Map(),
    ...given,
  };
}
