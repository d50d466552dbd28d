// A lease on an App, recorded in status.runner, that lets one attempt act for it. The workflow ID is not enough for that:
// an activity outlives a run that is terminated, a database that is wiped, and a worker that is taken for dead.
import { randomBytes } from 'node:crypto';
import PQueue from 'p-queue';
import { type App, apps } from '../../api/app.js';
import type { Reason } from '../../api/conditions.js';
import { pendingRetry } from '../../api/requests.js';
import { isStillDue } from '../../plan/app/next-move.js';
import { working } from '../../plan/app/reports.js';
import { isDirect } from '../../plan/app/spec.js';
import { messageOf } from '../../platform/errors.js';
import { isConflict, isHeldUp, isTransient, KubeError } from '../../platform/kube/errors.js';
import { pause, reconnectDelay } from '../../platform/time.js';
import type { AppOwner } from './revisions.js';

/** The step is left unfinished, through no fault of the provisioner's. */
export class Interrupted extends Error {}

const RENEW_MS = 1000;
/** A holder that cannot confirm its lock for this long stops. So a successor that has waited longer is alone. */
const EXPIRY_MS = 6000;

const PROCESS = randomBytes(6).toString('hex');
/** The App locks that this process holds, each with a promise that settles when it is let go. */
const held = new Map<AppLock, Promise<unknown>>();
/** The IDs of locks here whose previous holder, in another process, may still run. Their successors must wait too. */
const unexpired = new Set<string>();
let taken = 0;

export class AppLock {
  readonly signal: AbortSignal;
  readonly #stop = new AbortController();
  readonly #id = `${PROCESS}-${++taken}`;
  readonly #queue = new PQueue({ concurrency: 1 });
  #confirmedAt = 0;
  #progress: { message: string; reason?: Reason } | undefined;

  private constructor(readonly owner: AppOwner) {
    this.signal = this.#stop.signal;
  }

  /** Runs `act` once whoever held the App before has stopped. */
  static async during<T>(
    owner: AppOwner,
    outer: AbortSignal | undefined,
    act: (lock: AppLock) => Promise<T>,
  ): Promise<T> {
    const lock = new AppLock(owner);
    const interrupt = (): void => lock.#lose('it was stopped');
    outer?.addEventListener('abort', interrupt);
    if (outer?.aborted) interrupt();
    const ended = lock.#acquire().then(() => act(lock));
    held.set(lock, Promise.allSettled([ended]));
    return ended.finally(async () => {
      outer?.removeEventListener('abort', interrupt);
      interrupt();
      held.delete(lock);
      await lock.#release().catch(() => {});
    });
  }

  /** Shown in status within a second, unless something newer has been said by then. */
  say(message: string, reason?: Reason): void {
    this.#progress = { message, reason };
  }

  /** Repeats a request until the API server has given a real answer. */
  async retry<T>(request: () => Promise<T>, until = this.signal): Promise<T> {
    for (let failures = 0; ; failures++) {
      until.throwIfAborted();
      this.signal.throwIfAborted();
      try {
        return await request();
      } catch (error) {
        if (!isTransient(error) && !isConflict(error)) throw error;
        if (isHeldUp(error)) this.say(`Cannot go on yet: ${messageOf(error)}`, 'WaitingForCluster');
        const asked = error instanceof KubeError ? (error.retryAfterMs ?? 0) : 0;
        await pause(Math.max(reconnectDelay(failures), asked), until);
      }
    }
  }

  /** Changes the cluster or the draft status, one change at a time. `act` may be called more than once. */
  change<T>(act: () => Promise<T>, until?: AbortSignal): Promise<T> {
    return this.retry(() => this.#exclusively(act), until);
  }

  /** Changes the draft, once, and saves it. */
  async record(edit: () => void): Promise<void> {
    await this.#exclusively(() => Promise.resolve(edit()));
    await this.change(() => this.owner.save());
  }

  /** The last record, which also releases the lock. */
  finish(edit: () => void): Promise<void> {
    return this.record(() => {
      edit();
      this.#progress = undefined;
      delete this.owner.status.runner;
    });
  }

  async #acquire(): Promise<void> {
    const { status, run, fence } = this.owner;
    const previous = status.runner;
    const isAlone = previous === undefined || (previous.startsWith(PROCESS) && !unexpired.has(previous));
    if (!isAlone) unexpired.add(this.#id);
    const earlier = [...held].filter(([other]) => other.owner.run.id === run.id);
    status.runner = this.#id;
    this.#confirmedAt = Date.now();
    await this.owner.save();
    // An edit need not end a step, so from here on the lock decides whether a write may go out.
    if (fence) fence.check = () => this.#confirm().then(() => this.signal.throwIfAborted());
    void this.#every(RENEW_MS / 4, () => this.#checkExpiry());
    void this.#every(RENEW_MS, () => (fence?.reopen() ?? this.#confirm()).catch(() => {}));
    void this.#every(RENEW_MS, () => this.#exclusively(() => this.#reportProgress()).catch(() => {}));
    for (const [other] of earlier) other.#lose('another run has taken over');
    await Promise.all(earlier.map(([, ended]) => ended));
    if (!isAlone) await pause(EXPIRY_MS + RENEW_MS / 2, this.signal);
    this.signal.throwIfAborted();
    unexpired.delete(this.#id);
    unexpired.delete(previous ?? '');
  }

  /** After an interruption, spares a successor in another process its wait. */
  async #release(): Promise<void> {
    const { unfenced: kube, ref, status } = this.owner;
    const live = status.runner && !unexpired.has(this.#id) ? await kube.get(apps, ref) : undefined;
    if (live?.status?.runner !== this.#id) return;
    const { resourceVersion } = live.metadata;
    await kube.merge(apps, ref, { metadata: { resourceVersion }, status: { runner: null } }, 'status');
  }

  #exclusively<T>(act: () => Promise<T>): Promise<T> {
    return this.#queue.add(async () => {
      this.#checkExpiry();
      this.signal.throwIfAborted();
      try {
        return await act();
      } catch (error) {
        // An edit that leaves the step due, or our own write whose answer was lost.
        const live = isConflict(error) ? await this.#confirm() : undefined;
        if (live) this.owner.object.metadata.resourceVersion = live.metadata.resourceVersion;
        throw error;
      }
    });
  }

  /** For as long as the lock is held. */
  async #every(ms: number, task: () => unknown): Promise<void> {
    for (await pause(ms, this.signal); !this.signal.aborted; await pause(ms, this.signal)) await task();
  }

  async #reportProgress(): Promise<void> {
    const { owner } = this;
    const progress = this.#progress;
    if (progress && owner.status.runner) await owner.report(working(owner.object, progress.message, progress.reason));
    if (this.#progress === progress) this.#progress = undefined;
  }

  /** Resolves to the App if it is still ours to act for. */
  async #confirm(): Promise<App | undefined> {
    const { kube, ref, object, status } = this.owner;
    const asked = Date.now();
    const live = await kube.unqueued().get(apps, ref);
    const isOurs = live && live.metadata.uid === ref.uid && live.status?.runner === this.#id;
    const isAsAsked = isOurs && live.status?.handledRetry === status.handledRetry && pendingRetry(live) === undefined;
    if (!isAsAsked || isDirect(live) !== isDirect(object) || !isStillDue(live)) {
      this.#lose('the App has changed');
      return undefined;
    }
    this.#confirmedAt = Math.max(this.#confirmedAt, asked);
    return live;
  }

  #checkExpiry(): void {
    if (Date.now() - this.#confirmedAt > EXPIRY_MS) this.#lose('the API server has not answered');
  }

  #lose(why: string): void {
    this.#stop.abort(new Interrupted(why));
  }
}
