import { type Logger, pino } from 'pino';
import pretty from 'pino-pretty';
import { messageOf } from './errors.js';

export type { Logger };

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'silent'] as const;

export interface LogSettings {
  logLevel: (typeof LOG_LEVELS)[number];
}

/** JSON lines on standard output, or pretty ones when that is a terminal. */
export function createLogger({ logLevel }: LogSettings): Logger {
  const destination = process.stdout.isTTY
    ? pretty({ ignore: 'pid,hostname,runId', singleLine: true, sync: true })
    : pino.destination({ sync: true });
  return pino({ level: logLevel }, destination);
}

const REMINDER_MS = 30_000;

/** Reports an outage when it starts, now and then while it lasts, and when it ends, instead of at every failure. */
export class Outage {
  readonly #log: Logger;
  readonly #subject: string;
  #reportedAt: number | undefined;

  constructor(log: Logger, subject: string) {
    this.#log = log;
    this.#subject = subject;
  }

  failed(error: unknown): void {
    if (this.#reportedAt !== undefined && Date.now() - this.#reportedAt < REMINDER_MS) return;
    this.#reportedAt = Date.now();
    this.#log.warn(`Waiting for ${this.#subject}: ${messageOf(error)}`);
  }

  recovered(): void {
    if (this.#reportedAt !== undefined) this.#log.info(`Reached ${this.#subject} again`);
    this.#reportedAt = undefined;
  }
}
