// A delivery is a supply chain for deploying, and a Deliverable is its Workload. This is all in which they differ.
import type { Reason } from '../../api/conditions.js';
import { type Deliverable, deliverables, deliveries } from '../../api/delivery.js';
import type { Kind, Managed } from '../../api/kind.js';
import type { ChainStep } from '../../api/stamping.js';
import { type SupplyChain, supplyChains, type WorkloadStatus, workloads } from '../../api/supply-chain.js';
import { NULL, type Shape, type Shapes, TEXT } from '../stamping/subject.js';

/** A ClusterSupplyChain or a ClusterDelivery. */
export type Chain = Managed<SupplyChain['spec'] & { resources?: ChainStep[] }, NonNullable<SupplyChain['status']>>;

/** A Workload or a Deliverable. */
export type ChainOwner = Managed<Deliverable['spec'], WorkloadStatus & NonNullable<Deliverable['status']>>;

export interface ChainFormat {
  owners: Kind<ChainOwner>;
  chains: Kind<Chain>;
  /** What messages call one chain, and several. */
  noun: [one: string, several: string];
  /** The owner's first condition, and its reasons for having no chain. */
  condition: string;
  reasons: Record<'noLabels' | 'notFound' | 'tie', Reason>;
  refField: 'supplyChainRef' | 'deliveryRef';
  /** On stamped objects. */
  labels: Record<'name' | 'namespace' | 'chain', string>;
  spec: Shapes;
}

const ENV: Shape = [null, { name: TEXT, value: TEXT, valueFrom: NULL }];
const GIT: Shape = [null, { url: NULL, ref: [null, { branch: NULL, tag: NULL, commit: NULL }] }];
const SHARED_SPEC: Shapes = {
  params: NULL,
  source: [null, { git: GIT, image: NULL, subPath: NULL }],
  serviceAccountName: TEXT,
};

export const SUPPLY_CHAIN: ChainFormat = {
  owners: workloads,
  chains: supplyChains,
  noun: ['supply chain', 'supply chains'],
  condition: 'SupplyChainReady',
  reasons: { noLabels: 'WorkloadLabelsMissing', notFound: 'SupplyChainNotFound', tie: 'MultipleSupplyChainMatches' },
  refField: 'supplyChainRef',
  labels: {
    name: 'carto.run/workload-name',
    namespace: 'carto.run/workload-namespace',
    chain: 'carto.run/supply-chain-name',
  },
  spec: {
    ...SHARED_SPEC,
    image: NULL,
    env: ENV,
    build: [{}, { env: ENV }],
    resources: [null, { limits: NULL, requests: NULL, claims: NULL }],
    serviceClaims: [null, { name: TEXT, ref: NULL }],
  },
};

export const DELIVERY: ChainFormat = {
  owners: deliverables,
  chains: deliveries,
  noun: ['delivery', 'deliveries'],
  condition: 'DeliveryReady',
  reasons: { noLabels: 'DeliverableLabelsMissing', notFound: 'DeliveryNotFound', tie: 'MultipleDeliveryMatches' },
  refField: 'deliveryRef',
  labels: {
    name: 'carto.run/deliverable-name',
    namespace: 'carto.run/deliverable-namespace',
    chain: 'carto.run/delivery-name',
  },
  spec: SHARED_SPEC,
};

export function formatOf({ kind }: Chain | ChainOwner): ChainFormat {
  return kind === deliverables.kind || kind === deliveries.kind ? DELIVERY : SUPPLY_CHAIN;
}
