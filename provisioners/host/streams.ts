// Reading from a process that may say anything, at any rate. What is not read yet waits in that process.
import type { Readable } from 'node:stream';
import { pause } from '../../platform/time.js';
import { ProvisionerError } from './errors.js';

const BYTES_PER_MS = 8192;
const LONGEST_MESSAGE_MIB = 4;
const TAIL_LENGTH = 16_000;
const LONGEST_LINE = 64_000;

async function* paced(stream: Readable): AsyncGenerator<string> {
  for await (const text of stream.setEncoding('utf8') as AsyncIterable<string>) {
    yield text;
    if (text.length > BYTES_PER_MS) await pause(text.length / BYTES_PER_MS);
  }
}

export async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let partial = '';
  for await (const text of paced(stream)) {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    if (lines[0].length > LONGEST_MESSAGE_MIB * 2 ** 20) {
      throw new ProvisionerError('refused', `it sent a message of more than ${LONGEST_MESSAGE_MIB} MiB`);
    }
    partial = lines.pop() ?? '';
    yield* lines;
  }
}

/**
 * Reads a stream to its end, and resolves to its last whole lines. Half a line could hold half a secret, so `tell` is
 * given whole lines too, which the other stream's output then cannot split.
 */
export async function tailOf(stream: Readable, tell?: (text: string) => void): Promise<string> {
  let tail = '';
  let untold = '';
  try {
    for await (const text of paced(stream)) {
      untold += text;
      const end = untold.length > LONGEST_LINE ? untold.length : untold.lastIndexOf('\n') + 1;
      if (end > 0) tell?.(untold.slice(0, end));
      untold = untold.slice(end);
      tail = (tail + text).slice(-TAIL_LENGTH);
    }
  } catch {
    // It was cut off.
  }
  if (untold) tell?.(`${untold}\n`);
  return (tail.length < TAIL_LENGTH ? tail : tail.replace(/^.*/, '')).trim();
}
