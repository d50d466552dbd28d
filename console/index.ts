// The console's server. It keeps nothing but a copy of the overview, and asks the cluster everything as its user.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import type { HostSettings } from '../provisioners/host/settings.js';
import { appRoutes } from './apps/routes.js';
import { environmentRoutes } from './environments/routes.js';
import { OverviewCache } from './objects/overview-cache.js';
import { objectRoutes } from './objects/routes.js';
import { requireHost, requireOrigin, requireToken } from './server/guard.js';
import { HttpError, problemOf } from './server/problems.js';
import { dispatch, type Route, sendJson } from './server/router.js';
import { Site } from './server/site.js';

export interface ConsoleOptions {
  /** Acts as the user. */
  kube: Kube;
  /** Where Apps are installed by default, and what is shown to a user who may not watch the whole cluster. */
  namespace: string;
  /** By default a free one. */
  port?: number;
  /** A folder or a URL. By default the examples. */
  catalog?: string;
  /** Which packages may run on this machine. */
  provisioners: HostSettings;
  /** Told of errors that are the console's own. */
  onFault: (error: unknown) => void;
}

export interface RunningConsole {
  /** It holds the token, in the fragment, which a browser sends to no server. */
  url: string;
  close(): void;
}

const ALWAYS = {
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
};

export async function startConsole(options: ConsoleOptions): Promise<RunningConsole> {
  const { kube, namespace, port = 0, onFault } = options;
  const token = randomBytes(24).toString('base64url');
  const site = new Site();
  const overview = new OverviewCache(kube, namespace);
  const routes = [
    ...objectRoutes(kube, namespace, overview),
    ...environmentRoutes(kube),
    ...appRoutes({ ...options, site }),
  ];
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(ALWAYS)) response.setHeader(name, value);
    answer({ token, site, routes }, request, response).catch((error: unknown) => {
      if (response.headersSent || response.destroyed) return void response.destroy();
      const { status, ...problem } = problemOf(error);
      if (problem.cause === 'fault') onFault(error);
      sendJson(response, status, problem);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new UserError(`The console cannot listen on port ${port}: ${cause}. Choose another with --port.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`,
    close() {
      server.close();
      server.closeAllConnections();
      overview.stop();
    },
  };
}

async function answer(
  { token, site, routes }: { token: string; site: Site; routes: Route[] },
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const origin = requireHost(request);
  if (!request.url?.startsWith('/')) throw new HttpError(400, 'The request must name a path.');
  const url = new URL(origin + request.url);
  const isFile = ['GET', 'HEAD'].includes(request.method ?? '') && !url.pathname.startsWith('/api/');
  // A package's frame has no origin, and may load files.
  if (!isFile || request.headers.origin !== 'null') requireOrigin(request, origin);
  if (isFile && url.pathname.startsWith('/frames/')) return site.sendFrame(response, origin, url.pathname);
  if (isFile) return site.sendPage(response, origin, url.pathname);
  requireToken(request, token);
  return dispatch(routes, url, request, response);
}
