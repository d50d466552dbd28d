import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Cluster, KubeConfig } from '@kubernetes/client-node';
import { FairQueue } from '../concurrency.js';
import { createAgent } from './agent.js';
import { Credentials } from './credentials.js';
import { type ApiStatus, KubeError, UnreachableError } from './errors.js';
import { type Fence, passFences } from './fence.js';

export type Query = Record<string, string | number | boolean | undefined>;

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Query;
  body?: unknown;
  contentType?: string;
  headers?: Record<string, string>;
  /** How long the connection may be silent. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** What holds for every request of one Transport. */
interface TransportOptions {
  headers?: Record<string, string>;
  /** Each write passes these at the last moment. */
  fences?: Fence[];
  /** Never waits for a pooled connection, all of which may be held by writes that wait for its answer. */
  unqueued?: boolean;
}

interface Connections {
  credentials: Credentials;
  pool: http.Agent;
  /** Keeps the requests about one namespace to half of the pool, however many or slow they are. */
  shares: FairQueue;
  /** A watch holds its connection, so any number of them must leave the other requests theirs. */
  watchPool: http.Agent;
}

const POOL_SIZE = 64;
const DEFAULT_TIMEOUT_MS = 15_000;

function connections(load: () => KubeConfig): Connections {
  const credentials = new Credentials(load);
  return {
    credentials,
    pool: createAgent(credentials.cluster, POOL_SIZE),
    shares: new FairQueue({ total: Infinity, perNamespace: POOL_SIZE / 2 }),
    watchPool: createAgent(credentials.cluster),
  };
}

/**
 * Sends JSON untouched over pooled connections, with the kubeconfig's credentials. The library's own clients shake hands
 * for every request, and drop the fields that their generated models do not know.
 */
export class Transport {
  readonly server: string;
  readonly #load: () => KubeConfig;
  readonly #url: URL;
  readonly #protocol: typeof http | typeof https;
  readonly #options: TransportOptions;
  readonly #shared: Connections;

  constructor(load: () => KubeConfig, options: TransportOptions = {}, shared = connections(load)) {
    this.#load = load;
    this.#shared = shared;
    this.server = this.cluster.server.replace(/\/$/, '');
    this.#url = new URL(this.server);
    this.#protocol = this.#url.protocol === 'http:' ? http : https;
    this.#options = options;
  }

  /** The server and how it is verified, without any credentials. */
  get cluster(): Cluster {
    return this.#shared.credentials.cluster;
  }

  get fences(): Fence[] {
    return this.#options.fences ?? [];
  }

  /** The same connections and credentials, with these options replaced. */
  with(options: TransportOptions): Transport {
    return new Transport(this.#load, { ...this.#options, ...options }, this.#shared);
  }

  text(request: ApiRequest): Promise<string> {
    const send = async (): Promise<string> =>
      text(await this.stream(request)).catch((error: unknown) => {
        throw new UnreachableError(this.server, error);
      });
    const namespace = /\/namespaces\/([^/]+)\//.exec(request.path)?.[1];
    return namespace && !this.#options.unqueued ? this.#shared.shares.run(namespace, send) : send();
  }

  async json<T>(request: ApiRequest): Promise<T> {
    return JSON.parse(await this.text(request)) as T;
  }

  /** Resolves once the headers of a successful answer have arrived. */
  async stream(request: ApiRequest): Promise<IncomingMessage> {
    // The fences are asked again at the last moment, but a write that is held back then costs its connection.
    for (const fence of this.#fencesFor(request)) if (!fence.isOpen()) await fence.reopen();
    const credentials = this.#shared.credentials.get();
    const options = await credentials.catch((error: unknown) => {
      throw new UnreachableError(this.server, error);
    });
    const response = await this.#send(request, options);
    const code = response.statusCode ?? 500;
    if (code >= 200 && code < 300) return response;
    if (code === 401) this.#shared.credentials.refuse(credentials);
    const status = parseStatus(await text(response).catch(() => ''));
    const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
    const error = new KubeError({ ...status, code, details: { retryAfterSeconds, ...status.details } });
    error.request = { method: request.method, path: request.path, dryRun: () => this.text(asDryRun(request)) };
    throw error;
  }

  close(): void {
    this.#shared.credentials.close();
    this.#shared.pool.destroy();
    this.#shared.watchPool.destroy();
  }

  #send(request: ApiRequest, credentials: RequestOptions): Promise<IncomingMessage> {
    const body = request.body === undefined ? undefined : Buffer.from(JSON.stringify(request.body));
    const timeout = request.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const { pool, watchPool } = this.#shared;
    const agent = request.query?.watch || this.#options.unqueued ? watchPool : pool;
    const options: RequestOptions = {
      ...credentials,
      agent,
      hostname: this.#url.hostname.replace(/^\[|\]$/g, ''),
      port: this.#url.port,
      method: request.method,
      path: this.#url.pathname.replace(/\/$/, '') + request.path + queryString(request.query),
      headers: {
        ...(credentials.headers as http.OutgoingHttpHeaders),
        'user-agent': 'windlass',
        // An account that Windlass acts as must not gain the groups of the kubeconfig's `as-groups`.
        ...(!this.#options.headers?.['impersonate-user'] && this.#shared.credentials.impersonation),
        ...this.#options.headers,
        ...request.headers,
        ...(body && { 'content-type': request.contentType ?? 'application/json', 'content-length': body.length }),
      },
      timeout,
      signal: request.signal,
    };
    return new Promise((resolve, reject) => {
      const outgoing = this.#protocol.request(options, resolve);
      outgoing.on('timeout', () => outgoing.destroy(new Error(`no answer for ${timeout / 1000} s`)));
      outgoing.on('error', (error) => reject(new UnreachableError(this.server, error)));
      this.#end(outgoing, request, body).catch((error: Error) => {
        reject(error);
        outgoing.destroy();
      });
    });
  }

  /** Node.js sends nothing before `end`, and after it would send whenever a connection is ready, however late. */
  async #end(outgoing: http.ClientRequest, request: ApiRequest, body: Buffer | undefined): Promise<void> {
    const fences = this.#fencesFor(request);
    if (fences.length > 0) await connected(outgoing);
    await passFences(fences, () => outgoing.end(body));
  }

  #fencesFor({ method, query }: ApiRequest): Fence[] {
    return method === 'GET' || query?.dryRun ? [] : this.fences;
  }
}

function asDryRun({ signal, ...request }: ApiRequest): ApiRequest {
  if (request.method === 'GET') return request;
  // The API server takes the options of a DELETE from its body, and then ignores the query.
  const body = request.method === 'DELETE' ? { ...(request.body as object), dryRun: ['All'] } : request.body;
  return { ...request, query: { ...request.query, dryRun: 'All' }, body };
}

/** Never settles if the request fails first. */
function connected(outgoing: http.ClientRequest): Promise<void> {
  return new Promise((resolve) =>
    outgoing.once('socket', (socket: Socket & { secureConnecting?: boolean }) => {
      if (socket.secureConnecting) socket.once('secureConnect', resolve);
      else if (socket.connecting) socket.once('connect', resolve);
      else resolve();
    }),
  );
}

function queryString(query: Query = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  return pairs.length ? `?${pairs.map(([key, value]) => `${key}=${encodeURIComponent(value ?? '')}`).join('&')}` : '';
}

/** A proxy in front of the API server may answer with anything. */
function parseStatus(body: string): ApiStatus {
  try {
    return { ...(JSON.parse(body) as ApiStatus) };
  } catch {
    return { message: /^.{0,300}(?=\s|$)|^.{300}/s.exec(body.trim())?.[0] };
  }
}
