import type { Discovered, Kube } from './client.js';
import { Recent } from '../recent.js';

const kinds = new Recent<Discovered | undefined>(5000);

/** Where a kind that a user has named is served, if it is. */
export function discover(kube: Kube, apiVersion: string, kind: string): Promise<Discovered | undefined> {
  return kinds.get(JSON.stringify([kube.transport.server, apiVersion, kind]), () => kube.discover(apiVersion, kind));
}
