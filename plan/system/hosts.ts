// The hosts of a System, and who may have which.
import { dnsLabel } from '../../api/names.js';
import { isDeleted } from '../../api/requests.js';
import type { System } from '../../api/system.js';
import { versionLabel } from './situation.js';

function domainOf({ status }: System): string {
  return status?.settings ? new URL(status.settings.gatewayUrl).hostname : 'localhost';
}

export function parentOf(host: string): string {
  return host.slice(host.indexOf('.') + 1 || host.length);
}

/** No `spec.host` can be in it or directly above it, so none overlaps a default host. */
function defaultZone(system: System): string {
  return `sys.${domainOf(system)}`;
}

export function defaultHost(system: System): string {
  return `${dnsLabel(system.metadata.name)}.${system.metadata.namespace}.${defaultZone(system)}`;
}

export function urlOf(system: System, version?: string): string | undefined {
  const { settings, host = defaultHost(system), release } = system.status ?? {};
  if (!settings) return undefined;
  const isPublic = version === undefined || version === release || system.spec.exposeVersions;
  const { protocol, port } = new URL(isPublic ? settings.gatewayUrl : settings.gatewayPreviewUrl);
  return `${protocol}//${version === undefined ? '' : `${versionLabel(version)}.`}${host}${port && `:${port}`}`;
}

/** The host that it asks for and does not have. */
export function wantedHost(system: System): string | undefined {
  return isDeleted(system) || system.spec.host === system.status?.host ? undefined : system.spec.host;
}

/** The keys under which a System is found by those who may compete with it. */
export function hostKeys({ status }: System): string[] {
  return status?.host ? [status.host, `*.${parentOf(status.host)}`] : [];
}

export function rivalKeys(host: string): string[] {
  return [host, parentOf(host), `*.${host}`];
}

/**
 * A host comes with the names directly beneath it, which are its versions'. Systems of one namespace may nest all the
 * same, as example.com and api.example.com.
 */
export function competes(system: System, host: string, other: System, theirs: string | undefined): boolean {
  if (theirs === undefined || other.metadata.uid === system.metadata.uid) return false;
  const nests = parentOf(theirs) === host || parentOf(host) === theirs;
  return theirs === host || (nests && other.metadata.namespace !== system.metadata.namespace);
}

/** Why it cannot have the host that it wants. Another namespace's names are not told. */
export function hostConflict(system: System, others: System[]): string | undefined {
  const host = wantedHost(system);
  if (host === undefined || host === defaultHost(system)) return undefined;
  const zone = defaultZone(system);
  if (host === domainOf(system) || `.${host}`.endsWith(`.${zone}`))
    return `spec.host: the gateway's own domain and the names in ${zone} are reserved for default hosts`;
  const holder = others.find((other) => competes(system, host, other, other.status?.host));
  if (!holder) return undefined;
  const isNeighbour = holder.metadata.namespace === system.metadata.namespace;
  return `spec.host: ${host} is taken by ${isNeighbour ? `System ${holder.metadata.name}` : 'a System in another namespace'}`;
}
