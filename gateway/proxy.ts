// Passes a request on to a ready pod, and its answer back.
import {
  Agent,
  type ClientRequestArgs,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { connect, type NetConnectOpts, type Socket } from 'node:net';
import { createProxyServer } from 'http-proxy-3';
import { VERSION_KEY } from '../api/gateway.js';
import type { Logger } from '../platform/log.js';
import { refuse, refuseUpgrade } from './answer.js';
import type { Backends, Endpoint } from './backends.js';
import { Refusal } from './request.js';
import type { Forward } from './resolve.js';

/** How long a request waits for a ready pod. The watch on pods can be behind the one on Systems. */
const PATIENCE_MS = 3000;
const PAUSE_MS = 50;
const CONNECT_TIMEOUT_MS = 2000;
/** Less than the 5 s after which many servers close an idle connection, which a request could run into. */
const IDLE_MS = 4000;
const RETRIES = 2;

const NOT_SENT = ['ECONNREFUSED', 'EHOSTUNREACH', 'ENETUNREACH', 'ECONNECTTIMEOUT'];
const REPEATABLE = ['GET', 'HEAD', 'OPTIONS'];

class PodAgent extends Agent {
  /** The address of a pod that has gone often just swallows packets. */
  override createConnection(options: ClientRequestArgs): Socket {
    const socket = connect(options as NetConnectOpts);
    const timer = setTimeout(() => {
      if (socket.connecting)
        socket.destroy(Object.assign(new Error('no connection in time'), { code: 'ECONNECTTIMEOUT' }));
    }, CONNECT_TIMEOUT_MS);
    timer.unref();
    return socket;
  }
}

/** Those that belong to one connection. Node writes its own. */
function dropHopHeaders(headers: IncomingHttpHeaders): void {
  const { connection } = headers;
  if (connection !== undefined && connection !== 'keep-alive' && connection !== 'close') {
    for (const token of connection.toLowerCase().split(',')) {
      // Without its framing, a body would be read as another request.
      if (!['content-length', 'transfer-encoding', 'host'].includes(token.trim())) delete headers[token.trim()];
    }
  }
  for (const name of ['keep-alive', 'proxy-connection', 'upgrade', 'te']) if (name in headers) delete headers[name];
}

function hasBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) > 0;
}

function rewrite(request: IncomingMessage, { url, baggage }: Forward): void {
  const { headers } = request;
  const client = request.socket.remoteAddress ?? '';
  request.url = url;
  headers.baggage = baggage;
  headers['x-forwarded-for'] = headers['x-forwarded-for'] ? `${String(headers['x-forwarded-for'])}, ${client}` : client;
  headers['x-forwarded-host'] = headers.host ?? '';
  headers['x-forwarded-proto'] ??= 'http';
  if (VERSION_KEY in headers) delete headers[VERSION_KEY];
}

function noPod({ component }: Forward): Refusal {
  return new Refusal(503, `Component ${component} has no ready pod.`, { 'retry-after': '1' });
}

export class Proxy {
  readonly #agent = new PodAgent({ keepAlive: true, timeout: IDLE_MS, maxFreeSockets: 1024 });
  readonly #web = createProxyServer({
    agent: this.#agent,
    toProxy: true,
    prependPath: false,
    selfHandleResponse: true,
  });
  readonly #sockets = createProxyServer({ toProxy: true, prependPath: false });
  readonly #forwards = new WeakMap<IncomingMessage, Forward>();

  constructor(
    private readonly backends: Backends,
    private readonly log: Logger,
  ) {
    this.#web.on('proxyRes', (answer, request, response) => this.#relay(answer, request, response));
    for (const server of [this.#web, this.#sockets]) server.on('error', (err) => log.debug({ err }, 'Connection lost'));
  }

  forward(request: IncomingMessage, response: ServerResponse, forward: Forward): void {
    // The library declares such a body empty and sends it all the same.
    if (request.headers['transfer-encoding'] && (request.method === 'DELETE' || request.method === 'OPTIONS'))
      return refuse(response, new Refusal(411, `Give the body of a ${request.method} a Content-Length.`));
    dropHopHeaders(request.headers);
    request.headers.connection = 'keep-alive';
    rewrite(request, forward);
    this.#forwards.set(request, forward);
    const { load } = forward.version;
    load.requests++;
    response.on('close', () => load.requests--);

    let [retries, waitedMs] = [0, 0];
    const send = (avoid?: Endpoint): void => {
      if (response.destroyed) return;
      const target = this.backends.next(forward.backend, avoid);
      if (!target) {
        if ((waitedMs += PAUSE_MS) > PATIENCE_MS) refuse(response, noPod(forward));
        else setTimeout(send, PAUSE_MS);
        return;
      }
      this.#web.web(request, response, { target }, (error: NodeJS.ErrnoException) => {
        const isSafe = NOT_SENT.includes(error.code ?? '') || REPEATABLE.includes(request.method ?? '');
        if (isSafe && !hasBody(request) && !response.headersSent && retries++ < RETRIES) return send(target);
        this.log.debug({ backend: forward.backend, err: error }, 'A pod did not answer');
        refuse(response, new Refusal(502, `Component ${forward.component} did not answer.`));
      });
    };
    send();
  }

  upgrade(request: IncomingMessage, socket: Socket, head: Buffer, forward: Forward): void {
    const target = this.backends.next(forward.backend);
    if (!target) return refuseUpgrade(socket, noPod(forward));
    if (hasBody(request)) return refuseUpgrade(socket, new Refusal(400, 'A WebSocket handshake has no body.'));
    request.headers.connection = 'Upgrade';
    rewrite(request, forward);
    const { load } = forward.version;
    load.requests++;
    socket.on('close', () => load.requests--);
    // The server leaves an upgraded socket half open.
    socket.on('end', () => socket.destroySoon());
    this.#sockets.ws(request, socket, head, { target }, () => {
      if (socket.bytesWritten === 0)
        refuseUpgrade(socket, new Refusal(502, `Component ${forward.component} did not answer.`));
    });
  }

  close(): void {
    this.#agent.destroy();
  }

  #relay(answer: IncomingMessage, request: IncomingMessage, response: ServerResponse): void {
    const { headers } = answer;
    const forward = this.#forwards.get(request);
    dropHopHeaders(headers);
    delete headers.connection;
    if ('transfer-encoding' in headers) delete headers['transfer-encoding'];
    headers[VERSION_KEY] = forward?.version.record.version;
    if (forward?.varies) headers.vary = headers.vary ? `${headers.vary}, ${VERSION_KEY}` : VERSION_KEY;
    try {
      response.writeHead(answer.statusCode ?? 502, headers);
    } catch {
      // Node reads answers that it will not write, such as one with the status 099.
      answer.destroy();
      response.destroy();
      return;
    }
    if (headers['content-type']?.startsWith('text/event-stream')) response.flushHeaders();
    // An answer that breaks off must not pass for a whole one.
    answer.on('error', () => response.destroy()).pipe(response);
  }
}
