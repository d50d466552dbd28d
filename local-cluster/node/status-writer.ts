import { type Metadata, pods } from '../../api/objects.js';
import type { Kube } from '../../platform/kube/client.js';
import type { Logger } from '../../platform/log.js';
import { pause } from '../../platform/time.js';
import { isFinished, type PodStatus } from './pod-status.js';
import { writeUntilSettled } from './retry.js';

/** Changes within this time go out together, so a quick pod costs a single write. */
const GATHER_MS = 150;

/** Sends a pod's latest status, one write at a time, through any outage. */
export class StatusWriter {
  readonly #final = new AbortController();
  #latest: PodStatus = {};
  #sent = this.#latest;
  #sending: Promise<void> | undefined;

  constructor(
    private readonly kube: Kube,
    private readonly pod: Metadata,
    private readonly retry: { log: Logger; signal: AbortSignal },
  ) {}

  /** Resolves once this status or a later one is stored, or never can be. */
  async write(status: PodStatus): Promise<void> {
    if (JSON.stringify(status) !== JSON.stringify(this.#latest)) {
      this.#latest = status;
      if (isFinished(status)) this.#final.abort();
      this.#sending ??= this.#send();
    }
    await this.#sending;
  }

  async #send(): Promise<void> {
    do {
      await pause(GATHER_MS, this.#final.signal);
      await writeUntilSettled(() => this.#patch(), this.retry);
    } while (this.#sent !== this.#latest && !this.retry.signal.aborted);
    this.#sending = undefined;
  }

  #patch(): Promise<unknown> {
    this.#sent = this.#latest;
    // Conditions are merged by type, which spares those of others but would keep a stale reason unless it is nulled.
    const conditions = this.#sent.conditions?.map((condition) => ({ reason: null, message: null, ...condition }));
    const patch = { metadata: { uid: this.pod.uid }, status: { ...this.#sent, conditions } };
    return this.kube.strategicMerge(pods, this.pod, patch, 'status');
  }
}
