// What Kubernetes probes and Prometheus scrapes.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { messageOf, UserError } from './errors.js';

/** Says what keeps its part from being ready, if anything. */
export type Check = () => string | undefined;

/** One process's readiness and metrics. */
export class Health {
  readonly registry = new Registry();
  /** Further metrics, as Prometheus text. */
  readonly exporters: (() => Promise<string>)[] = [];
  readonly #checks = new Map<string, Check>();

  /** Replaces the part's earlier check. */
  set(part: string, check: Check): void {
    this.#checks.set(part, check);
  }

  troubles(): string[] {
    return [...this.#checks].flatMap(([part, check]) => {
      const trouble = check();
      return trouble === undefined ? [] : [`${part}: ${trouble}`];
    });
  }

  /** Serves /healthz, /readyz and /metrics at `host:port`. Gives the address that it got, and a function that stops it. */
  async listen(address: string): Promise<{ address: string; close: () => void }> {
    collectDefaultMetrics({ register: this.registry });
    const ready: Gauge = new Gauge({
      name: 'windlass_ready',
      help: 'Whether /readyz answers 200.',
      registers: [this.registry],
      collect: () => ready.set(Number(this.troubles().length === 0)),
    });
    const server = createServer((request, response) => {
      void this.#answer(request.url?.split('?')[0])
        .catch((error: unknown): [number, string] => [500, messageOf(error)])
        .then(([code, body]) =>
          response.writeHead(code, { 'content-type': this.registry.contentType }).end(`${body}\n`),
        );
    });
    const [, host = '', port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
    try {
      await once(server.listen(Number(port), host), 'listening');
    } catch (error) {
      throw new UserError(`Cannot serve health and metrics at ${address}: ${messageOf(error)}`);
    }
    const bound = address.replace(/\d+$/, String((server.address() as AddressInfo).port));
    return { address: bound, close: () => server.close().closeAllConnections() };
  }

  async #answer(path: string | undefined): Promise<[number, string]> {
    // Liveness ignores outages: the process waits them out, and a restart would not help.
    if (path === '/healthz') return [200, 'ok'];
    if (path === '/readyz') {
      const troubles = this.troubles();
      return troubles.length > 0 ? [503, troubles.join('\n')] : [200, 'ok'];
    }
    if (path !== '/metrics') return [404, 'There is /healthz, /readyz and /metrics'];
    const parts = await Promise.all([this.registry.metrics(), ...this.exporters.map((exporter) => exporter())]);
    return [
      200,
      parts
        .map((part) => part.trim())
        .filter(Boolean)
        .join('\n'),
    ];
  }
}
