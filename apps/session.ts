// One run of one provisioner: what it is told, and how what it says is made fit to show.
import type { AppAddress, AppDocument } from '../api/app.js';
import type { Reason } from '../api/conditions.js';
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

/** The secrets that a provisioner has been given or has handled, to keep them out of whatever it says. */
export class Secrecy {
  readonly #values = new Set<string>();

  add(values: unknown[]): void {
    for (const value of values) if (typeof value === 'string') this.#values.add(value);
  }

  /** Those that occur in what goes to another App, which has to hide them too. */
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
    return redact(String(text), [...this.#values]);
  }
}

export interface Session {
  /** Windlass itself, or the user of the command line. */
  kube: Kube;
  /** Whoever reads and writes for the provisioner. */
  actor: Kube;
  settings: HostSettings;
  app: AppDocument;
  address: AppAddress;
  secrecy: Secrecy;
  /** How many calls deep this is. */
  depth: number;
  patiently<T>(request: () => Promise<T>, until: AbortSignal): Promise<T>;
  progress(message: string): void;
  warn(message: string): void;
}
