// Connections to pods, kept for reuse.
import { Agent, type ClientRequestArgs } from 'node:http';
import { connect, type NetConnectOpts, type Socket } from 'node:net';

export const CONNECT_TIMED_OUT = 'ECONNECTTIMEOUT';

const CONNECT_TIMEOUT_MS = 2000;
/** An idle connection lasts up to twice this. Some servers close theirs after 2 s, which a request could run into. */
const SWEEP_MS = 800;

export class PodAgent extends Agent {
  /** How much each connection that was free at the last sweep had sent. The agent's own timeout costs on every read. */
  #sent = new Map<Socket, number>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();

  constructor() {
    super({ keepAlive: true, maxFreeSockets: 1024 });
  }

  /** The address of a pod that has gone often just swallows packets. */
  override createConnection(options: ClientRequestArgs): Socket {
    const socket = connect(options as NetConnectOpts);
    const giveUp = (): void => {
      if (socket.connecting)
        socket.destroy(Object.assign(new Error('no connection in time'), { code: CONNECT_TIMED_OUT }));
    };
    setTimeout(giveUp, CONNECT_TIMEOUT_MS).unref();
    return socket;
  }

  override destroy(): void {
    clearInterval(this.#sweeper);
    super.destroy();
  }

  #sweep(): void {
    const free = Object.values(this.freeSockets).flatMap((sockets) => sockets ?? []);
    for (const socket of free) {
      if (this.#sent.get(socket) !== socket.bytesWritten) continue;
      socket.destroy();
      // As Node does for one that fails, so that no request is given it before it has closed.
      socket.emit('agentRemove');
    }
    this.#sent = new Map(free.map((socket) => [socket, socket.bytesWritten]));
  }
}
