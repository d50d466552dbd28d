import { apps } from './app.js';
import { appDeployments } from './app-deployment.js';
import { blueprints, offers } from './blueprint.js';
import { caches } from './cache.js';
import { deliverables, deliveries } from './delivery.js';
import { type Family, FAMILY_NAMES, type Reach } from './families.js';
import type { DataKind, Definition, Kind } from './kind.js';
import type { Resource } from './objects.js';
import { operations } from './operation.js';
import { PROVIDER_KINDS } from './provider.js';
import { APP_REASONS } from './reasons/app.js';
import { COMMON_REASONS } from './reasons/common.js';
import { ENVIRONMENT_REASONS } from './reasons/environment.js';
import { OPERATION_REASONS } from './reasons/operation.js';
import { PROVIDER_REASONS } from './reasons/provider.js';
import { SUPPLY_CHAIN_REASONS } from './reasons/supply-chain.js';
import { SYSTEM_REASONS } from './reasons/system.js';
import { requirements } from './requirement.js';
import { runnables } from './runnable.js';
import { supplyChains, TEMPLATE_KINDS, workloads } from './supply-chain.js';
import { systems } from './system.js';
import { systemDeployments } from './system-deployment.js';

/** The one list of kinds, by family, with the reasons that each family adds to the common ones. */
const REGISTRY = {
  appDeployments: { kinds: { AppDeployment: appDeployments, Operation: operations }, reasons: OPERATION_REASONS },
  environments: {
    kinds: { Blueprint: blueprints, Requirement: requirements, Cache: caches, BlueprintOffer: offers },
    reasons: ENVIRONMENT_REASONS,
  },
  providers: { kinds: PROVIDER_KINDS, reasons: PROVIDER_REASONS },
  systems: { kinds: { System: systems, SystemDeployment: systemDeployments }, reasons: SYSTEM_REASONS },
  supplyChains: {
    kinds: {
      Workload: workloads,
      ClusterSupplyChain: supplyChains,
      Deliverable: deliverables,
      ClusterDelivery: deliveries,
      Runnable: runnables,
      ...TEMPLATE_KINDS,
    },
    reasons: SUPPLY_CHAIN_REASONS,
  },
  apps: { kinds: { App: apps }, reasons: APP_REASONS },
} satisfies Record<Family, { kinds: Record<string, Definition>; reasons: Record<string, 'Normal' | 'Warning'> }>;

type Registered = (typeof REGISTRY)[Family];

/** For each member of the union T, the keys whose values are a V. */
type KeysOf<T, V = unknown> = T extends unknown ? { [K in keyof T]: T[K] extends V ? K : never }[keyof T] : never;

/** The kinds whose objects have workflows. Each layer has one table with these keys. */
export type KindName = KeysOf<Registered['kinds'], Kind>;
export type DataKindName = Exclude<KeysOf<Registered['kinds']>, KindName>;
export type Reason = KeysOf<Registered['reasons'] | typeof COMMON_REASONS>;

/** Every reason that a condition or an Event can give, and the type of its Event. */
export const REASONS = Object.fromEntries(
  [COMMON_REASONS, ...Object.values(REGISTRY).map(({ reasons }) => reasons)].flatMap(Object.entries),
) as Record<Reason, 'Normal' | 'Warning'>;

export function kindsOf(family: Family): Definition[] {
  return Object.values<Definition>(REGISTRY[family].kinds);
}

export const ALL_KINDS: Kind[] = FAMILY_NAMES.flatMap(kindsOf).filter(isDriven);
export const DATA_KINDS: DataKind[] = FAMILY_NAMES.flatMap(kindsOf).filter((kind) => !isDriven(kind));
export const KINDS = Object.fromEntries(ALL_KINDS.map((kind) => [kind.kind, kind])) as Record<KindName, Kind>;

/** Every kind that Windlass installs. */
export const DEFINITIONS: Definition[] = [...ALL_KINDS, ...DATA_KINDS];

/** Filters the kinds down to the families that this installation serves. */
export function within<K extends Definition>({ families }: Reach, kinds: K[]): K[] {
  return kinds.filter((kind) => families?.some((family) => kindsOf(family).includes(kind)) ?? true);
}

export function isKindName(name: string): name is KindName {
  return Object.hasOwn(KINDS, name);
}

export function definitionOf({ apiVersion, kind }: { apiVersion?: string; kind?: string }): Definition | undefined {
  return DEFINITIONS.find((known) => known.kind === kind && known.apiVersion === apiVersion);
}

export function isDriven(kind: Resource<unknown> | undefined): kind is Kind {
  return kind !== undefined && 'workflows' in kind;
}
