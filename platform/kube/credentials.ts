import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { Cluster, KubeConfig } from '@kubernetes/client-node';
import type { KubeUser } from './config.js';
import { type ExecCredential, type ExecPlugin, runPlugin } from './exec-plugin.js';

type Options = Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders };

/** They are read again this often, because tokens and certificates rotate. */
const LIFETIME_MS = 10_000;

/** What a kubeconfig adds to each request: how to verify the server, and who is asking. */
export class Credentials {
  readonly cluster: Cluster;
  readonly #closing = new AbortController();
  #config: KubeConfig;
  #current?: { options: Promise<Options>; expires: number };
  #fromPlugin?: ExecCredential;
  #isRefused = false;

  constructor(private readonly load: () => KubeConfig) {
    this.#config = load();
    const cluster = this.#config.getCurrentCluster();
    if (!cluster) throw new Error('the kubeconfig has no current cluster');
    this.cluster = cluster;
  }

  /** The headers for the kubeconfig's `as` and its like. Node.js writes headers as Latin-1, and the server reads UTF-8. */
  get impersonation(): OutgoingHttpHeaders {
    const encode = (value: string): string => Buffer.from(value).toString('latin1');
    const headers = Object.entries(this.#user.impersonation ?? {});
    return Object.fromEntries(headers.map(([name, values]) => [name, values.map(encode)]));
  }

  /** Requests share one reading, however long it takes, so that a person is asked to sign in only once. */
  get(): Promise<Options> {
    if (!this.#current || this.#current.expires < Date.now()) {
      const options = this.#read().finally(() => (current.expires = Date.now() + LIFETIME_MS));
      const current = { options, expires: Infinity };
      this.#current = current;
    }
    return this.#current.options;
  }

  /** The API server has answered 401 to these. It says nothing about any that were read since. */
  refuse(options: Promise<Options>): void {
    if (options !== this.#current?.options) return;
    [this.#current, this.#fromPlugin, this.#isRefused] = [undefined, undefined, true];
  }

  /** Ends a plugin that is still running. */
  close(): void {
    this.#closing.abort();
  }

  get #user(): Partial<KubeUser> {
    return this.#config.getCurrentUser() ?? {};
  }

  async #read(): Promise<Options> {
    // The library keeps a token for a minute, or for ever, whatever the server says of it.
    if (this.#isRefused) [this.#isRefused, this.#config] = [false, this.#reload()];
    const options: Options = { headers: {} };
    // Like kubectl, send no credentials in the clear. `insecure-skip-tls-verify` is the library's way to ask for that.
    if (this.cluster.server.startsWith('http:') && !this.cluster.skipTLSVerify) return options;
    await this.#config.applyToHTTPSOptions(options);
    const { tokenFile, token, plugin } = this.#user;
    if (tokenFile) options.headers.Authorization = `Bearer ${await readToken(tokenFile, token)}`;
    // As with kubectl, any other credential takes the place of the plugin.
    if (!plugin || options.headers.Authorization || options.auth || options.cert) return options;
    const issued = await this.#askPlugin(plugin);
    if (issued.token) options.headers.Authorization = `Bearer ${issued.token}`;
    return { ...options, cert: issued.clientCertificateData || undefined, key: issued.clientKeyData || undefined };
  }

  /** An answer without an expiry is good until the API server refuses it. */
  async #askPlugin(plugin: ExecPlugin): Promise<ExecCredential> {
    const expiry = this.#fromPlugin?.expirationTimestamp;
    if (!this.#fromPlugin || (expiry && Date.parse(expiry) < Date.now() + LIFETIME_MS)) {
      this.#fromPlugin = await runPlugin(plugin, this.cluster, this.#closing.signal);
    }
    return this.#fromPlugin;
  }

  /** Credentials for another server must not be sent to this one, so a file that has changed that much is not used. */
  #reload(): KubeConfig {
    try {
      const fresh = this.load();
      const isSame =
        fresh.getCurrentCluster()?.server === this.cluster.server &&
        fresh.currentContext === this.#config.currentContext;
      return isSame ? fresh : this.#config;
    } catch {
      return this.#config;
    }
  }
}

/** kubectl prefers the file to a `token` beside it, for as long as the file has one. */
async function readToken(file: string, fallback?: string): Promise<string> {
  const content = await readFile(file, 'utf8').catch((error: unknown) => {
    if (fallback) return '';
    throw error;
  });
  const token = content.trim() || fallback;
  if (!token) throw new Error(`the token file ${file} is empty`);
  return token;
}
