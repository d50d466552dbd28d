// What is changed in a request and in its answer on their way through.
import type { IncomingMessage } from 'node:http';
import { TOKEN_HEADER, VERSION_KEY } from '../api/gateway.js';
import type { Forward } from './resolve.js';

/** Hop-by-hop headers, and those that are meant for the gateway itself. */
const NOT_PASSED_ON = ['keep-alive', 'proxy-connection', 'te', VERSION_KEY, TOKEN_HEADER];
const NOT_PASSED_BACK = new Set([
  'connection',
  'keep-alive',
  'proxy-connection',
  'transfer-encoding',
  'trailer',
  'upgrade',
  VERSION_KEY,
]);

/** A Connection header may not strip these. Without its framing, a body would be read as another request. */
const INDISPENSABLE = ['content-length', 'transfer-encoding', 'host'];

/** The further headers that a Connection header says are for this hop alone. */
function namedIn(connection: string | undefined): string[] {
  if (connection === undefined || connection === 'keep-alive' || connection === 'close') return [];
  const tokens = connection.toLowerCase().split(',');
  return tokens.map((token) => token.trim()).filter((token) => !INDISPENSABLE.includes(token));
}

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) > 0;
}

export function rewriteRequest(request: IncomingMessage, { url, baggage }: Forward, isUpgrade = false): void {
  const { headers } = request;
  for (const name of namedIn(headers.connection)) delete headers[name];
  for (const name of NOT_PASSED_ON) if (headers[name] !== undefined) delete headers[name];
  if (isUpgrade) headers.upgrade = 'websocket';
  else if (headers.upgrade !== undefined) delete headers.upgrade;
  const client = request.socket.remoteAddress ?? '';
  request.url = url;
  headers.connection = isUpgrade ? 'Upgrade' : 'keep-alive';
  headers.baggage = baggage;
  headers['x-forwarded-for'] = headers['x-forwarded-for'] ? `${String(headers['x-forwarded-for'])}, ${client}` : client;
  headers['x-forwarded-host'] = headers.host ?? '';
  headers['x-forwarded-proto'] ??= 'http';
}

/** Names and values in turn, as the pod spelled them. */
export function answerHeaders({ rawHeaders, headers }: IncomingMessage, { version, varies }: Forward): string[] {
  const own = namedIn(headers.connection);
  const passed = [VERSION_KEY, version.record.version];
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index] ?? '';
    const key = name.toLowerCase();
    if (!NOT_PASSED_BACK.has(key) && !own.includes(key)) passed.push(name, rawHeaders[index + 1] ?? '');
  }
  if (varies) passed.push('vary', VERSION_KEY);
  return passed;
}
