import type { Managed } from '../api/kind.js';
import type { Resource } from '../api/objects.js';
import type { Kube } from '../platform/kube/client.js';
import type { Target } from './target.js';

/** The UID makes the write fail on a namesake. */
export function annotate(kube: Kube, target: Target, key: string, value: string | null): Promise<Managed> {
  const metadata = { uid: target.uid, annotations: { [key]: value } };
  return kube.merge(target.kind as Resource<Managed>, target, { metadata });
}
