// Server-side apply removes a field that is taken out of a file only if no other manager owns it.
import pRetry from 'p-retry';
import type { KubeObject, Metadata, Resource } from '../api/objects.js';
import { type Fields, union } from '../plan/field-owners.js';
import type { Kube } from '../platform/kube/client.js';
import { isOutdatedRead } from '../platform/kube/errors.js';

export const KUBECTL = 'kubectl';
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The manager that last wrote the spec by server-side apply. */
export function applierOf({ managedFields = [] }: Metadata): string {
  const appliers = managedFields.filter(
    ({ operation, fieldsV1 }) => operation === 'Apply' && (fieldsV1 as Fields)['f:spec'],
  );
  return appliers.sort((a, b) => String(a.time).localeCompare(String(b.time))).at(-1)?.manager ?? KUBECTL;
}

/** Gives the fields that one manager has updated to another, which applies. */
export function handOverFields(
  kube: Kube,
  resource: Resource<KubeObject>,
  at: Metadata,
  managers: { from: string; to: string },
): Promise<void> {
  const attempt = async (): Promise<void> => {
    const { managedFields: all = [], resourceVersion } = (await kube.get(resource, at))?.metadata ?? {};
    const theirs = all.find(({ manager }) => manager === managers.from);
    if (!theirs) return;
    const ours = all.find(({ manager, operation }) => manager === managers.to && operation === 'Apply');
    const fieldsV1 = union((ours?.fieldsV1 ?? {}) as Fields, theirs.fieldsV1 as Fields);
    // The API server keeps this annotation current for the manager `kubectl`, as long as it is there.
    const annotations = fieldsV1['f:metadata']?.['f:annotations'];
    if (annotations) for (const key of [`f:${LAST_APPLIED}`, '.']) delete annotations[key];
    if (annotations && Object.keys(annotations).length === 0) delete fieldsV1['f:metadata']?.['f:annotations'];
    const others = all.filter((entry) => entry !== ours && entry !== theirs);
    const managedFields = [...others, { ...theirs, manager: managers.to, operation: 'Apply', fieldsV1 }];
    await kube.merge(resource, at, { metadata: { resourceVersion, managedFields } });
  };
  return pRetry(attempt, { retries: 20, minTimeout: 0, shouldRetry: ({ error }) => isOutdatedRead(error) });
}
