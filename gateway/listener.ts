import { once } from 'node:events';
import { createServer, IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, Server, type Socket } from 'node:net';
import { messageOf, UserError } from '../platform/errors.js';
import { pause } from '../platform/time.js';

export interface Handler {
  request(request: IncomingMessage, response: ServerResponse): void;
  upgrade(request: IncomingMessage, socket: Socket, head: Buffer): void;
}

/** Longer than load balancers keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000;
const SWEEP_MS = 100;
/** A request may be on its way on a connection that looks idle. Its answer tells the client to close. */
const LINGER_MS = 2000;
const LAST_CALLS_MS = 3000;

/** Node takes any Upgrade header for the end of HTTP. An offer of h2c, which Java's client makes, is just declined. */
class Request extends IncomingMessage {
  declare offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === 'CONNECT' || this.headers.upgrade?.toLowerCase() === 'websocket');
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

export class Listener {
  readonly #server = createServer({
    IncomingMessage: Request,
    keepAliveTimeout: KEEP_ALIVE_MS,
    // An upload may stream for as long as it likes.
    requestTimeout: 0,
    headersTimeout: 60_000,
  });
  readonly #upgraded = new Set<Socket>();
  readonly #lastAnswers = new Map<Socket, ServerResponse>();
  #keepsAlive = true;
  #lingerUntil = 0;

  constructor(handler: Handler) {
    this.#server.on('connection', (socket) => socket.on('close', () => this.#lastAnswers.delete(socket)));
    this.#server.on('request', (request, response) => {
      if (this.#keepsAlive) this.#lastAnswers.set(request.socket, response);
      else response.shouldKeepAlive = false;
      handler.request(request, response);
    });
    this.#server.on('upgrade', (request, socket: Socket, head) => {
      this.#upgraded.add(socket);
      socket.on('error', () => socket.destroy()).on('close', () => this.#upgraded.delete(socket));
      handler.upgrade(request, socket, head);
    });
  }

  /** Resolves to the port. */
  async listen(address: string, port: number): Promise<number> {
    await once(this.#server.listen(port, address), 'listening').catch((error: unknown) => {
      throw new UserError(`The gateway cannot listen: ${messageOf(error)}`);
    });
    return (this.#server.address() as AddressInfo).port;
  }

  /** Every answer from now on tells its client to close, so that the next request can reach another replica. */
  stopKeepingAlive(): void {
    if (!this.#keepsAlive) return;
    this.#keepsAlive = false;
    const linger = (): void => void (this.#lingerUntil = Date.now() + LINGER_MS);
    linger();
    for (const response of this.#lastAnswers.values()) {
      if (response.headersSent) response.once('close', linger);
      else response.shouldKeepAlive = false;
    }
  }

  /** Takes no more connections, and gives those that are in use until the deadline. */
  async close(deadline: number): Promise<void> {
    this.stopKeepingAlive();
    const closed = new AbortController();
    // The HTTP server's own close would cut idle connections at once.
    Server.prototype.close.call(this.#server, () => closed.abort());
    while (!closed.signal.aborted && Date.now() < deadline) {
      await pause(SWEEP_MS, closed.signal);
      if (Date.now() >= this.#lingerUntil) this.#server.closeIdleConnections();
    }
    this.#server.close().closeAllConnections();
    for (const socket of this.#upgraded) socket.destroy();
  }
}

/** The internal listener goes last, since requests from outside make their calls through it. */
export async function closeInOrder(outer: Listener[], internal: Listener, graceMs: number): Promise<void> {
  const deadline = Date.now() + graceMs;
  internal.stopKeepingAlive();
  await Promise.all(outer.map((listener) => listener.close(deadline)));
  // One open stream uses up the grace, and a call may serve a request that came through another replica.
  await internal.close(deadline + Math.min(graceMs, LAST_CALLS_MS));
}
