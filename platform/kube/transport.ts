import http, { type IncomingMessage } from 'node:http';
import https, { type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import type { Cluster, KubeConfig } from '@kubernetes/client-node';
import { type ApiStatus, KubeError, UnreachableError } from './errors.js';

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

interface Connections {
  config: KubeConfig;
  /** The API server has refused what the config gives. */
  refused?: boolean;
  pool: http.Agent;
  /** A watch holds its connection, so any number of them must leave the other requests theirs. */
  watchPool: http.Agent;
  credentials?: { options: Promise<RequestOptions>; expires: number };
}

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
  readonly #headers: Record<string, string>;
  readonly #shared: Connections;

  constructor(load: () => KubeConfig, headers: Record<string, string> = {}, shared?: Connections) {
    this.#load = load;
    const config = shared?.config ?? load();
    this.server = (config.getCurrentCluster()?.server ?? '').replace(/\/$/, '');
    this.#url = new URL(this.server);
    this.#protocol = this.#url.protocol === 'http:' ? http : https;
    this.#headers = headers;
    const agent = (maxSockets?: number): http.Agent =>
      new this.#protocol.Agent({ keepAlive: true, maxSockets, timeout: 60_000 });
    this.#shared = shared ?? { config, pool: agent(64), watchPool: agent() };
  }

  /** The server and how it is verified, without any credentials. */
  get cluster(): Cluster | null {
    return this.#shared.config.getCurrentCluster();
  }

  /** The same connections and credentials, with these headers on each request. */
  with(headers: Record<string, string>): Transport {
    return new Transport(this.#load, { ...this.#headers, ...headers }, this.#shared);
  }

  async text(request: ApiRequest): Promise<string> {
    const response = await this.stream(request);
    return text(response).catch((error: unknown) => {
      throw new UnreachableError(this.server, error);
    });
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
    throw new KubeError({ ...status, code, details: { retryAfterSeconds, ...status.details } });
  }

  close(): void {
    this.#shared.pool.destroy();
    this.#shared.watchPool.destroy();
  }

  #send(request: ApiRequest, credentials: RequestOptions): Promise<IncomingMessage> {
    const body = request.body === undefined ? undefined : Buffer.from(JSON.stringify(request.body));
    const timeout = request.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const { pool, watchPool } = this.#shared;
    const options: RequestOptions = {
      ...credentials,
      ...(!this.#shared.config.getCurrentCluster()?.proxyUrl && { agent: request.query?.watch ? watchPool : pool }),
      hostname: this.#url.hostname.replace(/^\[|\]$/g, ''),
      port: this.#url.port,
      method: request.method,
      path: this.#url.pathname.replace(/\/$/, '') + request.path + queryString(request.query),
      headers: {
        ...(credentials.headers as http.OutgoingHttpHeaders),
        'user-agent': 'windlass',
        ...this.#headers,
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
      outgoing.end(body);
    });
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

function queryString(query: Query = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined);
  return pairs.length ? `?${pairs.map(([key, value]) => `${key}=${encodeURIComponent(value ?? '')}`).join('&')}` : '';
}

/** A proxy in front of the API server may answer with anything. */
function parseStatus(body: string): ApiStatus {
  try {
    return { ...(JSON.parse(body) as ApiStatus) };
  } catch {
    return { message: body.trim().slice(0, 300) };
  }
}
