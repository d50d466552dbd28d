// How an Operation holds one of its AppDeployments back, without touching the annotations that belong to users.
import type { AppDeployment } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Metadata } from '../../api/objects.js';
import { operations } from '../../api/operation.js';

/** `suspended` starts no step at all. `order` starts no provision. */
export type Hold = 'suspended' | 'order';

const HOLDS: Hold[] = ['suspended', 'order'];

export type OwnerReference = NonNullable<Metadata['ownerReferences']>[number];

export function operationOf({ metadata }: AppDeployment): OwnerReference | undefined {
  return metadata.ownerReferences?.find(
    ({ apiVersion, kind }) => apiVersion === operations.apiVersion && kind === operations.kind,
  );
}

/** An orphan has nobody left to lift them, so they do not count. */
export function holdsOn(app: AppDeployment): Hold[] {
  const written = operationOf(app) && app.metadata.annotations?.[ANNOTATION.held]?.split(',');
  return HOLDS.filter((hold) => written?.includes(hold));
}
