import { FairQueue } from '../platform/concurrency.js';

const PER_NAMESPACE = 16;
/** A run that has written nothing by then is slow for reasons of its own, and holds up the next no longer. */
const PATIENCE_MS = 3000;

/**
 * Lets only a few new runs of one namespace wait for a worker at once. The rest of a burst waits here, which costs
 * nothing. In a worker it would keep workflow tasks open until they time out, and then be looked at again.
 */
export class StartWindow {
  readonly #queue = new FairQueue({ total: Infinity, perNamespace: PER_NAMESPACE });

  /**
   * Resolves, at its turn, to the function that says that a worker has answered. Objects that have had a run queue apart,
   * so that a teardown or an undo never waits behind a burst of new ones.
   */
  async enter(namespace: string | undefined, isNewObject: boolean): Promise<() => void> {
    const leave = await this.#queue.acquire(`${namespace}/${isNewObject}`);
    setTimeout(leave, PATIENCE_MS).unref();
    return leave;
  }
}
