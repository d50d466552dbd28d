import { z } from 'zod';
import { STEP_RULES } from './app-deployment.js';
import { OPERATION_RIGHTS, poolAges, poolSize } from './cache.js';
import { defineDataKind, defineKind, type Managed } from './kind.js';
import { offerReaders } from './manifests/environment-rights.js';
import type { KubeObject } from './objects.js';
import { application, MAX_APPLICATIONS, operationSpec } from './operation.js';
import { basis, commonStatus, duration, keyedBy, rules, workOf } from './schema.js';
import { requirement as expression } from './stamping.js';
import { BLUEPRINT_STEPS } from './steps/environment.js';

export const MAX_PARAMETERS = 64;

const blueprintApplication = z
  .object({
    ...application.shape,
    parameters: z
      .array(z.string().max(63))
      .max(MAX_PARAMETERS)
      .optional()
      .describe('Those that it gets, as PARAM_<NAME>.'),
  })
  .meta(rules(...STEP_RULES));

const recipe = z.object({
  parameters: z.record(z.string(), z.unknown()).optional().describe('An OpenAPI v3 object schema, as in a CRD.'),
  template: operationSpec
    .omit({ expireAt: true })
    .extend({ applications: z.array(blueprintApplication).min(1).max(MAX_APPLICATIONS).meta(keyedBy('name')) })
    .describe("An Operation's spec. Its ttl is for orders that give none."),
  outputs: z.record(z.string(), z.string()).optional().describe('What an order gets, each as <application>.<key>.'),
});

const limits = z
  .object({
    ttl: duration('1s', '87600h').describe('The longest that an environment may live.'),
    perNamespace: z.int().min(0).describe('How many environments one namespace may have.'),
    minRevision: z.int().min(1).describe('The oldest revision that an order may name.'),
  })
  .partial();

const description = z.string().max(1000).optional();

const spec = z.object({
  description,
  ...recipe.shape,
  namespaceSelector: z
    .object({ matchLabels: z.record(z.string(), z.string()), matchExpressions: z.array(expression) })
    .partial()
    .optional()
    .describe('The namespaces that may order it. Without it, only its own.'),
  limits: limits.optional(),
  pool: z.object({ size: poolSize, ...poolAges }).optional(),
  rollout: z
    .object({
      strategy: z.enum(['Manual', 'Progressive']).default('Manual'),
      maxParallel: z.int().min(1).max(100).default(1),
    })
    .optional(),
});

const rollout = z.object({
  revision: z.int(),
  state: z.enum(['Progressing', 'Halted', 'Complete']),
  attempt: z.string().describe('The retry that it answers.'),
  moving: z.array(z.string()).describe('The Requirements that have been told to move.'),
  left: z.int().describe('How many have yet to reach it.'),
  message: z.string().optional(),
});

const status = z
  .object({
    ...commonStatus.omit({ history: true }).shape,
    work: workOf<keyof typeof BLUEPRINT_STEPS>(),
    phase: z.string().describe('Ready, RollingOut, Failed, Deleting or Deleted.'),
    basis,
    latestRevision: z.int(),
    defaultRevision: z.int().describe('For new orders. It is the latest, unless the rollout of that has halted.'),
    revisions: z.array(z.object({ number: z.int(), name: z.string(), environments: z.int() })),
    rollout,
    orders: z
      .record(z.string(), z.boolean())
      .describe('The Requirements that have an environment. Each writes itself in.'),
    environments: z.int(),
    namespaces: z.array(z.string()).describe('Those that may order it.'),
    pool: z.string().describe('How many members of its pool are available, as in 1/2.'),
  })
  .partial();

export type BlueprintSpec = z.input<typeof spec>;
export type BlueprintStatus = z.output<typeof status>;
export type Blueprint = Managed<z.output<typeof spec>, BlueprintStatus>;
export type Rollout = z.output<typeof rollout>;
/** The part of a Blueprint that a revision holds. */
export type Recipe = z.output<typeof recipe>;

export const blueprints = defineKind<Blueprint>({
  group: 'windlass.dev',
  version: 'v1alpha1',
  kind: 'Blueprint',
  plural: 'blueprints',
  scope: 'Namespaced',
  description: 'A recipe for environments, which people can order without the right to run Jobs.',
  spec,
  status,
  crd: {
    columns: [
      { name: 'Revision', type: 'integer', jsonPath: '.status.latestRevision' },
      { name: 'Environments', type: 'integer', jsonPath: '.status.environments' },
      { name: 'Pool', type: 'string', jsonPath: '.status.pool' },
    ],
  },
  workflows: { apply: 'offerBlueprint', remove: 'removeBlueprint' },
  steps: BLUEPRINT_STEPS,
  keeps: [],
  rights: [OPERATION_RIGHTS, { apiGroups: [''], resources: ['namespaces'], verbs: ['list', 'watch'] }],
  authorMustCreate: { group: 'batch', resource: 'jobs' },
  inheritedFinalizers: [],
  owesTeardown: 'size(params.?status.?orders.orValue({})) > 0',
});

const offerSpec = z.object({
  blueprint: z.object({ namespace: z.string(), name: z.string() }),
  description,
  revision: z.int(),
  parameters: recipe.shape.parameters,
  limits: limits.optional(),
  namespaces: z.array(z.string()).describe('Those that may order it.'),
});

export type Offer = KubeObject & { spec: z.output<typeof offerSpec> };

export const offers = defineDataKind<Offer>({
  group: blueprints.group,
  version: blueprints.version,
  kind: 'BlueprintOffer',
  plural: 'blueprintoffers',
  scope: 'Cluster',
  description: 'What it takes to order a Blueprint, without its Jobs. Windlass writes it, and every user may read it.',
  spec: offerSpec,
  crd: { columns: [{ name: 'Description', type: 'string', jsonPath: '.spec.description' }] },
  rights: [],
  isWrittenByWindlass: true,
  policies: offerReaders(),
});
