import type { Definition, Managed } from '../../api/kind.js';
import type { Kube, Stored } from '../../platform/kube/client.js';
import { KubeError } from '../../platform/kube/errors.js';
import { Reflector } from '../../platform/kube/reflector.js';
import type { Ref, Row } from '../contract.js';
import { problemOf } from '../server/problems.js';
import { rowOf } from './rows.js';

type Kept = Stored & { row?: Row };

export interface Listener {
  changed(ref: Ref): void;
  /** `whole` says that the user's access has changed, so that pages need every row again. */
  healthChanged(whole: boolean): void;
}

/** One list and watch, and what the cluster last said to it. */
class Source {
  /** Undefined until the cluster has answered. */
  access: 'granted' | 'forbidden' | 'notInstalled' | undefined;
  away: string | undefined;
  readonly reflector: Reflector<Kept>;

  constructor(
    kube: Kube,
    kind: Definition,
    namespace: string | undefined,
    private readonly listener: Listener,
  ) {
    this.reflector = new Reflector<Kept>(kube, kind, {
      namespace,
      trim: (object) => {
        const { name, namespace, uid, resourceVersion } = object.metadata;
        return { metadata: { name, namespace, uid, resourceVersion }, row: rowOf(kind, object as Managed) };
      },
      onChange: (before, after) => {
        const row = (after ?? before)?.row;
        if (row && this.access === 'granted') listener.changed(row);
      },
      onWatching: () => this.#set('granted', undefined),
      onTrouble: (error) => {
        const code = error instanceof KubeError ? error.code : undefined;
        if (code === 403 || code === 404) this.#set(code === 403 ? 'forbidden' : 'notInstalled', undefined);
        else if (error) this.#set(this.access, problemOf(error).message);
      },
    });
  }

  #set(access: Source['access'], away: string | undefined): void {
    if (access === this.access && away === this.away) return;
    const whole = (access === 'granted') !== (this.access === 'granted');
    this.access = access;
    this.away = away;
    this.listener.healthChanged(whole);
  }
}

/** A kind's rows in the whole cluster, or in one namespace for as long as the user may see no more. */
export class KindWatch {
  readonly #wide: Source;
  #narrow: { source: Source; stopping: AbortController } | undefined;

  constructor(
    kube: Kube,
    readonly kind: Definition,
    namespace: string,
    listener: Listener,
  ) {
    this.#wide = new Source(kube, kind, undefined, {
      changed: (ref) => listener.changed(ref),
      healthChanged: (whole) => {
        const wasNarrow = this.isConfined;
        if (this.#wide.access !== 'forbidden' || kind.scope === 'Cluster') this.#stopNarrow();
        else if (!this.#narrow) {
          this.#narrow = { source: new Source(kube, kind, namespace, listener), stopping: new AbortController() };
          void this.#narrow.source.reflector.run(this.#narrow.stopping.signal);
        }
        listener.healthChanged(whole || wasNarrow);
      },
    });
  }

  get #source(): Source {
    return this.#narrow?.source ?? this.#wide;
  }

  get access(): Source['access'] {
    return this.#source.access;
  }

  get away(): string | undefined {
    return this.#source.away;
  }

  get isConfined(): boolean {
    return this.#narrow?.source.access === 'granted';
  }

  async run(signal: AbortSignal): Promise<void> {
    await this.#wide.reflector.run(signal);
    this.#stopNarrow();
  }

  get(ref: Ref): Row | undefined {
    return this.access === 'granted' ? this.#source.reflector.get(ref)?.row : undefined;
  }

  rows(): Row[] {
    return this.access === 'granted' ? [...this.#source.reflector.values()].flatMap(({ row }) => row ?? []) : [];
  }

  #stopNarrow(): void {
    this.#narrow?.stopping.abort();
    this.#narrow = undefined;
  }
}
