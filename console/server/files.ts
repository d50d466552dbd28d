import { readFile, realpath } from 'node:fs/promises';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { extname, join, sep } from 'node:path';
import { HttpError } from './problems.js';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.webp': 'image/webp',
  '.woff2': 'font/woff2',
};

/** Sends a file that is inside the folder, also once links have been followed. */
export async function sendFile(
  response: ServerResponse,
  folder: string,
  path: string,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  const content = await readInside(folder, path).catch(() => undefined);
  if (!content) throw new HttpError(404, 'There is no such file.');
  response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream', ...headers });
  response.end(content);
}

async function readInside(folder: string, path: string): Promise<Buffer | undefined> {
  const [root, file] = await Promise.all([realpath(folder), realpath(join(folder, decodeURIComponent(path)))]);
  return file.startsWith(root + sep) ? readFile(file) : undefined;
}
