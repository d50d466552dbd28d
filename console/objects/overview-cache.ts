import { setMaxListeners } from 'node:events';
import { offers } from '../../api/blueprint.js';
import { DEFINITIONS } from '../../api/kinds.js';
import { describeRef } from '../../api/workflows.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Health, OverviewUpdate, Ref } from '../contract.js';
import { KindWatch } from './kind-watch.js';

const BATCH_MS = 100;
/** A page that is reloaded, or comes back to the front, finds the rows still there. */
const LINGER_MS = 5 * 60_000;

/** The overview, for any number of pages. It watches the cluster only while it has readers. */
export class OverviewCache {
  readonly #readers = new Set<(update: OverviewUpdate) => void>();
  readonly #changed = new Map<string, Ref>();
  #whole = false;
  #watches: KindWatch[] = [];
  #running: AbortController | undefined;
  #batch: NodeJS.Timeout | undefined;
  #linger: NodeJS.Timeout | undefined;

  constructor(
    private readonly kube: Kube,
    private readonly namespace: string,
  ) {}

  /** Tells everything, and then what changes, until the signal is aborted. */
  follow(reader: (update: OverviewUpdate) => void, signal: AbortSignal): void {
    clearTimeout(this.#linger);
    if (!this.#running) this.#start();
    this.#readers.add(reader);
    reader(this.#everything());
    signal.addEventListener('abort', () => {
      this.#readers.delete(reader);
      if (this.#readers.size === 0) this.#linger = setTimeout(() => this.stop(), LINGER_MS).unref();
    });
  }

  stop(): void {
    this.#running?.abort();
    this.#running = undefined;
    this.#watches = [];
  }

  #start(): void {
    const { signal } = (this.#running = new AbortController());
    setMaxListeners(0, signal);
    const listener = {
      changed: ({ kind, namespace, name }: Ref) => {
        this.#changed.set(describeRef({ kind, namespace, name }), { kind, namespace, name });
        this.#schedule();
      },
      healthChanged: (whole: boolean) => {
        this.#whole ||= whole;
        this.#schedule();
      },
    };
    // Every user may read the offers. They have their own page, and here would hide that someone may see nothing else.
    const kinds = DEFINITIONS.filter((kind) => kind !== offers);
    this.#watches = kinds.map((kind) => new KindWatch(this.kube, kind, this.namespace, listener));
    for (const watch of this.#watches) void watch.run(signal);
  }

  #schedule(): void {
    if (this.#batch) return;
    this.#batch = setTimeout(() => {
      const update = this.#whole ? this.#everything() : this.#changes();
      this.#changed.clear();
      this.#whole = false;
      this.#batch = undefined;
      for (const reader of this.#readers) reader(update);
    }, BATCH_MS).unref();
  }

  #everything(): OverviewUpdate {
    return { whole: true, rows: this.#watches.flatMap((watch) => watch.rows()), gone: [], health: this.#health() };
  }

  #changes(): OverviewUpdate {
    const update: OverviewUpdate = { whole: false, rows: [], gone: [], health: this.#health() };
    for (const ref of this.#changed.values()) {
      const row = this.#watches.find(({ kind }) => kind.kind === ref.kind)?.get(ref);
      if (row) update.rows.push(row);
      else update.gone.push(ref);
    }
    return update;
  }

  #health(): Health {
    const kinds = (test: (watch: KindWatch) => boolean): string[] =>
      this.#watches.filter(test).map(({ kind }) => kind.kind);
    return {
      loaded: this.#watches.every(({ access }) => access),
      away: this.#watches.find(({ away }) => away)?.away,
      forbidden: kinds(({ access }) => access === 'forbidden'),
      confined: kinds(({ isConfined }) => isConfined),
      notInstalled: kinds(({ access }) => access === 'notInstalled'),
    };
  }
}
