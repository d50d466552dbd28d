import { apps } from './app.js';
import { appDeployments } from './app-deployment.js';
import type { Family, Reach } from './families.js';
import type { DataKind, Definition, Kind } from './kind.js';
import type { Resource } from './objects.js';
import { operations } from './operation.js';
import { PROVIDER_KINDS } from './provider.js';
import { supplyChains, TEMPLATE_KINDS, workloads } from './supply-chain.js';
import { systems } from './system.js';
import { systemDeployments } from './system-deployment.js';

/** Every kind whose objects have workflows. Each layer has one table with these keys. */
export const KINDS = {
  AppDeployment: appDeployments,
  Operation: operations,
  ...PROVIDER_KINDS,
  System: systems,
  Workload: workloads,
  ClusterSupplyChain: supplyChains,
  App: apps,
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

export const ALL_KINDS: Kind[] = Object.values(KINDS);

const DATA = { SystemDeployment: systemDeployments, ...TEMPLATE_KINDS };

export type DataKindName = keyof typeof DATA;

export const DATA_KINDS: DataKind[] = Object.values(DATA);

/** Every kind that Windlass installs. */
export const DEFINITIONS: Definition[] = [...ALL_KINDS, ...DATA_KINDS];

export const FAMILIES: Record<Family, Definition[]> = {
  appDeployments: [appDeployments, operations],
  providers: Object.values(PROVIDER_KINDS),
  systems: [systems, systemDeployments],
  supplyChains: [workloads, supplyChains, ...Object.values(TEMPLATE_KINDS)],
  apps: [apps],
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
