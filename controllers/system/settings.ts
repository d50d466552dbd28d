import { GATEWAY_PORTS } from '../../api/system-defaults.js';
import type { GatewayUrls } from '../../api/system.js';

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
