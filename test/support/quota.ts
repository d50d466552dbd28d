import { resourceQuotas } from '../../api/objects.js';
import { until } from './until.js';

/** Allows none of what is counted. Resolves to a function that lifts the quota. */
export async function fillQuota(kube, metadata, counted: string) {
  await kube.create(resourceQuotas, { metadata, spec: { hard: { [counted]: '0' } } });
  await until('the quota to count', async () => (await kube.get(resourceQuotas, metadata)).status?.used);
  return () => kube.delete(resourceQuotas, metadata);
}
