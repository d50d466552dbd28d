import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Cluster, KubeConfig } from '@kubernetes/client-node';
import { FairQueue } from '../concurrency.js';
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
  config: KubeConfig;
  /** The API server has refused what the config gives. */
  refused?: boolean;
  pool: http.Agent;
  /** Keeps the requests about one namespace to half of the pool, however many or slow they are. */
  shares: FairQueue;
  /** A watch holds its connection, so any number of them must leave the other requests theirs. */
  watchPool: http.Agent;
  credentials?: { options: Promise<RequestOptions>; expires: number };
}

const POOL_SIZE = 64;
const DEFAULT_TIMEOUT_MS = 15_000;
const CREDENTIALS_LIFETIME_MS = 10_000;

/**
 * Sends JSON untouched over pooled connections, with the library's credentials. The library's own clients shake hands
 * for every request, and drop the fields that their generated models do not know.
 */
export class Transport {
  readonly server: string;
  readonly #load: () => KubeConfig;
  readonly #url: URL;
  readonly #protocol: typeof http | typeof https;
  readonly #options: TransportOptions;
  readonly #shared: Connections;

  constructor(load: () => KubeConfig, options: TransportOptions = {}, shared?: Connections) {
    this.#load = load;
    const config = shared?.config ?? load();
    this.server = (config.getCurrentCluster()?.server ?? '').replace(/\/$/, '');
    this.#url = new URL(this.server);
    this.#protocol = this.#url.protocol === 'http:' ? http : https;
    this.#options = options;
    const agent = (maxSockets?: number): http.Agent =>
      new this.#protocol.Agent({ keepAlive: true, maxSockets, timeout: 60_000 });
    this.#shared = shared ?? {
      config,
      pool: agent(POOL_SIZE),
      shares: new FairQueue({ total: Infinity, perNamespace: POOL_SIZE / 2 }),
      watchPool: agent(),
    };
  }

  /** The server and how it is verified, without any credentials. */
  get cluster(): Cluster | null {
    return this.#shared.config.getCurrentCluster();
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
    const response = await this.#send(request, await this.#authenticate());
    const code = response.statusCode ?? 500;
    if (code >= 200 && code < 300) return response;
    if (code === 401) Object.assign(this.#shared, { credentials: undefined, refused: true });
    const status = parseStatus(await text(response).catch(() => ''));
    const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
    const error = new KubeError({ ...status, code, details: { retryAfterSeconds, ...status.details } });
    error.request = { path: request.path, dryRun: () => this.text(asDryRun(request)) };
    throw error;
  }

  close(): void {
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
      ...(!this.#shared.config.getCurrentCluster()?.proxyUrl && { agent }),
      hostname: this.#url.hostname.replace(/^\[|\]$/g, ''),
      port: this.#url.port,
      method: request.method,
      path: this.#url.pathname.replace(/\/$/, '') + request.path + queryString(request.query),
      headers: {
        ...(credentials.headers as http.OutgoingHttpHeaders),
        'user-agent': 'windlass',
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
  async #end(outgoing: http.ClientRequest, { method, query }: ApiRequest, body: Buffer | undefined): Promise<void> {
    const fences = method === 'GET' || query?.dryRun ? [] : this.fences;
    if (fences.length > 0) await connected(outgoing);
    await passFences(fences, () => outgoing.end(body));
  }

  /** Asked for again every few seconds, because tokens and certificates rotate. */
  #authenticate(): Promise<RequestOptions> {
    if (!this.#shared.credentials || this.#shared.credentials.expires < Date.now()) {
      this.#shared.credentials = { options: this.#readCredentials(), expires: Date.now() + CREDENTIALS_LIFETIME_MS };
    }
    return this.#shared.credentials.options;
  }

  /** Credentials for another server must not be sent to this one, so a file that has changed that much is not used. */
  #reload(): KubeConfig {
    const { config } = this.#shared;
    try {
      const fresh = this.#load();
      return fresh.getCurrentCluster()?.server === config.getCurrentCluster()?.server &&
        fresh.currentContext === config.currentContext
        ? fresh
        : config;
    } catch {
      return config;
    }
  }

  async #readCredentials(): Promise<RequestOptions> {
    // The library keeps a token for a minute, or for ever, whatever the server says of it.
    if (this.#shared.refused) Object.assign(this.#shared, { refused: false, config: this.#reload() });
    const options: RequestOptions = {};
    await this.#shared.config.applyToHTTPSOptions(options);
    return options;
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
