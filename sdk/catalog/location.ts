// A file on disk or on the web, and the files beside it.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Document, MAX_FILE_BYTES, parseDocuments, readDocuments } from '../../platform/documents.js';
import { messageOf, UserError } from '../../platform/errors.js';

const FETCH_TIMEOUT_MS = 30_000;

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** A location as messages show it: without the credentials and the query that a URL may have. */
export function shown(location: string): string {
  if (!isUrl(location)) return location;
  const { origin, pathname } = toUrl(location);
  return origin + pathname;
}

function toUrl(location: string): URL {
  if (!URL.canParse(location)) throw new UserError('The address of the manifest or catalog is not a valid URL.');
  return new URL(location);
}

export function kindOnDisk(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

/** A manifest may name only files in its own folder or below, so that it cannot have any other read. */
export function beside(location: string, name: string): string {
  const segments = name.split(/[/\\]/);
  if (segments.includes('..') || segments[0] === '' || name.includes(':')) {
    throw new UserError(`${shown(location)}: "${name}" must be a file in the same folder, or below it.`);
  }
  if (!isUrl(location)) return join(dirname(location), ...segments);
  const base = toUrl(location);
  return new URL(segments.map(encodeURIComponent).join('/') + base.search, base).href;
}

export function inside(folder: string, name: string): string {
  if (!isUrl(folder)) return beside(join(folder, 'index'), name);
  const url = toUrl(folder);
  url.pathname = url.pathname.replace(/\/?$/, '/');
  return beside(url.href, name);
}

export async function load(location: string, includedBy?: Document): Promise<Document[]> {
  if (!isUrl(location)) return readDocuments([location], { includedBy });
  const documents = await loadIfThere(location, includedBy);
  if (!documents) throw new UserError(`${shown(location)}: the server has no such file.`);
  return documents;
}

export async function loadIfThere(location: string, includedBy?: Document): Promise<Document[] | undefined> {
  if (!isUrl(location)) return kindOnDisk(location) === 'file' ? readDocuments([location], { includedBy }) : undefined;
  const url = toUrl(location);
  try {
    const content = await download(url);
    return content && parseDocuments(content, shown(location), { includedBy });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${shown(location)}: ${messageOf((error as Error).cause ?? error)}.`, { cause: error });
  }
}

async function download(url: URL): Promise<Uint8Array | undefined> {
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const headers = url.username ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : undefined;
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  const response = await fetch(url.origin + url.pathname + url.search, { headers, signal });
  if (!response.ok) {
    await response.body?.cancel();
    if (response.status === 404) return undefined;
    throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_FILE_BYTES)
      throw new Error(`it is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  }
  const content = Buffer.concat(chunks);
  if (/^\s*<(!doctype )?html/i.test(content.toString('utf8', 0, 200))) {
    throw new Error('this is a web page. Give the address of the raw file');
  }
  return content;
}
