import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { chmod, mkdir, rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../platform/errors.js';
import type { Release } from './catalog.js';
import { lastLines, runToEnd } from './process.js';

interface DownloadOptions {
  /** A directory to make and fill. */
  into: string;
  progress?: (message: string) => void;
  signal?: AbortSignal;
}

const PROGRESS_INTERVAL_MS = 2000;

/** Gives the program's path. Nothing is unpacked or made executable before it matches its published checksum. */
export async function downloadRelease(name: string, release: Release, options: DownloadOptions): Promise<string> {
  const { into, signal } = options;
  await mkdir(into, { recursive: true });
  const file = join(into, release.member ? 'archive.tar.gz' : name);
  const expected = await publishedChecksum(release, signal);
  const actual = await save(release.url, file, options).catch(failedToFetch(release.url));
  if (actual !== expected) {
    throw new Error(`${release.url} does not match its published checksum: expected ${expected}, got ${actual}`);
  }
  if (release.member) {
    const argv = ['tar', '-xzf', file, '--no-same-owner', '-C', into, release.member];
    const { code, output } = await runToEnd({ argv, env: { PATH: process.env.PATH } }, signal);
    if (code !== 0) throw new Error(`cannot unpack ${release.url}: ${lastLines(output)}`);
    await rm(file);
  }
  const program = join(into, release.member ?? name);
  await chmod(program, 0o755);
  return program;
}

async function publishedChecksum({ url, checksums }: Release, signal?: AbortSignal): Promise<string> {
  const text = await get(checksums, signal)
    .then((response) => response.text())
    .catch(failedToFetch(checksums));
  for (const line of text.split('\n')) {
    const [, digest, file] = /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/i.exec(line.trim()) ?? [];
    if (digest && (!file || posix.basename(file) === posix.basename(url))) return digest.toLowerCase();
  }
  throw new Error(`${checksums} has no checksum for ${posix.basename(url)}`);
}

/** Gives the SHA-256 of what it saved. */
async function save(url: string, file: string, { progress, signal }: DownloadOptions): Promise<string> {
  const response = await get(url, signal);
  const size = Number(response.headers.get('content-length'));
  const hash = createHash('sha256');
  let received = 0;
  const ticker = setInterval(() => {
    progress?.(`Downloading ${posix.basename(url)}: ${megabytes(received)}${size ? ` of ${megabytes(size)}` : ''}`);
  }, PROGRESS_INTERVAL_MS);
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      received += chunk.length;
      yield chunk;
    }
  }
  await pipeline(measured, createWriteStream(file)).finally(() => clearInterval(ticker));
  return hash.digest('hex');
}

async function get(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`the server answered ${response.status}`);
}

function failedToFetch(url: string): (error: Error) => never {
  return (error) => {
    // fetch says only "fetch failed" or "terminated", and keeps the reason in the cause.
    throw new Error(`cannot download ${url}: ${messageOf(error.cause ?? error) || error.message}`, { cause: error });
  };
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}
