import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

// Below the range that the kernel hands to outgoing connections, which could take a port while its server is down.
const FIRST = 20_000;
const LAST = 30_000;
const ATTEMPTS = 200;

/** A loopback port that nothing listens on and that is not in `taken`, to which it is added. */
export async function freePort(preferred: number | undefined, taken: Set<number>): Promise<number> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const port = (attempt === 0 ? preferred : undefined) ?? randomInt(FIRST, LAST);
    if (taken.has(port)) continue;
    taken.add(port);
    if (await isFree(port)) return port;
  }
  throw new Error(`Found no free port on ${LOOPBACK} between ${FIRST} and ${LAST}`);
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}
