import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { ANNOTATION } from './labels.js';
import { appDeploymentPolicies, approverRole } from './manifests/safe-change-policies.js';
import { jobName, NAME_PATTERN } from './names.js';
import { DRIFT_NEEDS_PLAN, safeChangeFields, safeChangeStatus } from './safe-changes.js';
import { commonStatus, failurePolicy, jobSpec, keptStatus, rules, workOf } from './schema.js';
import { STEP_TYPE_RULES, stepTypeFields, stepTypeStatus, TYPE_CANNOT_CHANGE } from './step-types.js';
import { type StepName, STEPS } from './steps/app-deployment.js';

export const MAX_DEPENDENCIES = 256;

export const dependencies = z.array(z.string().max(253).regex(NAME_PATTERN)).max(MAX_DEPENDENCIES).optional();

/** What an AppDeployment shares with an application of an Operation. */
export const stepFields = {
  provision: jobSpec
    .optional()
    .describe('The JobSpec that creates or updates the thing. It must tolerate running twice.'),
  teardown: jobSpec.optional().describe('The JobSpec that removes it, also after a provision that got halfway.'),
  ...stepTypeFields,
  secretOutputs: z
    .array(
      z
        .string()
        .max(253)
        .regex(/^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$/),
    )
    .max(256)
    .optional()
    .describe('Output keys to keep in a Secret instead of status.'),
  ...failurePolicy.shape,
  ...safeChangeFields,
};

export const STEP_RULES = [DRIFT_NEEDS_PLAN, ...STEP_TYPE_RULES];

const spec = z
  .object({
    ...stepFields,
    dependencyNames: z
      .record(z.string(), z.string().max(253).regex(NAME_PATTERN))
      .optional()
      .describe('The AppDeployments that some dependencies stand for. An Operation sets it after a rename.'),
    opId: z.string().max(253).optional().describe('Given to both Jobs as OPERATION_ID, and a prefix of dependencies.'),
    dependencies: dependencies.describe(
      'AppDeployments in this namespace that must be Ready first: `<opId>-<entry>`, or the entry itself.',
    ),
  })
  .meta(
    // On the whole spec, because a rule on the field would let it be added or removed.
    rules(
      {
        rule: "(has(self.opId) ? self.opId : '') == (has(oldSelf.opId) ? oldSelf.opId : '')",
        message: 'opId cannot be changed, added or removed',
        fieldPath: '.opId',
      },
      {
        rule: 'has(self.manifests) == has(oldSelf.manifests) && has(self.workflow) == has(oldSelf.workflow)',
        message: TYPE_CANNOT_CHANGE,
      },
      ...STEP_RULES,
    ),
  );

export const secretOutputs = z.object({
  secretName: z.string(),
  keys: z.array(z.string()),
  digest: z.string().describe('Changes when a value does. It is salted.'),
});

const status = z
  .object({
    ...commonStatus.shape,
    ...safeChangeStatus,
    ...stepTypeStatus,
    inventory: keptStatus.shape.inventory.unwrap(),
    work: workOf<StepName>(),
    phase: z.string().describe('Pending, Deploying, Ready, Failed, Deleting or Deleted.'),
    outputs: z.record(z.string(), z.unknown()).describe('What the provision reported.'),
    secretOutputs: secretOutputs.describe('Where the outputs named in spec.secretOutputs are.'),
    appliedInput: z.string().describe('The digest of the input that is in effect. Absent after a failure halfway.'),
    attemptedInput: z.string().describe('The digest of the input of the last provision that was started.'),
    checkedGeneration: z.int().describe('The last generation that passed its dry run.'),
    owesTeardown: z.boolean().describe('Something may have been provisioned.'),
    inherited: z.boolean().describe('Restored or taken over, so a failure never tears it down.'),
    dependencies: z.array(z.string()).describe('The AppDeployments that must outlast this one.'),
    dependants: z.record(z.string(), z.boolean()).describe('The AppDeployments that have claimed this one.'),
  })
  .partial();

/** A spec as people write it, before defaults. */
export type AppDeploymentSpec = z.input<typeof spec>;
export type AppDeploymentStatus = z.output<typeof status>;
export type SecretOutputs = z.output<typeof secretOutputs>;
export type AppDeployment = Managed<z.output<typeof spec>, AppDeploymentStatus>;

const ORIGINAL_FINALIZER = 'finalizer.appdeployment.devinfra.goms.io';

/** In CEL: it was restored or left by the original operator, and Windlass has yet to see it. */
export function awaitsAdoption(originalFinalizer: string): string {
  const marked = `'${ANNOTATION.provisionedBy}' in params.metadata.?annotations.orValue({})`;
  const held = `'${originalFinalizer}' in params.metadata.?finalizers.orValue([])`;
  return `!params.?status.?workflow.hasValue() && (${marked} || ${held})`;
}

// One that is part of an Operation is that Operation's to answer for, until it is deleted.
const OWES_TEARDOWN = `(has(params.spec.teardown) || has(params.spec.manifests) || params.spec.?workflow.?teardown.hasValue()) &&
params.spec.?deletionPolicy.orValue('') != 'Retain' &&
(has(params.metadata.deletionTimestamp) || !params.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Operation' && owner.apiVersion == params.apiVersion)) &&
(params.?status.?owesTeardown.orValue(false) || params.?status.?work.?job.hasValue() || ${awaitsAdoption(ORIGINAL_FINALIZER)})`;

/** Manifests are applied and watched as their account, so Windlass needs no right to their kinds. */
const ACT_AS_ACCOUNTS = { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['impersonate'] };

/** An Operation reads this column to learn which of its AppDeployments have changed. */
export const VERSION_COLUMN = 'ResourceVersion';

export const appDeployments = defineKind<AppDeployment>({
  group: 'controller.azure.github.com',
  version: 'v1alpha1',
  kind: 'AppDeployment',
  plural: 'appdeployments',
  scope: 'Namespaced',
  description: 'Something that a Job, manifests or a workflow provisions and tears down, in dependency order.',
  spec,
  status,
  workflows: { apply: 'provision', remove: 'teardown' },
  steps: STEPS,
  jobName,
  keeps: [],
  crd: { columns: [{ name: VERSION_COLUMN, type: 'string', jsonPath: '.metadata.resourceVersion', priority: 1 }] },
  rights: [
    { apiGroups: [''], resources: ['secrets'], verbs: ['create', 'update', 'delete'] },
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get'] },
    ACT_AS_ACCOUNTS,
    // For the rosters of concurrency groups.
    { apiGroups: ['apps'], resources: ['controllerrevisions'], verbs: ['update'] },
  ],
  // `get` is to see the versions of the objects in rerunOn.
  watcherRights: [{ apiGroups: [''], resources: ['configmaps', 'secrets'], verbs: ['get'] }, ACT_AS_ACCOUNTS],
  policies: [...appDeploymentPolicies(), approverRole()],
  authorMustCreate: { group: 'batch', resource: 'jobs' },
  inheritedFinalizers: [ORIGINAL_FINALIZER],
  owesTeardown: OWES_TEARDOWN,
});
