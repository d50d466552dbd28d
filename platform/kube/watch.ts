import type { IncomingMessage } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { pause, reconnectDelay, type Stopwatch, stopwatch } from '../time.js';
import { acceptMetadata, type Address, type Kube, type Resource, resourcePath, type Stored } from './client.js';
import { type ApiStatus, KubeError } from './errors.js';

export interface ReflectorOptions<T> {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  metadataOnly?: boolean;
  /**
   * For Events, whose watches get no bookmarks. Behind a selector that rarely matches, each watch would start from the
   * same old version, and the server would read every Event since then again. With this, a watch that stayed open and
   * silent to its end counts as having reached the version at which it was opened. One that lagged by its whole length
   * would miss something, so use it only for hints.
   */
  skipsAhead?: boolean;
  /** Cuts an object down to what is worth keeping in memory. */
  trim?: (object: T) => T;
  /**
   * An object was added, changed or removed. One that was replaced under its name is removed, then added. A change that
   * is `listed` follows a gap, over which the object may even have gone back to an earlier state.
   */
  onChange: (before: T | undefined, after: T | undefined, listed: boolean) => void;
  /** Told whenever the server has accepted a watch. */
  onWatching?: () => void;
  /** Told of each failure to list or watch, and with undefined when it works again. */
  onTrouble?: (error: unknown) => void;
}

type WatchEvent<T> =
  { type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: T } | { type: 'ERROR'; object: ApiStatus };

// The server ends each watch after this long. One that stays silent for longer has stalled, which nothing else reveals.
const WATCH_SECONDS = 10;
const SILENCE_LIMIT_MS = (WATCH_SECONDS + 3) * 1000;
const FULL_LENGTH_MS = (WATCH_SECONDS - 1) * 1000;

export function keyOf({ namespace, name }: Address): string {
  return namespace ? `${namespace}/${name}` : name;
}

/**
 * One list and watch, of one namespace or of all.
 *
 * After etcd is restored from a snapshot, it gives out the same versions again. The API server accepts a watch from a
 * version of the lost history, and silently leaves out everything up to it. A restore restarts the API server, so a
 * version is carried only from a watch that ran its full length to one that follows at once. Any gap leads to a list.
 */
export class Watch<T extends Stored> {
  /** Resolves after the first complete list. */
  readonly synced: Promise<void>;
  /** When the API server last answered. A quiet watch is renewed every few seconds. */
  heardAt = Date.now();
  readonly #objects = new Map<string, T>();
  #markSynced: () => void = () => undefined;
  #resourceVersion: string | undefined;
  /** Runs from the last list, or from the start of the last watch that was accepted. */
  #age: Stopwatch = () => Infinity;
  #failures = 0;
  #cutShort = 0;

  constructor(
    private readonly kube: Kube,
    private readonly resource: Resource<T>,
    private readonly options: ReflectorOptions<T>,
  ) {
    this.synced = new Promise((resolve) => (this.#markSynced = resolve));
  }

  get(at: Address): T | undefined {
    return this.#objects.get(keyOf(at));
  }

  values(): IterableIterator<T> {
    return this.#objects.values();
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        if (this.#resourceVersion === undefined || this.#age() > SILENCE_LIMIT_MS) await this.#list(signal);
        const from = this.#resourceVersion;
        const present = this.options.skipsAhead ? await this.#presentVersion(signal) : undefined;
        await this.#watch(signal);
        if (present && this.#resourceVersion === from) this.#resourceVersion = present;
        await pause(this.#delayAfterEnd(), signal);
      } catch (error) {
        if (!signal.aborted) await pause(this.#delayAfter(error), signal);
      }
    }
  }

  #delayAfterEnd(): number {
    if (this.#age() >= FULL_LENGTH_MS) return (this.#cutShort = 0);
    this.#resourceVersion = undefined;
    // A proxy that closes every watch at once must not cause a busy loop.
    return reconnectDelay(this.#cutShort++);
  }

  #delayAfter(error: unknown): number {
    const refusal = error instanceof KubeError ? error : undefined;
    // A list would only add to the load of a server that throttles.
    if (refusal?.code !== 429) this.#resourceVersion = undefined;
    const routine = refusal?.code === 410 && this.#failures === 0;
    if (!routine) this.options.onTrouble?.(error);
    return Math.max(reconnectDelay(this.#failures++), refusal?.retryAfterMs ?? 0);
  }

  async #list(signal: AbortSignal): Promise<void> {
    const listed = await this.kube.snapshot(this.resource, { ...this.options, signal });
    const present = new Set(listed.items.map(({ metadata }) => keyOf(metadata)));
    for (const key of this.#objects.keys()) if (!present.has(key)) this.#remove(key, true);
    for (const object of listed.items) this.#store(object, true);
    this.#age = stopwatch();
    this.#resourceVersion = listed.resourceVersion;
    this.#markSynced();
  }

  /** A list of one name, which the server answers with a single read. */
  async #presentVersion(signal: AbortSignal): Promise<string> {
    const one = { namespace: this.options.namespace ?? 'default', fieldSelector: 'metadata.name=none', signal };
    return (await this.kube.snapshot(this.resource, one)).resourceVersion;
  }

  async #watch(signal: AbortSignal): Promise<void> {
    const { namespace, labelSelector, fieldSelector } = this.options;
    const age = stopwatch();
    const stream = await this.kube.transport.stream({
      method: 'GET',
      path: resourcePath(this.resource, { namespace }),
      query: {
        watch: true,
        allowWatchBookmarks: true,
        timeoutSeconds: WATCH_SECONDS,
        resourceVersion: this.#resourceVersion,
        labelSelector,
        fieldSelector,
      },
      headers: this.options.metadataOnly ? acceptMetadata() : undefined,
      timeoutMs: SILENCE_LIMIT_MS,
      signal,
    });
    this.#age = age;
    this.heardAt = Date.now();
    this.options.onWatching?.();
    for await (const line of lines(stream)) {
      this.#handle(JSON.parse(line) as WatchEvent<T>);
      this.#recovered();
    }
    this.#recovered();
  }

  #recovered(): void {
    this.heardAt = Date.now();
    if (this.#failures > 0) this.options.onTrouble?.(undefined);
    this.#failures = 0;
  }

  #handle(event: WatchEvent<T>): void {
    if (event.type === 'ERROR') throw new KubeError(event.object);
    const { metadata } = event.object;
    if (event.type === 'DELETED') this.#remove(keyOf(metadata));
    else if (event.type !== 'BOOKMARK') this.#store(event.object);
    this.#resourceVersion = metadata.resourceVersion;
  }

  #store(received: T, listed = false): void {
    const key = keyOf(received.metadata);
    if (this.#objects.get(key)?.metadata.uid !== received.metadata.uid) this.#remove(key, listed);
    const before = this.#objects.get(key);
    const after = this.options.trim?.(received) ?? received;
    // After a restore, one version can stand for two different states.
    if (before?.metadata.resourceVersion === after.metadata.resourceVersion && isDeepStrictEqual(before, after)) return;
    this.#objects.set(key, after);
    this.options.onChange(before, after, listed);
  }

  #remove(key: string, listed = false): void {
    const before = this.#objects.get(key);
    if (this.#objects.delete(key)) this.options.onChange(before, undefined, listed);
  }
}

async function* lines(stream: IncomingMessage): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const parts = (unfinished + (chunk as string)).split('\n');
    unfinished = parts.pop() ?? '';
    yield* parts.filter(Boolean);
  }
}
