import { type Logger, pino } from 'pino';
import pretty from 'pino-pretty';
import { messageOf } from './errors.js';
import type { LogSettings } from './settings.js';

export type { Logger };

/** JSON lines in a file or on standard output, or pretty ones when that is a terminal. */
export function createLogger({ logLevel }: LogSettings, file?: string): Logger {
  const destination =
    process.stdout.isTTY && !file
      ? pretty({ ignore: 'pid,hostname,runId', singleLine: true, sync: true })
      : pino.destination({ dest: file ?? 1, sync: true, mkdir: true });
  return pino({ level: logLevel }, destination);
}

const REMINDER_MS = 30_000;

/** Reports an outage when it starts, now and then while it lasts, and when it ends, instead of at every failure. */
export class Outage {
  /** The last failure, until it has recovered. */
  trouble: string | undefined;
  readonly #log: Logger;
  readonly #subject: string;
  #reportedAt: number | undefined;

  constructor(log: Logger, subject: string) {
    this.#log = log;
    this.#subject = subject;
  }

  failed(error: unknown): void {
    this.trouble = messageOf(error);
    if (this.#reportedAt !== undefined && Date.now() - this.#reportedAt < REMINDER_MS) return;
    this.#reportedAt = Date.now();
    this.#log.warn(`Waiting for ${this.#subject}: ${messageOf(error)}`);
  }

  recovered(): void {
    this.trouble = undefined;
    if (this.#reportedAt !== undefined) this.#log.info(`Reached ${this.#subject} again`);
    this.#reportedAt = undefined;
  }
}
