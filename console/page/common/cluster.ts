// The page's copy of the overview, kept up to date by one stream.
import type { ReactiveControllerHost } from 'lit';
import type { Health, OverviewUpdate, Problem, Ref, Row, Session } from '../../contract.js';
import { get, open, problemOf } from './api.js';

const RECONNECT_MS = 1500;

export function keyOf({ kind, namespace = '', name }: Ref): string {
  return `${kind}/${namespace}/${name}`;
}

class Cluster {
  session: Session | undefined;
  health: Health | undefined;
  /** Why there is no stream. */
  problem: Problem | undefined;
  readonly #rows = new Map<string, Row>();
  readonly #listeners = new Set<() => void>();
  #stream: AbortController | undefined;

  get rows(): Row[] {
    return [...this.#rows.values()];
  }

  get isAway(): boolean {
    return Boolean(this.problem ?? this.health?.away);
  }

  find(ref: Ref): Row | undefined {
    return this.#rows.get(keyOf(ref));
  }

  /** Renders the host again after each change, for as long as it is on the page. */
  watch(host: ReactiveControllerHost, changed = (): void => host.requestUpdate()): this {
    host.addController({
      hostConnected: () => this.#listeners.add(changed),
      hostDisconnected: () => this.#listeners.delete(changed),
    });
    return this;
  }

  /** A hidden tab lets its stream go, because a browser has only six connections to a server for all its tabs. */
  connect(): void {
    const follow = (): void => {
      this.#stream?.abort();
      if (!document.hidden) void this.#follow((this.#stream = new AbortController()).signal);
    };
    document.addEventListener('visibilitychange', follow);
    follow();
  }

  async #follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        this.session = await get<Session>('session');
        for await (const line of linesOf(await open('overview', { signal })))
          this.#hear(JSON.parse(line) as OverviewUpdate);
      } catch (error) {
        if (signal.aborted) return;
        this.problem = problemOf(error);
        this.#tell();
      }
      await new Promise((resume) => setTimeout(resume, RECONNECT_MS));
    }
  }

  #hear({ whole, rows, gone, health }: OverviewUpdate): void {
    if (whole) this.#rows.clear();
    for (const ref of gone) this.#rows.delete(keyOf(ref));
    for (const row of rows) this.#rows.set(keyOf(row), row);
    this.health = health;
    this.problem = undefined;
    this.#tell();
  }

  #tell(): void {
    for (const listener of this.#listeners) listener();
  }
}

async function* linesOf({ body }: Response): AsyncGenerator<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
}

export const cluster = new Cluster();
