import { canonicalJson } from '../../api/digest.js';
import { UNOBSERVED } from '../../api/schema.js';
import { GATEWAY_PORTS } from '../../api/system-defaults.js';
import { type GatewayUrls, systems } from '../../api/system.js';
import type { Kube } from '../../platform/kube/client.js';
import { ifFound } from '../../platform/kube/errors.js';

/** Where the gateway's three listeners are reached. A System's default host is beneath the first one's. */
export interface SystemSettings extends Partial<GatewayUrls> {
  /** Where the gateways keep their Leases, if not beside their default account. */
  gatewayLeaseNamespace?: string;
}

/** They fit a `windlass gateway` on the same machine. */
const DEFAULTS: GatewayUrls = {
  gatewayUrl: `http://localhost:${GATEWAY_PORTS.public}`,
  gatewayPreviewUrl: `http://localhost:${GATEWAY_PORTS.preview}`,
  gatewayInternalUrl: `http://127.0.0.1:${GATEWAY_PORTS.internal}`,
};

/** Only a URL that was given replaces one that a System has. */
export function gatewayUrls(given: SystemSettings, recorded = DEFAULTS): GatewayUrls {
  return {
    gatewayUrl: given.gatewayUrl ?? recorded.gatewayUrl,
    gatewayPreviewUrl: given.gatewayPreviewUrl ?? recorded.gatewayPreviewUrl,
    gatewayInternalUrl: given.gatewayInternalUrl ?? recorded.gatewayInternalUrl,
  };
}

/** Writes a starting worker's URLs into each System that has others. Workers that still run then follow them. */
export async function publishGatewayUrls(kube: Kube, given: SystemSettings): Promise<void> {
  for (const { metadata, status } of await kube.list(systems)) {
    const settings = gatewayUrls(given, status?.settings);
    if (!status?.settings || canonicalJson(status.settings) === canonicalJson(settings)) continue;
    await ifFound(kube.merge(systems, metadata, { status: { observedGeneration: UNOBSERVED, settings } }, 'status'));
  }
}
