import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { rules } from './schema.js';
import { chainFields, chainRef, drivenBy, HAS_SELECTOR, ownerFields, STAMPS_OBJECTS } from './stamping-kinds.js';
import { chainStatus, stampingStatus } from './stamping-status.js';
import { chainStep, exactlyOne, MOST_STEPS } from './stamping.js';

export { TEMPLATE_KINDS } from './stamping.js';

const text = z.string();
const env = z.array(z.object({ name: text, value: text.optional(), valueFrom: z.looseObject({}).optional() }));
const quantities = z.record(text, z.unknown().meta({ 'x-kubernetes-int-or-string': true }));

const workloadSpec = z
  .object({
    ...ownerFields,
    image: text.describe('An image that is already built.'),
    env,
    build: z.object({ env }).partial(),
    resources: z
      .object({ limits: quantities, requests: quantities, claims: z.array(z.object({ name: text })) })
      .partial(),
    serviceClaims: z.array(
      z.object({ name: text, ref: z.object({ apiVersion: text, kind: text, name: text }).optional() }),
    ),
  })
  .partial();

const workloadStatus = stampingStatus.extend({ supplyChainRef: chainRef });

const steps = z.array(chainStep).max(MOST_STEPS).optional();

const chainSpec = z
  .object({
    ...chainFields,
    resources: steps.describe('The steps.'),
    components: steps.describe('The steps, in the dialect of 2021.'),
  })
  .meta(rules(exactlyOne('resources', 'components'), HAS_SELECTOR));

export type WorkloadStatus = z.output<typeof workloadStatus>;
export type Workload = Managed<z.output<typeof workloadSpec>, WorkloadStatus>;
export type SupplyChain = Managed<z.output<typeof chainSpec>, z.output<typeof chainStatus>>;

const shared = drivenBy('runSupplyChain');

export const workloads = defineKind<Workload>({
  ...shared,
  ...STAMPS_OBJECTS,
  kind: 'Workload',
  plural: 'workloads',
  description: 'An application, which is taken through the steps of the supply chain that selects it.',
  spec: workloadSpec,
  status: workloadStatus,
  crd: {
    shortNames: ['wld'],
    columns: [{ name: 'SupplyChain', type: 'string', jsonPath: '.status.supplyChainRef.name' }],
  },
});

export const supplyChains = defineKind<SupplyChain>({
  ...shared,
  kind: 'ClusterSupplyChain',
  plural: 'clustersupplychains',
  scope: 'Cluster',
  description: 'The steps that the Workloads which it selects go through.',
  spec: chainSpec,
  status: chainStatus,
  crd: { shortNames: ['csc'] },
  rights: [],
});
