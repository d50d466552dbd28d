import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { operations, operationSpec } from './operation.js';
import { basis, commonStatus, duration, workOf } from './schema.js';
import { CACHE_STEPS } from './steps/environment.js';

export const DEFAULT_POOL_SIZE = 5;

export const poolSize = z.int().min(0).max(100);

export const poolAges = {
  maxAge: duration('1s', '8760h').optional().describe('A member is replaced at this age. The default is 24h.'),
  readyWithin: duration('1s', '8760h').optional().describe('A member that takes longer has failed. The default is 2h.'),
};

const spec = z.object({
  operationTemplate: operationSpec.describe('What the members are. They get neither its ttl nor its expireAt.'),
  size: poolSize.default(DEFAULT_POOL_SIZE).describe('How many members to keep Ready.'),
  ...poolAges,
  expireTime: z.string().max(64).meta({ format: 'date-time' }).optional().describe('When the Cache deletes itself.'),
  strategy: z.string().optional().describe('Accepted, and not used.'),
});

const status = z
  .object({
    ...commonStatus.omit({ history: true }).shape,
    work: workOf<keyof typeof CACHE_STEPS>(),
    phase: z.string().describe('Filling, Ready, Failed, Deleting or Deleted.'),
    basis,
    cacheKey: z.string().describe("The original operator's key of the template."),
    keepAlive: z.int().describe('A copy of spec.size.'),
    availableCaches: z.array(z.string()).describe('The members that can be claimed.'),
    members: z.array(z.object({ name: z.string(), phase: z.string() })),
    ready: z.string().describe('How many members are available, as in 3/5.'),
    created: z.int().describe('How many names of members it has used.'),
    madeWith: z.string().describe('A digest of the versions of the Secrets and ConfigMaps that its template uses.'),
    since: z.string().describe("When Windlass first saw it. No member's age counts from before that."),
    backoff: z
      .object({
        failures: z.int(),
        at: z.string(),
        until: z.string(),
        message: z.string(),
        terms: z.string().describe('Another template, or a retry, ends it.'),
      })
      .describe('Set from when a member fails until a later one is Ready.'),
    owesTeardown: z.boolean(),
  })
  .partial();

export type CacheSpec = z.input<typeof spec>;
export type CacheStatus = z.output<typeof status>;
export type Cache = Managed<z.output<typeof spec>, CacheStatus>;

/** What each kind of this family needs, to make and follow Operations. */
export const OPERATION_RIGHTS = {
  apiGroups: [operations.group],
  resources: [operations.plural],
  verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'],
};

export const caches = defineKind<Cache>({
  group: operations.group,
  version: operations.version,
  kind: 'Cache',
  plural: 'caches',
  scope: 'Namespaced',
  description: 'A pool of Operations that are provisioned in advance, for Requirements to claim.',
  spec,
  status,
  crd: { columns: [{ name: 'Available', type: 'string', jsonPath: '.status.ready' }] },
  workflows: { apply: 'fillCache', remove: 'removeCache' },
  steps: CACHE_STEPS,
  keeps: [],
  rights: [OPERATION_RIGHTS, { apiGroups: [''], resources: ['configmaps', 'secrets'], verbs: ['get'] }],
  // To see the versions of those that its members are made with.
  watcherRights: [{ apiGroups: [''], resources: ['configmaps', 'secrets'], verbs: ['get'] }],
  authorMustCreate: { group: 'batch', resource: 'jobs' },
  inheritedFinalizers: [],
  owesTeardown: 'params.?status.?owesTeardown.orValue(false)',
});
