import PQueue from 'p-queue';

const CONCURRENCY = 8;

/** Like Promise.all over `items`, a few at a time. After a failure it starts no more, and throws once none is running. */
export async function mapConcurrently<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const queue = new PQueue({ concurrency: CONCURRENCY });
  queue.on('error', () => queue.clear());
  return queue.addAll(items.map((item) => () => work(item))).finally(() => queue.onIdle());
}

/**
 * Shares something scarce among namespaces. Each has a queue of its own, which lets only `perNamespace` tasks into the
 * common queue. So one namespace cannot take every slot, and its backlog does not stand in front of the others.
 */
export class FairQueue {
  readonly #common: PQueue;
  readonly #namespaces = new Map<string, PQueue>();

  constructor(readonly limits: { total: number; perNamespace: number }) {
    this.#common = new PQueue({ concurrency: limits.total });
  }

  /** Whether a task is waiting that could start if this namespace released a slot. */
  isContended(namespace: string): boolean {
    return this.#common.size > 0 || Boolean(this.#namespaces.get(namespace)?.size);
  }

  /** Resolves to the function that releases the slot. The signal ends the wait, or releases the slot if it comes later. */
  acquire(namespace: string, signal?: AbortSignal): Promise<() => void> {
    return new Promise((grant, reject) => {
      const hold = (): Promise<void> => new Promise((release) => grant(release));
      this.#queueOf(namespace)
        .add(() => this.#common.add(hold, { signal }), { signal })
        .catch(reject);
    });
  }

  /** Settles only when the task has, whatever the signal does. The task may release its slot early. */
  async run<T>(namespace: string, task: (release: () => void) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const release = await this.acquire(namespace, signal);
    try {
      return await task(release);
    } finally {
      release();
    }
  }

  #queueOf(namespace: string): PQueue {
    const known = this.#namespaces.get(namespace);
    if (known) return known;
    const queue = new PQueue({ concurrency: this.limits.perNamespace });
    this.#namespaces.set(namespace, queue);
    return queue.once('idle', () => this.#namespaces.delete(namespace));
  }
}
