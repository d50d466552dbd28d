import type { Managed } from '../api/kind.js';
import type { KindName } from '../api/kinds.js';
import { appDeploymentPredicate } from './app-deployment/predicate.js';
import { appPredicate } from './app/predicate.js';
import type { Predicate } from './due.js';
import { operationPredicate } from './operation/predicate.js';
import { providerPredicate } from './provider/predicate.js';
import { chainPredicate, workloadPredicate } from './supply-chain/predicate.js';
import { systemPredicate } from './system/predicate.js';

export const PREDICATES: Record<KindName, Predicate<Managed>> = {
  AppDeployment: appDeploymentPredicate,
  Operation: operationPredicate,
  ClusterProvider: providerPredicate,
  ServiceProvider: providerPredicate,
  PlatformService: providerPredicate,
  System: systemPredicate,
  Workload: workloadPredicate,
  ClusterSupplyChain: chainPredicate,
  App: appPredicate,
};
