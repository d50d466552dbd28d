import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { pipeline } from 'node:stream/promises';
import type { Address } from '../../platform/kube/client.js';
import { type LogQuery, readLog } from './container-log.js';
import { NODE_IP } from './identity.js';

/** The output of one run of a container. */
export interface LogSource {
  file: string;
  isGrowing: () => boolean;
}

export interface LogServerOptions {
  port: number;
  /** Paths. A client must show a certificate from this authority, and only the API server has one. */
  tls: { ca: string; cert: string; key: string };
  /** The log, or why there is none. */
  find: (pod: Address, container: string, previous: boolean) => LogSource | string;
}

/** Serves the part of the kubelet's API that is behind `kubectl logs`. Gives a function that stops it. */
export async function serveLogs({ port, tls, find }: LogServerOptions): Promise<() => void> {
  const identity = { ca: readFileSync(tls.ca), cert: readFileSync(tls.cert), key: readFileSync(tls.key) };
  const server = createServer({ ...identity, requestCert: true, rejectUnauthorized: true }, (request, response) => {
    answer(request, response, find).catch(() => response.destroy());
  });
  await once(server.listen(port, NODE_IP), 'listening');
  return () => server.close().closeAllConnections();
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  find: LogServerOptions['find'],
): Promise<void> {
  const refuse = (code: number, message: string): void => {
    response.writeHead(code, { 'content-type': 'text/plain' }).end(message);
  };
  const { pathname, searchParams } = new URL(request.url ?? '/', `https://${NODE_IP}`);
  const [, endpoint, namespace, name, container] = pathname.split('/');
  if (endpoint !== 'containerLogs' || !name || !container) {
    return refuse(400, 'the local node serves only logs: it has no exec, attach or port-forward');
  }
  const source = find({ namespace, name }, container, searchParams.get('previous') === 'true');
  if (typeof source === 'string') return refuse(400, source);
  if (!existsSync(source.file)) return refuse(400, `the log of container "${container}" is no longer there`);
  const follow = (): boolean => searchParams.get('follow') === 'true' && source.isGrowing() && !response.destroyed;
  response.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders();
  await pipeline(readLog(source.file, { ...parseQuery(searchParams), follow }), response);
}

function parseQuery(parameters: URLSearchParams): LogQuery {
  const number = (name: string): number | undefined =>
    parameters.has(name) ? Number(parameters.get(name)) : undefined;
  const sinceSeconds = number('sinceSeconds');
  const since = sinceSeconds === undefined ? parameters.get('sinceTime') : Date.now() - sinceSeconds * 1000;
  return {
    tailLines: number('tailLines'),
    limitBytes: number('limitBytes'),
    timestamps: parameters.get('timestamps') === 'true',
    since: since === null ? undefined : new Date(since),
  };
}
