import { MANAGED_BY_WINDLASS } from '../labels.js';
import type { Resource } from '../objects.js';
import type { ResourceManifest } from '../workflows.js';

type ManifestMetadata = ResourceManifest['metadata'];

/** An object to install, and where it is served. */
export interface Manifest {
  resource: Resource<unknown>;
  object: { apiVersion: string; kind: string; metadata: ManifestMetadata };
}

export function manifest(resource: Resource<unknown>, metadata: ManifestMetadata, body: object = {}): Manifest {
  const { apiVersion, kind } = resource;
  const labels = metadata.labels ?? { ...MANAGED_BY_WINDLASS };
  return { resource, object: { apiVersion, kind, metadata: { ...metadata, labels }, ...body } };
}
