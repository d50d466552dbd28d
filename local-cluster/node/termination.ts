import { fstatSync, readSync } from 'node:fs';
import type { Container } from '../../api/objects.js';
import { readLog } from './container-log.js';
import { Redirect } from './redirect.js';

// The kubelet's limits.
const MESSAGE_BYTES = 4096;
const FALLBACK_BYTES = 2048;
const FALLBACK_LINES = 80;

/** Stands in for a container's `terminationMessagePath`, which a host process cannot, and must not, create. */
export class TerminationFile extends Redirect {
  constructor(
    path: string,
    private readonly container: Container,
  ) {
    super(container.terminationMessagePath || '/dev/termination-log', path, 'w+');
  }

  /** The message of a container that has exited. */
  async collect(exitCode: number, logFile: string): Promise<string | undefined> {
    const buffer = Buffer.alloc(MESSAGE_BYTES);
    const position = Math.max(0, fstatSync(this.descriptor).size - MESSAGE_BYTES);
    const length = readSync(this.descriptor, buffer, { position });
    if (length > 0) return buffer.toString('utf8', 0, length);
    if (exitCode === 0 || this.container.terminationMessagePolicy !== 'FallbackToLogsOnError') return undefined;
    const tail: Buffer[] = [];
    for await (const part of readLog(logFile, { tailLines: FALLBACK_LINES })) tail.push(part);
    return Buffer.concat(tail).subarray(-FALLBACK_BYTES).toString() || undefined;
  }
}
