import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { commonStatus, rules } from './schema.js';
import { stampingStatus } from './stamping-status.js';
import { anyValue, blueprintParam, CARTO, exactlyOne, MOST_STEPS, requirement, stepSpec } from './stamping.js';
import { STEPS } from './steps/supply-chain.js';

export { TEMPLATE_KINDS } from './stamping.js';

const text = z.string();
const env = z.array(z.object({ name: text, value: text.optional(), valueFrom: z.looseObject({}).optional() }));
const quantities = z.record(text, z.unknown().meta({ 'x-kubernetes-int-or-string': true }));

const workloadSpec = z
  .object({
    params: z.array(z.object({ name: text, value: anyValue })),
    source: z
      .object({
        git: z.object({ url: text, ref: z.object({ branch: text, tag: text, commit: text }).partial() }).partial(),
        image: text.describe('An image that holds the source code.'),
        subPath: text,
      })
      .partial(),
    image: text.describe('An image that is already built.'),
    env,
    build: z.object({ env }).partial(),
    resources: z
      .object({ limits: quantities, requests: quantities, claims: z.array(z.object({ name: text })) })
      .partial(),
    serviceAccountName: text.describe("Whom objects are stamped as. By default the chain's account, else `default`."),
    serviceClaims: z.array(
      z.object({ name: text, ref: z.object({ apiVersion: text, kind: text, name: text }).optional() }),
    ),
  })
  .partial();

const sharedStatus = commonStatus
  .pick({
    observedGeneration: true,
    conditions: true,
    workflow: true,
    failure: true,
    handledRetry: true,
    notifications: true,
  })
  .extend({ phase: text.optional().describe('Progressing, Waiting, Ready, Failed or Suspended.') });

const workloadStatus = sharedStatus.extend({
  ...stampingStatus.shape,
  blockedBy: commonStatus.shape.blockedBy,
  supplyChainRef: z.object({ kind: text, name: text }).partial().optional(),
  basis: text.optional().describe('A digest of the Workload, chain, templates and account that status answers.'),
  following: z.boolean().optional().describe('Its workflow stays open, to wait or to try again.'),
});

const steps = z.array(stepSpec).max(MOST_STEPS).optional();
const hasTerms = ['selector', 'selectorMatchExpressions', 'selectorMatchFields']
  .map((field) => `(has(self.${field}) && size(self.${field}) > 0)`)
  .join(' || ');

const chainSpec = z
  .object({
    selector: z.record(text, text).optional(),
    selectorMatchExpressions: z.array(requirement).optional(),
    selectorMatchFields: z.array(requirement).optional(),
    params: z.array(blueprintParam).optional(),
    serviceAccountRef: z.object({ name: text.min(1), namespace: text.optional() }).optional(),
    resources: steps.describe('The steps.'),
    components: steps.describe('The steps, in the dialect of 2021.'),
  })
  .meta(
    rules(exactlyOne('resources', 'components'), {
      rule: hasTerms,
      message: 'must have a selector, selectorMatchExpressions or selectorMatchFields',
    }),
  );

export type WorkloadStatus = z.output<typeof workloadStatus>;
export type Workload = Managed<z.output<typeof workloadSpec>, WorkloadStatus>;
export type SupplyChain = Managed<z.output<typeof chainSpec>, z.output<typeof sharedStatus>>;

export const RUN_SUPPLY_CHAIN = 'runSupplyChain';

/** Neither kind has a finalizer, so no removal ever runs: the garbage collector follows the owner references. */
const shared = {
  ...CARTO,
  workflows: { apply: RUN_SUPPLY_CHAIN, remove: RUN_SUPPLY_CHAIN },
  steps: STEPS,
  keeps: [],
  inheritedFinalizers: [],
};

export const workloads = defineKind<Workload>({
  ...shared,
  kind: 'Workload',
  plural: 'workloads',
  scope: 'Namespaced',
  description: 'An application, which is taken through the steps of the supply chain that selects it.',
  spec: workloadSpec,
  status: workloadStatus,
  crd: {
    shortNames: ['wld'],
    columns: [{ name: 'SupplyChain', type: 'string', jsonPath: '.status.supplyChainRef.name' }],
  },
  // Stamped objects are read, watched and written as the Workload's account, so Windlass needs no right to them.
  rights: [
    { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['get', 'list', 'watch', 'impersonate'] },
    // To go on as soon as the CRD of a stamped kind is installed.
    { apiGroups: ['apiextensions.k8s.io'], resources: ['customresourcedefinitions'], verbs: ['list', 'watch'] },
  ],
  watcherRights: [{ apiGroups: [''], resources: ['serviceaccounts'], verbs: ['impersonate'] }],
});

export const supplyChains = defineKind<SupplyChain>({
  ...shared,
  kind: 'ClusterSupplyChain',
  plural: 'clustersupplychains',
  scope: 'Cluster',
  description: 'The steps that the Workloads which it selects go through.',
  spec: chainSpec,
  status: sharedStatus,
  crd: { shortNames: ['csc'] },
  rights: [],
});
