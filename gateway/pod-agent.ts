// Connections to pods, kept for reuse. Node's own pool copies its options for each request, at a tenth of the whole cost.
import { Agent, type ClientRequest } from 'node:http';
import { connect, type Socket } from 'node:net';
import type { Endpoint } from './backends.js';

export const CONNECT_TIMED_OUT = 'ECONNECTTIMEOUT';

const CONNECT_TIMEOUT_MS = 2000;
/** An idle connection lasts up to twice this. Some servers close theirs after 2 s, which a request could run into. */
const SWEEP_MS = 800;

interface Idle {
  socket: Socket;
  since: number;
}

export class PodAgent extends Agent {
  /** The idle connections to each address, with the most recently used last. */
  readonly #idle = new Map<string, Idle[]>();
  readonly #sweeper = setInterval(() => this.#sweep(this.#sweeps++), SWEEP_MS).unref();
  #sweeps = 0;

  constructor() {
    super({ keepAlive: true });
  }

  /** How a request asks any agent for its connection. */
  addRequest(request: ClientRequest, { host, port }: Endpoint): void {
    const address = `${host} ${port}`;
    const idle = this.#idle.get(address);
    let socket = idle?.pop()?.socket;
    while (socket && !socket.writable) socket = idle?.pop()?.socket;
    request.onSocket(socket ?? this.#connect({ host, port }, address));
  }

  override destroy(): void {
    clearInterval(this.#sweeper);
    this.#sweep(Infinity);
  }

  #connect(endpoint: Endpoint, address: string): Socket {
    const socket = connect({ ...endpoint, noDelay: true, keepAlive: true, keepAliveInitialDelay: 15_000 });
    // The address of a pod that has gone often just swallows packets.
    setTimeout(() => {
      if (socket.connecting)
        socket.destroy(Object.assign(new Error('no connection in time'), { code: CONNECT_TIMED_OUT }));
    }, CONNECT_TIMEOUT_MS).unref();
    // A request hears of its own connection's errors, and an idle one's need no action.
    socket.on('error', () => undefined);
    // Node tells of this only when the exchange has ended and both sides will keep the connection.
    return socket.on('free', () => {
      const idle = this.#idle.get(address) ?? [];
      if (idle.push({ socket, since: this.#sweeps }) === 1) this.#idle.set(address, idle);
    });
  }

  /** Closes the connections that have been idle since before this sweep's interval began. */
  #sweep(interval: number): void {
    for (const [address, idle] of this.#idle) {
      while (idle[0] && idle[0].since < interval) idle.shift()?.socket.destroy();
      if (idle.length === 0) this.#idle.delete(address);
    }
  }
}
