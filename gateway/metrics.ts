import { Counter, type Registry } from 'prom-client';

/** Counts answers by listener and status. It is on the path of every request, so labels are made only when scraped. */
export class RequestCounts {
  readonly #counts = new Map<string, Map<number, number>>();

  /** Gives the function that counts an answer of this listener. */
  of(listener: string): (code: number) => void {
    const counts = new Map<number, number>();
    this.#counts.set(listener, counts);
    return (code) => void counts.set(code, (counts.get(code) ?? 0) + 1);
  }

  register(registry: Registry): void {
    const counter: Counter = new Counter({
      name: 'windlass_gateway_requests_total',
      help: 'HTTP requests, by listener and status. 499 means that the caller left before the answer.',
      labelNames: ['listener', 'code'],
      registers: [registry],
      collect: () => {
        for (const [listener, counts] of this.#counts) {
          for (const [code, count] of counts) counter.inc({ listener, code }, count);
          counts.clear();
        }
      },
    });
  }
}
