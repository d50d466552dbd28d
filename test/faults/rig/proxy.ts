// A loopback proxy between Windlass and the API server, which refuses, loses and stalls what a test tells it to.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';

export interface Call {
  method: string;
  url: URL;
  body: string;
  isWatch: boolean;
}

/** `lost` lets the API server apply the request, runs `meanwhile`, and cuts the connection instead of answering. */
export type Fault = { code: number; retryAfter?: number } | { lost: true; meanwhile?: () => Promise<unknown> };

/** The request waits for the rule, and passes if it gives no fault. */
export type Rule = (call: Call) => Fault | void | Promise<Fault | void>;

export interface OpenWatch {
  url: URL;
  /** Passes nothing on from now, not even the end of the stream. */
  stall(): void;
  /** Ends the stream with these bytes. */
  end(last: string): void;
}

export const refusal = (code: number) => ({ kind: 'Status', status: 'Failure', code, message: `injected ${code}` });

/** Serves HTTPS on a free loopback port, under the cluster's own serving certificate. */
export async function serveOnLoopback(tls, handler) {
  const server = https.createServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }, handler);
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  return { url: `https://127.0.0.1:${server.address().port}`, close };
}

export async function startProxy({ server, tls }) {
  const agent = new https.Agent({ keepAlive: true, ca: readFileSync(tls.ca) });
  const rules = new Set<Rule>();
  const watches = new Set<OpenWatch>();
  const watchHooks = new Set<(watch: OpenWatch) => void>();

  async function judge(call: Call) {
    for (const rule of [...rules]) {
      const fault = await rule(call);
      if (fault) return fault;
    }
  }

  function relayWatch(url: URL, answer, response) {
    let passing = true;
    const watch = {
      url,
      stall: () => void (passing = false),
      end: (last) => void (watch.stall(), response.end(last)),
    };
    watches.add(watch);
    for (const hook of watchHooks) hook(watch);
    response.flushHeaders();
    response.on('close', () => (watches.delete(watch), answer.destroy()));
    // Whole lines only, so that an injected event never lands inside a real one.
    createInterface({ input: answer })
      .on('line', (line) => passing && response.write(`${line}\n`))
      .on('close', () => passing && response.end())
      .on('error', () => passing && response.destroy());
  }

  async function relay(request, response) {
    const { method, headers } = request;
    const url = new URL(server + request.url);
    const body = await buffer(request);
    const isWatch = url.searchParams.has('watch');
    const fault = await judge({ method, url, body: body.toString(), isWatch });
    if (fault && 'code' in fault) {
      response.writeHead(fault.code, fault.retryAfter ? { 'retry-after': fault.retryAfter } : {});
      return response.end(JSON.stringify(refusal(fault.code)));
    }
    const answer = await new Promise((resolve, reject) =>
      https.request(url, { method, headers, agent }, resolve).on('error', reject).end(body),
    );
    if (fault) {
      answer.destroy();
      await fault.meanwhile?.();
      return response.destroy();
    }
    response.writeHead(answer.statusCode, answer.headers);
    if (isWatch && answer.statusCode === 200) relayWatch(url, answer, response);
    else response.end(await buffer(answer));
  }

  const { url, close } = await serveOnLoopback(tls, (request, response) =>
    relay(request, response).catch(() => response.destroy()),
  );
  return {
    url,
    /** Gives a function that lifts the rule. */
    intercept(rule: Rule) {
      rules.add(rule);
      return () => void rules.delete(rule);
    },
    watches,
    /** Calls the hook for each watch that is open, and each that opens until the function it gives is called. */
    onWatch(hook: (watch: OpenWatch) => void) {
      watches.forEach(hook);
      watchHooks.add(hook);
      return () => void watchHooks.delete(hook);
    },
    close: () => (close(), agent.destroy()),
  };
}
