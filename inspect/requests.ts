// What a person can ask of an object that has a status. Each request is an annotation.
import type { Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';
import type { Resource } from '../api/objects.js';
import type { Kube } from '../platform/kube/client.js';
import type { Target } from './target.js';

const ANNOTATIONS = {
  retry: () => ({ [ANNOTATION.retry]: new Date().toISOString() }),
  suspend: () => ({ [ANNOTATION.suspend]: 'true' }),
  resume: () => ({ [ANNOTATION.suspend]: null }),
  abandon: () => ({ [ANNOTATION.abandon]: 'true' }),
};

/** The patch names the UID, so it fails if another object has taken the name. */
export function annotateRequest(kube: Kube, request: keyof typeof ANNOTATIONS, target: Target): Promise<Managed> {
  const metadata = { uid: target.uid, annotations: ANNOTATIONS[request]() };
  return kube.merge(target.kind as Resource<Managed>, target, { metadata });
}
