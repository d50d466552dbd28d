// A container's output is kept with the time in front of each line. It is handled as Latin-1, which keeps every byte.
import { execFile } from 'node:child_process';
import { closeSync, constants, createWriteStream, openSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { pause } from '../../platform/time.js';

const DRAIN_TIMEOUT_MS = 2000;
const FOLLOW_INTERVAL_MS = 100;
const STAMP_LENGTH = '2000-01-01T00:00:00.000Z '.length;

export interface LogCapture {
  /** For the process's standard output and error. */
  descriptor: number;
  /** Call once the process has exited. Resolves when the file is complete. */
  finish(): Promise<void>;
}

/**
 * Collects output through a real pipe, as scripts expect: `> /dev/stderr` fails on the sockets that Node gives a child,
 * and would truncate a plain file.
 */
export async function captureLog(file: string): Promise<LogCapture> {
  const fifo = `${file}.pipe`;
  rmSync(fifo, { force: true });
  await promisify(execFile)('mkfifo', [fifo]);
  const source = new Socket({ fd: openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  const descriptor = openSync(fifo, constants.O_WRONLY);
  rmSync(fifo);
  const sink = createWriteStream(file, { fd: openSync(file, 'w') });
  const written = pipeline(source, stampLines, sink).catch(() => undefined);
  return {
    descriptor,
    async finish() {
      closeSync(descriptor);
      // A daemon that left the container's session may hold the pipe open for ever.
      const timer = setTimeout(() => source.destroy(), DRAIN_TIMEOUT_MS);
      await written;
      clearTimeout(timer);
    },
  };
}

async function* stampLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let midLine = false;
  for await (const chunk of chunks) {
    const stamp = `${new Date().toISOString()} `;
    const text = chunk.toString('latin1');
    yield Buffer.from((midLine ? '' : stamp) + text.replace(/\n(?!$)/g, `\n${stamp}`), 'latin1');
    midLine = !text.endsWith('\n');
  }
}

export interface LogQuery {
  tailLines?: number;
  limitBytes?: number;
  timestamps?: boolean;
  since?: Date;
  /** Keeps reading for as long as this gives true. */
  follow?: () => boolean;
}

export async function* readLog(file: string, query: LogQuery): AsyncGenerator<Buffer> {
  const since = query.since?.toISOString() ?? '';
  let remaining = query.limitBytes ?? Infinity;
  for await (const lines of readLines(file, query)) {
    const shown = lines.filter((line) => line >= since).map((line) => line.slice(query.timestamps ? 0 : STAMP_LENGTH));
    const bytes = Buffer.from(shown.join(''), 'latin1').subarray(0, remaining);
    if (bytes.length > 0) yield bytes;
    remaining -= bytes.length;
    if (remaining <= 0) return;
  }
}

async function* readLines(path: string, { tailLines, follow }: LogQuery): AsyncGenerator<string[]> {
  const file = await open(path);
  const buffer = Buffer.alloc(64 * 1024);
  let unfinished = '';
  /** The lines from here to the present end of the file, and with `last` an unfinished one too. */
  async function* catchUp(last: boolean): AsyncGenerator<string[]> {
    for (let read; (read = (await file.read({ buffer })).bytesRead) > 0;) {
      const parts = buffer.toString('latin1', 0, read).split('\n');
      parts[0] = unfinished + parts[0];
      unfinished = parts.pop() ?? '';
      yield parts.map((line) => `${line}\n`);
    }
    if (last && unfinished) yield [unfinished];
  }
  try {
    let following = follow?.() ?? false;
    yield* tailLines === undefined ? catchUp(!following) : tail(catchUp(!following), tailLines);
    while (following) {
      await pause(FOLLOW_INTERVAL_MS);
      following = follow?.() ?? false;
      yield* catchUp(!following);
    }
  } finally {
    await file.close();
  }
}

async function* tail(batches: AsyncIterable<string[]>, count: number): AsyncGenerator<string[]> {
  let kept: string[] = [];
  for await (const lines of batches) kept = count > 0 ? kept.concat(lines).slice(-count) : [];
  yield kept;
}
