import { type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { Refusal } from './request.js';

/** `windlass-error` tells the gateway's own answers from a component's. A 410 would otherwise be cached for good. */
const OWN = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store', 'windlass-error': 'true' };

export function refuse(response: ServerResponse, { status, message, headers }: Refusal): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { ...OWN, ...headers }).end(`${message}\n`);
}

export function refuseUpgrade(socket: Socket, { status, message, headers }: Refusal): void {
  const fields = { ...OWN, ...headers, connection: 'close', 'content-length': Buffer.byteLength(message) + 1 };
  const head = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${head.join('')}\r\n${message}\n`);
  socket.destroySoon();
}
