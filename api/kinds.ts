import { APP_KINDS } from './app.js';
import { appDeployments } from './app-deployment.js';
import type { Family, Reach } from './families.js';
import type { DataKind, Definition, Kind } from './kind.js';
import type { Resource } from './objects.js';
import { OPERATION_KINDS } from './operation.js';
import { PROVIDER_KINDS } from './provider.js';
import { SUPPLY_CHAIN_KINDS, TEMPLATE_KINDS } from './supply-chain.js';
import { SYSTEM_DATA_KINDS, SYSTEM_KINDS } from './system.js';

/** Every kind whose objects have workflows. Each layer has one table with these keys. */
export const KINDS = {
  AppDeployment: appDeployments,
  ...OPERATION_KINDS,
  ...PROVIDER_KINDS,
  ...SYSTEM_KINDS,
  ...SUPPLY_CHAIN_KINDS,
  ...APP_KINDS,
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

export const ALL_KINDS: Kind[] = Object.values(KINDS);

export const DATA_KINDS: DataKind[] = Object.values({ ...SYSTEM_DATA_KINDS, ...TEMPLATE_KINDS });

/** Every kind that Windlass installs. */
export const DEFINITIONS: Definition[] = [...ALL_KINDS, ...DATA_KINDS];

export const FAMILIES: Record<Family, Definition[]> = {
  appDeployments: [appDeployments, ...Object.values<Definition>(OPERATION_KINDS)],
  providers: Object.values(PROVIDER_KINDS),
  systems: Object.values({ ...SYSTEM_KINDS, ...SYSTEM_DATA_KINDS }),
  supplyChains: Object.values({ ...SUPPLY_CHAIN_KINDS, ...TEMPLATE_KINDS }),
  apps: Object.values(APP_KINDS),
};

/** Those of these kinds whose family is switched on. */
export function within<K extends Definition>({ families }: Reach, kinds: K[]): K[] {
  return kinds.filter((kind) => families?.some((family) => FAMILIES[family].includes(kind)) ?? true);
}

export function isKindName(name: string): name is KindName {
  return Object.hasOwn(KINDS, name);
}

export function definitionOf({ apiVersion, kind }: { apiVersion?: string; kind?: string }): Definition | undefined {
  return DEFINITIONS.find((known) => known.kind === kind && known.apiVersion === apiVersion);
}

export function isDriven(kind: Resource<unknown> | undefined): kind is Kind {
  return ALL_KINDS.some((known) => known === kind);
}
