// Who may talk to the console. Any web page, and any user of this machine, can send requests to a loopback port.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { HttpError } from './problems.js';

/** Gives the console's origin as the browser knows it. Another name for this address is DNS rebinding. */
export function requireHost({ headers, socket }: IncomingMessage): string {
  const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`));
  const found = own.find(({ host }) => host === headers.host);
  if (found) return found.origin;
  throw new HttpError(403, `The console answers only as ${own.map(({ host }) => host).join(' or ')}.`);
}

/** Programs send no Origin. A package's frame sends `null`. */
export function requireOrigin({ headers }: IncomingMessage, origin: string): void {
  if (headers.origin === undefined || headers.origin === origin) return;
  throw new HttpError(403, 'The console takes requests only from its own page.');
}

/** A header, because a cookie would also go to every other port of this host. */
export function requireToken({ headers }: IncomingMessage, token: string): void {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (timingSafeEqual(hash(headers.authorization ?? ''), hash(`Bearer ${token}`))) return;
  throw new HttpError(401, 'This needs the token in the address that `windlass console` printed.');
}
