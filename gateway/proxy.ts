// Passes a request on to a ready pod, and its answer back.
import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Stream } from 'node:stream';
import { createProxyServer, type ServerOptions } from 'http-proxy-3';
import type { Logger } from '../platform/log.js';
import { refuse, refuseUpgrade } from './answer.js';
import type { Backends, Endpoint } from './backends.js';
import { answerHeaders, hasBody, rewriteRequest } from './headers.js';
import { CONNECT_TIMED_OUT, PodAgent } from './pod-agent.js';
import { Refusal } from './request.js';
import type { Forward } from './resolve.js';

/** How long a request waits for a ready pod. The watch on pods can be behind the one on Systems. */
const PATIENCE_MS = 3000;
const PAUSE_MS = 50;
const RETRIES = 2;

const NOT_SENT = ['ECONNREFUSED', 'EHOSTUNREACH', 'ENETUNREACH', CONNECT_TIMED_OUT];
const REPEATABLE = ['GET', 'HEAD', 'OPTIONS'];

/** Most requests have no body, and setting up a pipe is a large part of their cost. */
const NO_BODY = { pipe: (outgoing: ClientRequest) => outgoing.end() } as unknown as Stream;

/** The library tells of an answer only by an event that names the request. */
type Routed = IncomingMessage & { forward: Forward };

function relay(answer: IncomingMessage, request: IncomingMessage, response: ServerResponse): void {
  try {
    response.writeHead(answer.statusCode ?? 502, answerHeaders(answer, (request as Routed).forward));
  } catch {
    // Node reads answers that it will not write, such as one with the status 099.
    answer.destroy();
    response.destroy();
    return;
  }
  if (answer.headers['content-type']?.startsWith('text/event-stream')) response.flushHeaders();
  answer.on('data', (chunk: Buffer) => {
    if (response.write(chunk)) return;
    answer.pause();
    response.once('drain', () => answer.resume());
  });
  answer.on('end', () => response.end());
  // An answer that breaks off must not pass for a whole one.
  answer.on('error', () => response.destroy());
}

function noPod({ component }: Forward): Refusal {
  return new Refusal(503, `Component ${component} has no ready pod.`, { 'retry-after': '1' });
}

export class Proxy {
  readonly #agent = new PodAgent();
  readonly #options: ServerOptions = {
    agent: this.#agent,
    toProxy: true,
    prependPath: false,
    selfHandleResponse: true,
  };
  readonly #web = createProxyServer(this.#options);
  readonly #sockets = createProxyServer({ toProxy: true, prependPath: false });

  constructor(
    private readonly backends: Backends,
    private readonly log: Logger,
  ) {
    this.#web.on('proxyRes', relay);
    for (const server of [this.#web, this.#sockets]) server.on('error', (err) => log.debug({ err }, 'Connection lost'));
  }

  forward(request: IncomingMessage, response: ServerResponse, forward: Forward): void {
    // The library declares such a body empty and sends it all the same.
    if (request.headers['transfer-encoding'] && (request.method === 'DELETE' || request.method === 'OPTIONS'))
      return refuse(response, new Refusal(411, `Give the body of a ${request.method} a Content-Length.`));
    rewriteRequest(request, forward);
    (request as Routed).forward = forward;
    const buffer = hasBody(request) ? undefined : NO_BODY;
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
      // The library copies its options at once, and that is several times quicker than merging in a request's own.
      this.#options.target = target;
      this.#options.buffer = buffer;
      this.#web.web(request, response, (error: NodeJS.ErrnoException) => {
        const isSafe = NOT_SENT.includes(error.code ?? '') || REPEATABLE.includes(request.method ?? '');
        if (isSafe && buffer && !response.headersSent && retries++ < RETRIES) return send(target);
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
    rewriteRequest(request, forward, true);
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
}
