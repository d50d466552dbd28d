import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { writePrivate } from '../programs/files.js';
import { LOOPBACK } from './ports.js';
import { Server } from './service.js';
import type { StateDirectory } from './state.js';

/** The state store of Systems. `url` holds its password, which is new at each start of the cluster. */
export async function prepareValkey(state: StateDirectory, program: string): Promise<Server & { url: string }> {
  const directory = state.directory('valkey');
  const port = await state.port('valkey');
  const password = randomBytes(32).toString('hex');
  // In a file, because other users can read a command line.
  const config = join(directory, 'valkey.conf');
  writePrivate(
    config,
    [`bind ${LOOPBACK}`, `port ${port}`, `requirepass ${password}`, 'appendonly yes', 'save ""', ''].join('\n'),
  );
  const server = new Server(state, {
    name: 'valkey',
    argv: [program, config, '--dir', directory],
    async check(signal) {
      const socket = connect({ host: LOOPBACK, port, signal }).setEncoding('utf8');
      socket.write(`AUTH ${password}\r\nPING\r\n`);
      const [answer] = (await once(socket, 'data').finally(() => socket.destroy())) as [string];
      if (!answer.includes('+PONG')) throw new Error(answer.trim());
    },
  });
  return Object.assign(server, { url: `redis://:${password}@${LOOPBACK}:${port}` });
}
