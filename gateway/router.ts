// The three listeners' handlers.
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { CRON_ID_HEADER, PROGRESS_PATH } from '../api/gateway.js';
import type { Logger } from '../platform/log.js';
import { refuse, refuseUpgrade } from './answer.js';
import { Backends } from './backends.js';
import type { Handler } from './listener.js';
import { RequestCounts } from './metrics.js';
import { Proxy } from './proxy.js';
import { type Address, addressOf, Refusal } from './request.js';
import { type Forward, resolveInside, resolveOutside, type StateAccess } from './resolve.js';
import type { StateStore } from './state.js';
import { RouteTable } from './table.js';

export type Side = 'public' | 'preview' | 'internal';

const PROGRESS_WAIT_MS = 1000;

const STARTING = new Refusal(503, 'The gateway is starting.', { 'retry-after': '1' });
const NO_STORE = new Refusal(503, 'The gateway has no state store. Start it with --state-store-url.');

export class Router {
  readonly table = new RouteTable();
  readonly backends = new Backends();
  readonly counts = new RequestCounts();
  /** Until everything has been listed, a 404 would be a lie. */
  phase: 'starting' | 'serving' | 'stopping' = 'starting';
  readonly #proxy: Proxy;

  constructor(
    private readonly log: Logger,
    private readonly store?: StateStore,
  ) {
    this.#proxy = new Proxy(this.backends, log);
  }

  handler(side: Side): Handler {
    const count = this.counts.of(side);
    function countAnswer(this: ServerResponse): void {
      count(this.headersSent ? this.statusCode : 499);
    }
    return {
      request: (request, response) => {
        if (side === 'internal' && this.#answerOwn(request, response)) return;
        response.on('close', countAnswer);
        try {
          this.#route(side, request, response);
        } catch (error) {
          this.log.error({ err: error }, 'Cannot pass a request on');
          refuse(response, new Refusal(500, 'The gateway could not pass this request on.'));
        }
      },
      upgrade: (request, socket, head) => {
        try {
          const found = this.#resolve(side, request);
          if ('backend' in found) this.#proxy.upgrade(request, socket, head, found);
          else refuseUpgrade(socket, found instanceof Refusal ? found : new Refusal(400, 'This is no WebSocket.'));
        } catch (error) {
          this.log.error({ err: error }, 'Cannot pass a WebSocket on');
          socket.destroy();
        }
      },
    };
  }

  close(): void {
    this.#proxy.close();
    this.store?.close();
  }

  #route(side: Side, request: IncomingMessage, response: ServerResponse): void {
    const found = this.#resolve(side, request);
    if (found instanceof Refusal) refuse(response, found);
    else if ('backend' in found) this.#proxy.forward(request, response, found);
    else if (this.store) void this.store.serve(request, response, found);
    else refuse(response, NO_STORE);
  }

  #resolve(side: Side, { url = '', headers }: IncomingMessage): Forward | StateAccess | Refusal {
    if (this.phase === 'starting') return STARTING;
    const address = addressOf(url);
    if (!address) return new Refusal(400, 'The target of a request must be a path.');
    if (side === 'internal') return resolveInside(this.table, address, headers);
    // Nobody outside may pose as a tick.
    if (CRON_ID_HEADER in headers) delete headers[CRON_ID_HEADER];
    return resolveOutside(this.table, address, headers, side === 'preview');
  }

  /** Probes, and the workflows' question. No credential looks like these, since each has dots. */
  #answerOwn({ url = '' }: IncomingMessage, response: ServerResponse): boolean {
    const progress = url.startsWith(PROGRESS_PATH) ? addressOf(url) : undefined;
    if (progress) void this.#tellProgress(progress, response);
    else if (url === '/healthz') response.end('ok\n');
    else if (url === '/readyz') response.writeHead(this.phase === 'serving' ? 200 : 503).end(`${this.phase}\n`);
    else return false;
    return true;
  }

  async #tellProgress({ path, query }: Address, response: ServerResponse): Promise<void> {
    const uid = path.slice(PROGRESS_PATH.length);
    const wanted = Number(new URLSearchParams(query).get('revision'));
    const signal = AbortSignal.timeout(PROGRESS_WAIT_MS);
    while (this.table.progress(uid).revision < wanted && !signal.aborted)
      await once(this.table, 'change', { signal }).catch(() => undefined);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(this.table.progress(uid)));
  }
}
