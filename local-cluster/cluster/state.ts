import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../../platform/errors.js';
import { readJson, writePrivate } from '../programs/files.js';
import { tryLock } from '../programs/lock.js';
import { PortReservations } from './ports.js';

/** Covers the layout of the directory and the minor versions of the servers whose data it holds. */
const FORMAT = 1;
const STATE_FILE = 'cluster.json';
const OWN_DIRECTORIES = ['etcd', 'home', 'logs', 'node', 'pki', 'temporal', 'accounts', 'valkey'] as const;

interface Saved {
  format: number;
  ports: Record<string, number>;
}

/** The directory that holds a local cluster, locked for this process until `close`. */
export class StateDirectory {
  readonly close: () => void;
  readonly #root: string;
  readonly #saved: Saved;
  readonly #ports = new PortReservations();

  constructor(dir: string) {
    this.#root = resolve(dir);
    const unlock = lock(this.#root);
    this.close = () => {
      this.#ports.release();
      unlock();
    };
    try {
      this.#saved = load(this.#root);
      this.#save();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  file(name: string): string {
    return join(this.#root, name);
  }

  /** Makes the directory if need be, closed to other users. */
  directory(name: (typeof OWN_DIRECTORIES)[number]): string {
    const path = this.file(name);
    mkdirSync(path, { recursive: true });
    chmodSync(path, 0o700);
    return path;
  }

  /** The port that this listener had last time if it is still free, else a new one. It is reserved until `close`. */
  async port(listener: string): Promise<number> {
    const port = await this.#ports.reserve(this.#saved.ports[listener]);
    this.#saved.ports[listener] = port;
    this.#save();
    return port;
  }

  #save(): void {
    writePrivate(this.file(STATE_FILE), `${JSON.stringify(this.#saved, undefined, 2)}\n`);
  }
}

function lock(root: string): () => void {
  let attempt;
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    attempt = tryLock(join(root, 'cluster.lock'));
  } catch (error) {
    throw new UserError(`Cannot keep the local cluster in ${root}: ${messageOf(error)}`);
  }
  if ('release' in attempt) return attempt.release;
  throw new UserError(`${root} is in use by process ${attempt.heldBy}. Stop that one, or choose another --dir.`);
}

function load(root: string): Saved {
  if (!existsSync(join(root, STATE_FILE))) {
    const entries = readdirSync(root).filter((entry) => !entry.startsWith('cluster.lock'));
    const clash = [...OWN_DIRECTORIES, 'kubeconfig'].find((name) => entries.includes(name));
    if (clash) throw new UserError(`${root} is not a local cluster, and has its own "${clash}". Choose another --dir.`);
    // The folder will hold credentials, and usually sits in a Git checkout.
    if (entries.length === 0) writeFileSync(join(root, '.gitignore'), '*\n');
    return { format: FORMAT, ports: {} };
  }
  const saved = readJson<Partial<Saved>>(join(root, STATE_FILE));
  if (saved?.format === FORMAT) return { format: FORMAT, ports: { ...saved.ports } };
  throw new UserError(
    `${root} holds a local cluster in format ${saved?.format ?? 'unknown'}, and this version of Windlass reads ` +
      `format ${FORMAT}. Delete it to start afresh, or choose another --dir.`,
  );
}
