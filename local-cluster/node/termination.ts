import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Container } from '../../api/objects.js';
import { readLog } from './container-log.js';

// The kubelet's limits.
const MESSAGE_BYTES = 4096;
const FALLBACK_BYTES = 2048;
const FALLBACK_LINES = 80;

/** Stands in for a container's `terminationMessagePath`, which a host process cannot, and must not, create. */
export class TerminationFile {
  readonly #descriptor: number;
  readonly #path: string;
  readonly #mentions: RegExp;

  constructor(
    path: string,
    private readonly container: Container,
  ) {
    this.#descriptor = openSync(path, 'w+');
    // The path is pasted into scripts of any language, so one that would need quoting goes by another name.
    this.#path = /^[\w./-]+$/.test(path) ? path : `/proc/${process.pid}/fd/${this.#descriptor}`;
    const declared = (container.terminationMessagePath || '/dev/termination-log').replace(/[^\w/]/g, '\\$&');
    this.#mentions = new RegExp(`(?<![\\w./])${declared}(?![\\w/-]|\\.\\w)`, 'g');
  }

  /** Points each mention of the declared path at this file. */
  redirect(text: string): string {
    return text.replace(this.#mentions, this.#path);
  }

  /** The message of a container that has exited. It closes the file. */
  async collect(exitCode: number, logFile: string): Promise<string | undefined> {
    const buffer = Buffer.alloc(MESSAGE_BYTES);
    const position = Math.max(0, fstatSync(this.#descriptor).size - MESSAGE_BYTES);
    const length = readSync(this.#descriptor, buffer, { position });
    this.close();
    if (length > 0) return buffer.toString('utf8', 0, length);
    if (exitCode === 0 || this.container.terminationMessagePolicy !== 'FallbackToLogsOnError') return undefined;
    const tail: Buffer[] = [];
    for await (const part of readLog(logFile, { tailLines: FALLBACK_LINES })) tail.push(part);
    return Buffer.concat(tail).subarray(-FALLBACK_BYTES).toString() || undefined;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
