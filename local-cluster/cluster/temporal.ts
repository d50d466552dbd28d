import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { runChecked } from '../programs/process.js';
import { LOOPBACK } from './ports.js';
import { flags, Server, type Service } from './service.js';
import type { StateDirectory } from './state.js';

export interface LocalTemporal extends Service {
  readonly address: string;
  readonly uiUrl: string;
  readonly metricsUrl: string;
  /** Resolves if it exits unasked. */
  readonly crashed: Promise<Error>;
  /** Deletes its database. It must be stopped. */
  wipe(): Promise<void>;
}

const PRAGMAS = [
  // A commit survives a crash of the process. A power cut may lose the last ones, but corrupts nothing.
  'journal_mode=WAL',
  'synchronous=NORMAL',
  // The same few index pages change in every transaction, so fewer checkpoints copy far less. About 40 MB.
  'wal_autocheckpoint=10000',
  'cache_size=-32768',
  'temp_store=MEMORY',
];

const DYNAMIC_CONFIG = [
  // With several partitions, a task often waits in the database while the pollers wait elsewhere.
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
  // A worker gets an activity in the answer to the task that scheduled it, which saves a transaction and a poll.
  'system.enableActivityEagerExecution=true',
  // The development server would read the search attributes from the database fifteen times for each workflow.
  'system.forceSearchAttributesCacheRefreshOnRead=false',
];

/** Temporal's development server, with its UI and a SQLite database. */
export async function prepareTemporal(
  state: StateDirectory,
  program: string,
  searchAttributes: string[] = [],
): Promise<Server & LocalTemporal> {
  const port = await state.port('temporal');
  const uiPort = await state.port('temporal-ui');
  const metricsPort = await state.port('temporal-metrics');
  const address = `${LOOPBACK}:${port}`;
  const uiUrl = `http://${LOOPBACK}:${uiPort}`;
  const database = join(state.directory('temporal'), 'temporal.db');
  const settings = flags({
    ip: LOOPBACK,
    port,
    'ui-port': uiPort,
    'http-port': await state.port('temporal-http'),
    'metrics-port': metricsPort,
    'db-filename': database,
    'sqlite-pragma': PRAGMAS,
    'dynamic-config-value': DYNAMIC_CONFIG,
    'search-attribute': searchAttributes.map((name) => `${name}=Keyword`),
    'disable-config-file': true,
    'disable-config-env': true,
  });
  const server = new Server(state, {
    name: 'temporal',
    argv: [program, 'server', 'start-dev', ...settings],
    // It fails to start without a user name, which it cannot look up for an account that is not in /etc/passwd.
    env: { USER: 'windlass' },
    async check(signal) {
      const refusal = await tryQuery(uiUrl, searchAttributes, signal);
      if (refusal === undefined) return;
      // The flag registers attributes only in a new database.
      const unknown = searchAttributes.find((name) => refusal.includes(`'${name}' is not a valid search attribute`));
      if (unknown) {
        const create = ['search-attribute', 'create', ...flags({ address, name: unknown, type: 'Keyword' })];
        await runChecked({ argv: [program, 'operator', ...create], env: { HOME: state.directory('home') } }, signal);
      }
      throw new Error(refusal);
    },
  });
  const wipe = async (): Promise<void> => {
    if (server.pid !== undefined) throw new Error('Stop Temporal before wiping its database');
    for (const suffix of ['', '-wal', '-shm']) await rm(database + suffix, { force: true });
  };
  return Object.assign(server, { address, uiUrl, metricsUrl: `http://${LOOPBACK}:${metricsPort}/metrics`, wipe });
}

/** Gives the refusal of a query that needs the UI, the server behind it, the namespace and every search attribute. */
async function tryQuery(uiUrl: string, searchAttributes: string[], signal: AbortSignal): Promise<string | undefined> {
  const query = searchAttributes.map((name) => `\`${name}\` = 'ready'`).join(' AND ');
  const url = `${uiUrl}/api/v1/namespaces/default/workflow-count?query=${encodeURIComponent(query)}`;
  const response = await fetch(url, { signal });
  const body = await response.text();
  return response.ok ? undefined : body;
}
