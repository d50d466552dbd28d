import { canonicalJson } from '../../api/digest.js';
import { PROVIDER_KINDS, type ProviderSettings } from '../../api/provider.js';
import { UNOBSERVED } from '../../api/schema.js';
import type { Kube } from '../../platform/kube/client.js';
import { ifFound } from '../../platform/kube/errors.js';

/**
 * Writes a starting worker's settings into each provider that has others, and marks it as not yet observed. The watcher,
 * which has no such settings, then sees what is due, and older workers that are still running follow the new ones.
 */
export async function publishSettings(kube: Kube, settings: ProviderSettings): Promise<void> {
  const patch = {
    status: { observedGeneration: UNOBSERVED, settings: { ...settings, clusterRole: settings.clusterRole ?? null } },
  };
  for (const kind of Object.values(PROVIDER_KINDS)) {
    for (const { metadata, status } of await kube.list(kind)) {
      const differs = status?.settings && canonicalJson(status.settings) !== canonicalJson(settings);
      if (differs) await ifFound(kube.merge(kind, metadata, patch, 'status'));
    }
  }
}
