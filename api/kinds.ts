import { appDeployments } from './app-deployment.js';
import type { Kind } from './kind.js';
import { PROVIDER_KINDS } from './provider.js';

/** Every kind that Windlass serves. Each layer has one table with these keys. */
export const KINDS = { AppDeployment: appDeployments, ...PROVIDER_KINDS } satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

export const ALL_KINDS: Kind[] = Object.values(KINDS);

export function isKindName(name: string): name is KindName {
  return Object.hasOwn(KINDS, name);
}
