// Decides where a request goes, or why it does not.
import type { IncomingHttpHeaders } from 'node:http';
import { TOKEN_HEADER, tokenDigest, VERSION_KEY } from '../api/gateway.js';
import { parentOf } from '../plan/system/hosts.js';
import { isLive, isServed, versionLabel } from '../plan/system/situation.js';
import { type Address, hostOf, readBaggage, Refusal, takeVersion } from './request.js';
import type { AppRoutes, RouteTable, SystemRoutes, VersionRoutes } from './table.js';

export interface Forward {
  version: VersionRoutes;
  component: string;
  backend: string;
  url: string;
  baggage: string;
  /** Another value of the version header could have had another answer. */
  varies?: boolean;
}

export interface StateAccess {
  prefix: string;
  /** As it is in the URL. */
  key: string;
}

const STATE = '_state';
const ENDED = ['Draining', 'Drained', 'Deprecated', 'Retired'];

function stamp({ baggage }: AppRoutes, others: string[]): string {
  return others.length > 0 ? `${baggage},${others.join(',')}` : baggage;
}

function isBeneath(path: string, prefix: string): boolean {
  return path.startsWith(prefix) && (path.length === prefix.length || path[prefix.length] === '/');
}

function versionHeader(headers: IncomingHttpHeaders): string | undefined {
  return headers[VERSION_KEY]?.toString();
}

/** Nothing that the caller wrote is repeated to it. */
function unserved(version: VersionRoutes | undefined, mayTell: boolean): Refusal {
  const state = version?.record.state ?? '';
  if (ENDED.includes(state)) return new Refusal(410, 'This version is deprecated.');
  if (!version || !mayTell) return new Refusal(404, 'There is no such version.');
  return state === 'Failed'
    ? new Refusal(404, 'This version failed to deploy.')
    : new Refusal(503, 'This version is not ready yet.', { 'retry-after': '1' });
}

/** For the public listener, and with `preview` for the other. Whatever context the caller claims is dropped. */
export function resolveOutside(
  table: RouteTable,
  { path, query }: Address,
  headers: IncomingHttpHeaders,
  preview: boolean,
): Forward | Refusal {
  const host = hostOf(headers.host);
  const exact = table.byHost.get(host);
  const routes = exact ?? table.byHost.get(parentOf(host));
  if (!routes) return new Refusal(404, 'No System has this host.');
  const { spec, status } = routes.system;
  const taken = takeVersion(query);
  const name = exact ? (taken.version ?? versionHeader(headers) ?? status?.release) : host.split('.', 1)[0];
  if (name === undefined) return new Refusal(404, 'No version is released.');

  const version = routes.versions.get(versionLabel(name));
  const isOpen = preview || spec.exposeVersions;
  const isAllowed = isOpen || version?.record.version === status?.release;
  if (!version?.content || !isAllowed || !isServed(version.record)) return unserved(version, isAllowed);
  const route = version.content.routes.find(({ prefix }) => isBeneath(path, prefix));
  const backend = route?.app.backends.get(route.component);
  if (!route || !backend) return new Refusal(404, 'No route of this version matches the path.');
  const baggage = stamp(route.app, readBaggage(headers.baggage).others);
  return { version, component: route.component, backend, url: path + taken.query, baggage, varies: isOpen && !!exact };
}

/** The credential is `<namespace>.<system>.<token>`. Only the System's name can hold dots. */
function authenticate(table: RouteTable, credential: string): SystemRoutes | undefined {
  const [first, last] = [credential.indexOf('.'), credential.lastIndexOf('.')];
  const routes = table.byId.get(`${credential.slice(0, first)}/${credential.slice(first + 1, last)}`);
  return routes?.system.status?.tokenDigests?.includes(tokenDigest(credential.slice(last + 1))) ? routes : undefined;
}

/** For the internal listener: `/<credential>/<component>/…`. A version that drains can still make its calls. */
export function resolveInside(
  table: RouteTable,
  { path, query }: Address,
  headers: IncomingHttpHeaders,
): Forward | StateAccess | Refusal {
  const [, credential = '', component = '', ...rest] = path.split('/');
  const routes = authenticate(
    table,
    credential.endsWith('.') ? credential + String(headers[TOKEN_HEADER]) : credential,
  );
  if (!routes) return new Refusal(401, "Call $WINDLASS_GATEWAY/<component>/…, which holds your System's credential.");
  const { context, others } = readBaggage(headers.baggage);
  if (context.system === undefined || context.version === undefined || context.app === undefined) {
    return new Refusal(
      400,
      'This call has no context. Forward the baggage header of the request that you are handling, ' +
        'with its windlass-system, windlass-version and windlass-app.',
    );
  }
  if (context.system !== routes.id)
    return new Refusal(403, "The baggage header is of another System than the caller's.");
  const version = routes.versions.get(versionLabel(context.version));
  if (!version?.content || !isLive(version.record)) return unserved(version, true);
  const app = version.content.apps.get(context.app);
  if (!app) return new Refusal(404, `Version ${version.record.version} has no such app.`);
  if (component === STATE) {
    const missing = `App ${context.app} has no stateStore adapter.`;
    return app.statePrefix ? { prefix: app.statePrefix, key: rest.join('/') } : new Refusal(403, missing);
  }
  const backend = app.backends.get(component);
  if (!backend)
    return new Refusal(404, `App ${context.app} of version ${version.record.version} has no such component.`);
  return { version, component, backend, url: `/${rest.join('/')}${query}`, baggage: stamp(app, others) };
}
