// The right to act for an App while a step runs. The workflow ID is not enough for that: an activity outlives a run that
// is terminated, a database that is wiped, and a worker that is taken for dead.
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

const LOOK_MS = 1000;
/** A holder that cannot confirm its hold for this long stops. So a successor that has waited longer is alone. */
const LAPSE_MS = 6000;

const PROCESS = randomBytes(6).toString('hex');
/** This process's holds, each with its end. */
const holds = new Map<Hold, Promise<unknown>>();
/** This process's holds that have not waited out another's. Their successors have to. */
const unsure = new Set<string>();
let taken = 0;

export class Hold {
  readonly signal: AbortSignal;
  readonly #stop = new AbortController();
  readonly #id = `${PROCESS}-${++taken}`;
  readonly #queue = new PQueue({ concurrency: 1 });
  #confirmedAt = 0;
  #news: { message: string; reason?: Reason } | undefined;

  private constructor(readonly owner: AppOwner) {
    this.signal = this.#stop.signal;
  }

  /** Runs `act` once whoever held the App before has stopped. */
  static async during<T>(owner: AppOwner, outer: AbortSignal | undefined, act: (hold: Hold) => Promise<T>): Promise<T> {
    const hold = new Hold(owner);
    const interrupt = (): void => hold.#lose('it was stopped');
    outer?.addEventListener('abort', interrupt);
    if (outer?.aborted) interrupt();
    const ended = hold.#take().then(() => act(hold));
    holds.set(
      hold,
      ended.catch(() => {}),
    );
    return ended.finally(async () => {
      outer?.removeEventListener('abort', interrupt);
      interrupt();
      holds.delete(hold);
      await hold.#giveUp().catch(() => {});
    });
  }

  /** Shown in status at the next look, unless something newer has been said by then. */
  say(message: string, reason?: Reason): void {
    this.#news = { message, reason };
  }

  /** Repeats a request until the API server has given a real answer. */
  async patiently<T>(request: () => Promise<T>, until = this.signal): Promise<T> {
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

  /** Changes the cluster or the draft of status, with nothing else doing so. It may be repeated. */
  change<T>(act: () => Promise<T>, until?: AbortSignal): Promise<T> {
    return this.patiently(() => this.#inTurn(act), until);
  }

  /** Changes the draft, once, and saves it. */
  async record(edit: () => void): Promise<void> {
    await this.#inTurn(() => Promise.resolve(edit()));
    await this.change(() => this.owner.save());
  }

  /** The last record, which gives the hold up. */
  finish(edit: () => void): Promise<void> {
    return this.record(() => {
      edit();
      this.#news = undefined;
      delete this.owner.status.runner;
    });
  }

  async #take(): Promise<void> {
    const { status, run, fence } = this.owner;
    const previous = status.runner;
    const isAlone = previous === undefined || (previous.startsWith(PROCESS) && !unsure.has(previous));
    if (!isAlone) unsure.add(this.#id);
    const earlier = [...holds].filter(([other]) => other.owner.run.id === run.id);
    status.runner = this.#id;
    this.#confirmedAt = Date.now();
    await this.owner.save();
    // An edit need not end a step, so from here on the hold decides whether a write may go out.
    if (fence) fence.check = () => this.#confirm().then(() => this.signal.throwIfAborted());
    void this.#keep();
    void this.#tell();
    for (const [other] of earlier) other.#lose('another run has taken over');
    await Promise.all(earlier.map(([, ended]) => ended));
    if (!isAlone) await pause(LAPSE_MS + LOOK_MS / 2, this.signal);
    this.signal.throwIfAborted();
    unsure.delete(this.#id);
    unsure.delete(previous ?? '');
  }

  /** After an interruption, spares a successor in another process its wait. */
  async #giveUp(): Promise<void> {
    const { unfenced: kube, ref, status } = this.owner;
    const live = status.runner && !unsure.has(this.#id) ? await kube.get(apps, ref) : undefined;
    if (live?.status?.runner !== this.#id) return;
    const { resourceVersion } = live.metadata;
    await kube.merge(apps, ref, { metadata: { resourceVersion }, status: { runner: null } }, 'status');
  }

  #inTurn<T>(act: () => Promise<T>): Promise<T> {
    return this.#queue.add(async () => {
      this.#checkLapse();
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

  async #keep(): Promise<void> {
    const watch = setInterval(() => this.#checkLapse(), LOOK_MS / 4);
    for (await pause(LOOK_MS, this.signal); !this.signal.aborted; await pause(LOOK_MS, this.signal)) {
      await (this.owner.fence?.reopen() ?? this.#confirm()).catch(() => {});
    }
    clearInterval(watch);
  }

  async #tell(): Promise<void> {
    const { owner } = this;
    for (await pause(LOOK_MS, this.signal); !this.signal.aborted; await pause(LOOK_MS, this.signal)) {
      await this.#inTurn(async () => {
        const news = this.#news;
        if (news && owner.status.runner) await owner.report(working(owner.object, news.message, news.reason));
        if (this.#news === news) this.#news = undefined;
      }).catch(() => {});
    }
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

  #checkLapse(): void {
    if (Date.now() - this.#confirmedAt > LAPSE_MS) this.#lose('the API server has not answered');
  }

  #lose(why: string): void {
    this.#stop.abort(new Interrupted(why));
  }
}
