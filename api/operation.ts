import { z } from 'zod';
import {
  appDeployments,
  awaitsAdoption,
  dependencies,
  secretOutputs,
  STEP_RULES,
  stepFields,
} from './app-deployment.js';
import { defineKind, type Managed } from './kind.js';
import { operationPolicies } from './manifests/safe-change-policies.js';
import { NAME_PATTERN } from './names.js';
import { revisionHistoryLimit, safeChangeStatus } from './safe-changes.js';
import { commonStatus, duration, keyedBy, rules, workOf } from './schema.js';
import { type StepName, STEPS } from './steps/operation.js';

export const MAX_APPLICATIONS = 100;

/** What is left of an object's name after the operation's ID and a dash. */
const NAME_LENGTH = 253 - 33;

const applicationName = z.string().max(NAME_LENGTH).regex(NAME_PATTERN);

export const application = z
  .object({
    name: applicationName.describe('Its AppDeployment is `<operationId>-<name>`, and keeps that name for good.'),
    previousNames: z.array(applicationName).max(8).optional().describe('Renames it. Neither of its Jobs runs.'),
    ...stepFields,
    dependencies: dependencies.describe('Applications of this Operation that must be Ready first.'),
    onFailure: z
      .enum(['Compensate', 'Keep'])
      .optional()
      .describe("Keep spares it, and what it depends on, from being torn down by an undo. By default the Operation's."),
  })
  .meta(rules(...STEP_RULES));

export const operationSpec = z.object({
  applications: z.array(application).min(1).max(MAX_APPLICATIONS).meta(keyedBy('name')),
  revisionHistoryLimit,
  expireAt: z.string().max(64).meta({ format: 'date-time' }).optional().describe('When it expires.'),
  ttl: duration('1s', '87600h').optional().describe('How long after its creation it expires. The earlier one counts.'),
  onFailure: z
    .enum(['Compensate', 'Keep'])
    .default('Compensate')
    .describe('Whether to undo the whole change once an application has failed for good.'),
  onExpiry: z
    .enum(['Delete', 'Keep'])
    .default('Delete')
    .describe('Both tear everything down. Keep leaves the Operation, as Expired.'),
});

const applicationStatus = z.object({
  name: z.string(),
  appDeployment: z.string().optional().describe('Absent while there is none.'),
  phase: z.string().describe("Its AppDeployment's. Without one, Pending, NotStarted, TornDown or Failed."),
  reason: z.string().optional().describe('Why its teardown has failed or cannot start, or AwaitingApproval.'),
  message: z.string().optional().describe('Why it is not Ready.'),
  held: z.boolean().optional().describe('Its AppDeployment is held back until the applications before it are done.'),
  protected: z.boolean().optional().describe('It has been Ready, and its deletionPolicy is Protect.'),
  retained: z.boolean().optional().describe('Its removal runs no teardown.'),
  approval: z.string().optional().describe("Its AppDeployment's spec.approval."),
  drift: z.string().optional().describe('What the last check found, while it has drifted.'),
  marks: z.record(z.string(), z.string()).optional().describe("Copies of its AppDeployment's annotations."),
  accepted: z.string().optional().describe("A copy of its AppDeployment's annotation windlass.dev/accepted."),
  outputs: z.record(z.string(), z.unknown()).optional(),
  secretOutputs: secretOutputs.omit({ digest: true }).optional(),
});

const status = z
  .object({
    ...commonStatus.shape,
    work: workOf<StepName>(),
    phase: z.string().describe('Reconciling, Reconciled, Failed, Expired, Deleting or Deleted.'),
    handledRerun: safeChangeStatus.handledRerun,
    operationId: z.string().describe('Given to every Job as OPERATION_ID.'),
    cacheKey: z.string().describe('As the original operator left it. Windlass does not use it.'),
    ready: z.string().describe('How many applications are Ready, as in 3/5.'),
    applications: z.array(applicationStatus),
    expiresAt: z.string().describe('The earlier of what expireAt and ttl say.'),
    appliedInput: z.string().describe('The digest of the last set of applications that succeeded.'),
    teardowns: z
      .record(z.string(), z.string())
      .describe("The digest of each application's teardown when the step under way began."),
    owesTeardown: z.boolean().describe('Something may have been provisioned.'),
    provisionedBy: z.string().describe('If it was restored, a copy of its annotation windlass.dev/provisioned-by.'),
    inherited: z.boolean().describe('Restored or taken over, so a failure never tears it down.'),
  })
  .partial();

/** A spec as people write it, before defaults. */
export type OperationSpec = z.input<typeof operationSpec>;
export type OperationStatus = z.output<typeof status>;
export type Application = z.output<typeof application>;
export type ApplicationStatus = z.output<typeof applicationStatus>;
export type Operation = Managed<z.output<typeof operationSpec>, OperationStatus>;

const ORIGINAL_FINALIZER = 'finalizer.operation.controller.azure.com';

export const operations = defineKind<Operation>({
  group: appDeployments.group,
  version: appDeployments.version,
  kind: 'Operation',
  plural: 'operations',
  scope: 'Namespaced',
  description: 'A whole environment: applications that are provisioned, undone, expired and torn down together.',
  spec: operationSpec,
  status,
  crd: {
    columns: [
      { name: 'Apps', type: 'string', jsonPath: '.status.ready' },
      { name: 'Expires', type: 'string', jsonPath: '.status.expiresAt' },
    ],
  },
  workflows: { apply: 'provisionOperation', remove: 'teardownOperation' },
  steps: STEPS,
  keeps: [],
  // It passes on an edit that weakens approval, and marks an undo as needing none.
  rights: [{ apiGroups: [appDeployments.group], resources: [appDeployments.plural], verbs: ['update', 'approve'] }],
  policies: operationPolicies(),
  authorMustCreate: { group: 'batch', resource: 'jobs' },
  inheritedFinalizers: [ORIGINAL_FINALIZER],
  owesTeardown: `params.?status.?owesTeardown.orValue(false) || ${awaitsAdoption(ORIGINAL_FINALIZER)}`,
});
