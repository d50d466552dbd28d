// An App's `routes`: http as an Ingress, and tcp as a Service that is reachable from outside.
import { Fields } from '../../sdk/flow/fields.js';
import { objectName } from '../../sdk/names.js';
import type { Manifest } from '../../sdk/provisioner/index.js';
import type { Service } from './workload.js';

export const SITE_KEYS = ['host', 'ingressClass', 'tlsSecret'];

/** Where an App's http routes are served. */
export interface Site {
  host: string;
  url: string;
  ingressClass?: string;
  tlsSecret?: string;
}

export interface Routing {
  name: string;
  site: Site;
  own: Service | undefined;
  others: Service[];
}

type Backend = Service['spec'] & { name: string; port: NonNullable<Service['spec']['ports']>[number] };

/** A rule without a host would take every request that reaches the cluster. Browsers resolve `.localhost` themselves. */
export function readSite(spec: Fields, name: string, namespace: string): Site {
  const host = spec.text('host')?.toLowerCase() ?? `${name}.${namespace}.localhost`;
  if (!/^[a-z0-9][-a-z0-9.]*$/.test(host)) spec.refuse('host', 'must be a host name, without a scheme or a port');
  const tlsSecret = spec.text('tlsSecret');
  return { host, url: `${tlsSecret ? 'https' : 'http'}://${host}`, ingressClass: spec.text('ingressClass'), tlsSecret };
}

export function routeObjects(routes: unknown, routing: Routing, warn: (message: string) => void): Manifest[] {
  const served = new Fields({ routes }, '', warn).mappings('routes').flatMap((route) => {
    route.knows(['type', 'name', 'targetService', 'targetPort', 'disabled', 'private', 'http', 'tcp']);
    if (route.flag('disabled')) return [];
    if (route.flag('private')) {
      warn(`${route.path} is private. Nothing here asks for a login, so it is not reachable from outside.`);
      return [];
    }
    const backend = backendOf(route, routing);
    return backend ? [{ route, backend }] : [];
  });
  const http = served.filter(({ route }) => route.text('type') === 'http');
  const tcp = served.filter(({ route }) => route.text('type') === 'tcp');
  const services = new Map<string, Manifest>();
  for (const { route, backend } of tcp) {
    const service = tcpService(route, backend, routing.name);
    if (services.has(service.metadata.name)) warn(`${route.path} repeats an earlier route, and is ignored.`);
    else services.set(service.metadata.name, service);
  }
  return [...(http.length > 0 ? [ingress(http, routing)] : []), ...services.values()];
}

function backendOf(route: Fields, { name, own, others }: Routing): Backend | undefined {
  const target = route.text('targetService') ?? name;
  const isOwn = objectName(target) === name;
  const other = isOwn ? undefined : others.find(({ metadata }) => metadata.name === target);
  const service = other ?? own;
  const ports = service?.spec.ports ?? [];
  if (!service || !ports[0]) {
    route.warn(`${route.path} is ignored, because there is no Service ${target} with a port.`);
    return undefined;
  }
  if (!isOwn && !other) route.warn(`${route.path} leads to the Service ${name}, because there is no ${target}.`);
  const wanted = route.number('targetPort');
  const outside = route.mapping('tcp').number('port');
  const port = ports.find(({ port }) => port === (wanted || outside));
  if (wanted && !port) route.warn(`${route.path} leads to port ${ports[0].port}, because ${wanted} is not in ports.`);
  return { ...service.spec, name: service.metadata.name, port: port ?? ports[0] };
}

function ingress(routes: { route: Fields; backend: Backend }[], { name, site }: Routing): Manifest {
  const hosts = new Map<string, { path: string; pathType: string; backend: object }[]>();
  for (const [index, { route, backend }] of routes.entries()) {
    const http = route.mapping('http').knows(['prefix', 'rewrite']);
    if (http.has('rewrite')) route.warn(`${http.pathOf('rewrite')} is ignored: an Ingress cannot rewrite a path.`);
    const path = (http.text('prefix') ?? '').replace(/^\/?/, '/');
    const isTaken = hosts.get(site.host)?.some((rule) => rule.path === path);
    const host = isTaken ? `${objectName(route.text('name') ?? `route-${index + 1}`)}.${site.host}` : site.host;
    if (isTaken) route.warn(`${route.path} has the prefix of an earlier route, so it is served at ${host}.`);
    const service = { name: backend.name, port: { number: backend.port.port } };
    hosts.set(host, [...(hosts.get(host) ?? []), { path, pathType: 'Prefix', backend: { service } }]);
  }
  const spec = {
    ingressClassName: site.ingressClass,
    tls: site.tlsSecret ? [{ hosts: [...hosts.keys()], secretName: site.tlsSecret }] : undefined,
    rules: [...hosts].map(([host, paths]) => ({ host, http: { paths } })),
  };
  return { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name }, spec };
}

/** A load balancer has an address to itself, so a chosen port never conflicts, and `strictPort` always holds. */
function tcpService(route: Fields, { selector, port }: Backend, app: string): Manifest {
  const tcp = route.mapping('tcp').knows(['name', 'port', 'strictPort']);
  const chosen = tcp.number('port');
  const spec = {
    type: chosen ? 'LoadBalancer' : 'NodePort',
    selector,
    ports: [{ port: chosen || port.port, targetPort: port.targetPort ?? port.port, protocol: port.protocol }],
  };
  const name = objectName(app, 'tcp', String(chosen || port.port));
  return { apiVersion: 'v1', kind: 'Service', metadata: { name }, spec };
}
