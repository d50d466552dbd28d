import { type Logger, pino } from 'pino';
import pretty from 'pino-pretty';
import { messageOf } from './errors.js';
import { LogOutput } from './log-output.js';
import type { LogSettings } from './settings.js';

export type { Logger };

/** JSON lines in a file or on standard output, or pretty ones when that is a terminal. */
export function createLogger({ logLevel }: LogSettings, file?: string): Logger {
  const options = { level: logLevel };
  if (file) return pino(options, pino.destination({ dest: file, sync: true, mkdir: true }));
  if (process.stdout.isTTY)
    return pino(options, pretty({ ignore: 'pid,hostname,runId', singleLine: true, sync: true }));
  // A command ends when its reader goes away. A process that only logs there must go on.
  process.stdout.removeAllListeners('error').on('error', () => undefined);
  // pino's own destination either waits for a full pipe, or loses what it has buffered in a crash.
  const output = new LogOutput(process.stdout, (lines) => log.warn(`Dropped ${lines} lines that nothing was reading`));
  const log: Logger = pino(options, output);
  return log;
}

const REMINDER_MS = 30_000;

/** Reports an outage when it starts, now and then while it lasts, and when it ends, instead of at every failure. */
export class Outage {
  /** The last failure, until it has recovered. */
  trouble: string | undefined;
  #reportedAt: number | undefined;

  constructor(
    private readonly log: Logger,
    private readonly subject: string,
  ) {}

  failed(error: unknown): void {
    this.trouble = messageOf(error);
    if (this.#reportedAt !== undefined && Date.now() - this.#reportedAt < REMINDER_MS) return;
    this.#reportedAt = Date.now();
    this.log.warn(`Waiting for ${this.subject}: ${messageOf(error)}`);
  }

  recovered(): void {
    this.trouble = undefined;
    if (this.#reportedAt !== undefined) this.log.info(`Reached ${this.subject} again`);
    this.#reportedAt = undefined;
  }
}
