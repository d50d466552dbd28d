import http from 'node:http';
import https from 'node:https';
import { rootCertificates } from 'node:tls';
import type { Cluster } from '@kubernetes/client-node';
import { HttpsProxyAgent } from 'hpagent';
import { HttpProxyAgent } from 'http-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { authorityOf } from './authority.js';

const IDLE_MS = 60_000;

/** A pool of connections to the API server, through its proxy if it has one. */
export function createAgent(cluster: Cluster, maxSockets?: number): http.Agent {
  const { server, proxyUrl: proxy } = cluster;
  const isPlain = server.startsWith('http:');
  const options = { keepAlive: true, maxSockets };
  // The proxy agents get no idle limit, because they would use it in place of each request's own timeout.
  if (!proxy) return new (isPlain ? http : https).Agent({ ...options, timeout: IDLE_MS });
  // kubectl has a SOCKS proxy resolve the server's name, which this library does only for socks5h.
  if (proxy.startsWith('socks')) return new SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), options);
  // kubectl verifies an https:// proxy with the cluster's authority.
  const authority = proxy.startsWith('https:') && authorityOf(cluster);
  const trust = authority ? { ca: [...rootCertificates, authority.toString()] } : {};
  if (isPlain) return new HttpProxyAgent(proxy, { ...options, ...trust });
  return new HttpsProxyAgent({ ...options, proxy, proxyRequestOptions: trust });
}
