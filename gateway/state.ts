// The state store adapter: values with ETags, in Valkey or Redis.
import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import type { Redis } from 'iovalkey';
import { type Logger, Outage } from '../platform/log.js';
import { refuse } from './answer.js';
import { Refusal } from './request.js';
import type { StateAccess } from './resolve.js';

const KEY_BYTES = 1024;
const VALUE_BYTES = 2 ** 20;

/** Checks the conditions and writes, as one step. ARGV: If-Match, If-None-Match, and to put: ETag, type, value. */
const WRITE = `
local etag = redis.call('HGET', KEYS[1], 'etag')
local function matches(tags) return etag and (tags == '*' or string.find(tags, etag, 1, true)) end
if (ARGV[1] ~= '' and not matches(ARGV[1])) or (ARGV[2] ~= '' and matches(ARGV[2])) then return 412 end
if #ARGV == 2 then redis.call('DEL', KEYS[1]) return 204 end
redis.call('HSET', KEYS[1], 'etag', ARGV[3], 'type', ARGV[4], 'value', ARGV[5])
return etag and 204 or 201`;

const TOO_LARGE = new Refusal(413, 'A value can have at most 1 MiB.', { connection: 'close' });

/** A tag without its quotes is taken as meant, and an empty condition matches nothing instead of being none. */
function condition(header: string | undefined): string {
  if (header === undefined) return '';
  return header === '*' || header.includes('"') ? header : `"${header}"`;
}

function readValue(request: IncomingMessage): Promise<Buffer | undefined> {
  if (Number(request.headers['content-length']) > VALUE_BYTES) return Promise.resolve(undefined);
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve, reject) => {
    request.on('data', (chunk: Buffer) =>
      (size += chunk.length) > VALUE_BYTES ? resolve(undefined) : chunks.push(chunk),
    );
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
  });
}

function decodeKey(key: string): string | undefined {
  try {
    const decoded = decodeURIComponent(key);
    return decoded && Buffer.byteLength(decoded) <= KEY_BYTES ? decoded : undefined;
  } catch {
    return undefined;
  }
}

export class StateStore {
  private constructor(
    private readonly client: Redis,
    private readonly outage: Outage,
  ) {}

  /** It connects in the background, and again after any outage. */
  static async open(url: string, log: Logger): Promise<StateStore> {
    const { Redis } = await import('iovalkey');
    const { protocol, hostname } = new URL(url);
    // Node.js sends no SNI unless it is given a name, and hosted stores route by it. An address is not allowed there.
    const servername = isIP(hostname.replace(/^\[|\]$/g, '')) ? undefined : hostname;
    // A write whose answer was lost may have happened, so only its caller can decide to repeat it.
    const client = new Redis(url, {
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      commandTimeout: 5000,
      ...(protocol === 'rediss:' && { tls: { servername } }),
      // After a failover the old primary keeps its connections as a replica, while its address leads to the new one.
      reconnectOnError: ({ message }) => message.includes('READONLY'),
    });
    const outage = new Outage(log, 'the state store');
    client.on('error', (error) => outage.failed(error)).on('ready', () => outage.recovered());
    return new StateStore(client, outage);
  }

  async serve(request: IncomingMessage, response: ServerResponse, { prefix, key }: StateAccess): Promise<void> {
    const name = decodeKey(key);
    if (!name) return refuse(response, new Refusal(400, `Give a key of 1 to ${KEY_BYTES} bytes, percent-encoded.`));
    try {
      const refusal = await this.#act(request, response, prefix + name);
      if (refusal) refuse(response, refusal);
    } catch (error) {
      if (!request.errored) this.outage.failed(error);
      refuse(response, new Refusal(503, 'The state store did not answer.', { 'retry-after': '1' }));
    }
  }

  close(): void {
    this.client.disconnect();
  }

  async #act(request: IncomingMessage, response: ServerResponse, key: string): Promise<Refusal | undefined> {
    const { method, headers } = request;
    const conditions = [condition(headers['if-match']), condition(headers['if-none-match'])];
    if (method === 'GET' || method === 'HEAD') {
      const [etag, type, value] = await this.client.hmgetBuffer(key, 'etag', 'type', 'value');
      if (!etag || !value) return new Refusal(404, 'There is no such key.');
      const found = { etag: etag.toString(), 'content-type': String(type) };
      if (conditions[1]?.includes(found.etag)) response.writeHead(304, found).end();
      else response.writeHead(200, { ...found, 'content-length': value.length }).end(value);
      return undefined;
    }
    if (method !== 'PUT' && method !== 'DELETE')
      return new Refusal(405, 'Use GET, PUT or DELETE.', { allow: 'GET, HEAD, PUT, DELETE' });
    const value = method === 'PUT' ? await readValue(request) : undefined;
    if (method === 'PUT' && !value) return TOO_LARGE;
    // Random, so that a key which was deleted and put again never matches an old tag.
    const etag = `"${randomUUID()}"`;
    const put = value ? [etag, headers['content-type'] ?? 'application/octet-stream', value] : [];
    const status = Number(await this.client.eval(WRITE, 1, key, ...conditions, ...put));
    if (status === 412) return new Refusal(412, 'The key is not as If-Match or If-None-Match asks.');
    response.writeHead(status, value ? { etag } : {}).end();
    return undefined;
  }
}
