import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { rules } from './schema.js';
import { chainFields, chainRef, drivenBy, HAS_SELECTOR, ownerFields, STAMPS_OBJECTS } from './stamping-kinds.js';
import { chainStatus, stampingStatus } from './stamping-status.js';
import { deliveryStep, MOST_STEPS } from './stamping.js';

const deliverableSpec = z.object(ownerFields).partial();
const deliverableStatus = stampingStatus.extend({ deliveryRef: chainRef });

const deliverySpec = z
  .object({ ...chainFields, resources: z.array(deliveryStep).max(MOST_STEPS).describe('The steps.') })
  .meta(rules(HAS_SELECTOR));

export type DeliverableStatus = z.output<typeof deliverableStatus>;
export type Deliverable = Managed<z.output<typeof deliverableSpec>, DeliverableStatus>;
export type Delivery = Managed<z.output<typeof deliverySpec>, z.output<typeof chainStatus>>;

const shared = drivenBy('runDelivery');

export const deliverables = defineKind<Deliverable>({
  ...shared,
  ...STAMPS_OBJECTS,
  kind: 'Deliverable',
  plural: 'deliverables',
  description: 'Something to deploy, which is taken through the steps of the delivery that selects it.',
  spec: deliverableSpec,
  status: deliverableStatus,
  crd: {
    shortNames: ['dlv'],
    categories: ['all'],
    columns: [{ name: 'Delivery', type: 'string', jsonPath: '.status.deliveryRef.name' }],
  },
});

export const deliveries = defineKind<Delivery>({
  ...shared,
  kind: 'ClusterDelivery',
  plural: 'clusterdeliveries',
  scope: 'Cluster',
  description: 'The steps and gates that the Deliverables which it selects go through.',
  spec: deliverySpec,
  status: chainStatus,
  crd: { shortNames: ['cd'] },
  rights: [],
});
