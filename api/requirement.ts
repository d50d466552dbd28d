import { z } from 'zod';
import { secretOutputs } from './app-deployment.js';
import { OPERATION_RIGHTS, poolSize } from './cache.js';
import { defineKind, type Managed } from './kind.js';
import { developerRole, templateAuthorPolicy } from './manifests/environment-rights.js';
import { LABEL_PATTERN, NAME_PATTERN } from './names.js';
import { RBAC_GROUP } from './objects.js';
import { operations, operationSpec } from './operation.js';
import { basis, commonStatus, duration, rules, workOf } from './schema.js';
import { exactlyOne } from './stamping.js';
import { REQUIREMENT_STEPS } from './steps/environment.js';

const spec = z
  .object({
    blueprint: z
      .object({
        name: z.string().max(253).regex(NAME_PATTERN),
        namespace: z.string().max(63).regex(LABEL_PATTERN).optional().describe("By default the Requirement's."),
        revision: z.int().min(1).optional().describe('Keeps it on this revision.'),
      })
      .meta(
        rules({
          rule: 'self.name == oldSelf.name && (has(self.__namespace__) ? self.__namespace__ : "") == (has(oldSelf.__namespace__) ? oldSelf.__namespace__ : "")',
          message: 'its name and namespace cannot be changed',
        }),
      )
      .optional(),
    parameters: z.record(z.string(), z.unknown()).optional().describe("Values for the Blueprint's parameters."),
    template: operationSpec.optional().describe('In place of a Blueprint, the Operation to make in this namespace.'),
    enableCache: z
      .boolean()
      .optional()
      .describe('With template: take a member of a pool, and make the pool if need be.'),
    cacheSize: poolSize.optional().describe('The size of a pool that is made so. The default is 5.'),
    ttl: duration('1s', '87600h').optional().describe('How long after its creation it expires.'),
    expireAt: operationSpec.shape.expireAt,
    readers: z
      .array(z.object({ kind: z.enum(['User', 'Group']), name: z.string().min(1).max(512) }))
      .max(32)
      .optional()
      .describe('Who is given the right to read the Secret of its outputs.'),
  })
  .meta(
    rules(
      exactlyOne('blueprint', 'template'),
      { rule: 'has(self.blueprint) == has(oldSelf.blueprint)', message: 'blueprint cannot be added or removed' },
      {
        rule: 'has(self.blueprint) || !has(self.parameters)',
        message: 'parameters need a blueprint',
        fieldPath: '.parameters',
      },
    ),
  );

const status = z
  .object({
    ...commonStatus.omit({ history: true }).shape,
    work: workOf<keyof typeof REQUIREMENT_STEPS>(),
    phase: z.string().describe('Pending, Operating, Ready, Failed, Expired, Deleting or Deleted.'),
    basis,
    operationName: z.string().describe('Its Operation. It is recorded before that is claimed or created.'),
    operationUid: z.string().describe('Set once the Operation is its own.'),
    operationId: z.string(),
    originalCacheKey: z.string().describe("The original operator's key of the template."),
    fromPool: z.boolean().describe('Whether its Operation is a member of a pool.'),
    order: z.string().describe('A digest of the template or parameters that its Operation was last given.'),
    blueprintRevision: z.int().describe('The revision that it is on.'),
    failedRevision: z
      .object({ number: z.int(), attempt: z.string(), message: z.string() })
      .describe('The revision that a rollout has failed to move it to.'),
    applications: z.array(
      z.object({
        name: z.string(),
        phase: z.string(),
        reason: z.string().optional(),
        message: z.string().optional(),
        dependencies: z.array(z.string()).optional(),
      }),
    ),
    ready: z.string().describe('How many applications are Ready, as in 3/5.'),
    outputs: z.record(z.string(), z.unknown()).describe('What its Blueprint exports.'),
    secretOutputs: secretOutputs.describe('Where the secret ones are.'),
    hasReaders: z.boolean().describe('A Role and its binding may exist for spec.readers.'),
    expiresAt: z.string(),
    defaultExpiresAt: z
      .string()
      .describe('When it expires if it asks for no time itself. It is fixed when it is ordered.'),
    owesTeardown: z.boolean().describe('Something may have been provisioned from this namespace.'),
  })
  .partial();

export type RequirementSpec = z.input<typeof spec>;
export type RequirementStatus = z.output<typeof status>;
export type Requirement = Managed<z.output<typeof spec>, RequirementStatus>;

export const requirements = defineKind<Requirement>({
  group: operations.group,
  version: operations.version,
  kind: 'Requirement',
  plural: 'requirements',
  scope: 'Namespaced',
  description: 'An order for an environment, from a Blueprint or from a template of its own.',
  spec,
  status,
  crd: {
    columns: [
      { name: 'Apps', type: 'string', jsonPath: '.status.ready' },
      { name: 'Expires', type: 'string', jsonPath: '.status.expiresAt' },
      { name: 'OperationId', type: 'string', jsonPath: '.status.operationId', priority: 1 },
    ],
  },
  workflows: { apply: 'provisionRequirement', remove: 'teardownRequirement' },
  steps: REQUIREMENT_STEPS,
  keeps: [],
  rights: [
    OPERATION_RIGHTS,
    { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'create', 'update', 'delete'] },
    { apiGroups: [RBAC_GROUP], resources: ['roles', 'rolebindings'], verbs: ['get', 'create', 'update', 'delete'] },
    { apiGroups: ['apps'], resources: ['controllerrevisions'], verbs: ['get'] },
  ],
  policies: [...templateAuthorPolicy(), developerRole()],
  inheritedFinalizers: [],
  owesTeardown: 'params.?status.?owesTeardown.orValue(false)',
});
