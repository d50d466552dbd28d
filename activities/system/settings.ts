import type { GatewayUrls } from '../../api/system.js';

/** Where the gateway's three listeners are reached. A System's default host is beneath the first one's. */
export interface SystemSettings extends GatewayUrls {
  /** Where the gateways keep their Leases, if not beside their default account. */
  gatewayLeaseNamespace?: string;
}

export function gatewayUrls({ gatewayUrl, gatewayPreviewUrl, gatewayInternalUrl }: SystemSettings): GatewayUrls {
  return { gatewayUrl, gatewayPreviewUrl, gatewayInternalUrl };
}
