import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

// Below the range that the kernel hands to outgoing connections, which could take a port while its server is down.
const FIRST = 20_000;
const LAST = 30_000;
const ATTEMPTS = 200;

/**
 * Loopback ports set aside for servers that start later, or that are down for a while. A reservation holds the UDP
 * port of the same number: every other local cluster sees that, and the kernel frees it if this process dies.
 */
export class PortReservations {
  readonly #held: Socket[] = [];

  /** A port that nothing listens on and that nobody has reserved. */
  async reserve(preferred?: number): Promise<number> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const port = (attempt === 0 ? preferred : undefined) ?? randomInt(FIRST, LAST);
      const reservation = await tryToHold(port);
      if (reservation && (await isFree(port))) {
        this.#held.push(reservation);
        return port;
      }
      reservation?.close();
    }
    throw new Error(`Found no free port on ${LOOPBACK} between ${FIRST} and ${LAST}`);
  }

  release(): void {
    for (const reservation of this.#held.splice(0)) reservation.close();
  }
}

function tryToHold(port: number): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = createSocket('udp4').unref();
    socket.once('error', () => socket.close(() => resolve(undefined)));
    socket.bind({ port, address: LOOPBACK, exclusive: true }, () => resolve(socket));
  });
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}
