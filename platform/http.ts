import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { finished } from 'node:stream/promises';
import { createAgent } from './kube/agent.js';
import { proxyFor } from './kube/proxy.js';

export interface PostOptions {
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  /** Follow HTTPS_PROXY and NO_PROXY, as for an address outside the cluster. */
  mayUseProxy?: boolean;
}

/** Resolves to the answer's status. Not with fetch, which gives up on any answer that takes over five minutes. */
export async function post(url: string, { headers, body, timeoutMs, mayUseProxy }: PostOptions): Promise<number> {
  const proxyUrl = mayUseProxy ? proxyFor(new URL(url)) : undefined;
  const agent = proxyUrl ? createAgent({ name: '', server: url, proxyUrl, skipTLSVerify: false }) : undefined;
  const options = { method: 'POST', headers, agent: agent ?? false, signal: AbortSignal.timeout(timeoutMs) };
  const request = (url.startsWith('https:') ? https : http).request(url, options).end(body);
  // After the headers, a failure shows on the response.
  request.on('error', () => undefined).on('close', () => agent?.destroy());
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  await finished(response.resume());
  return response.statusCode ?? 500;
}
