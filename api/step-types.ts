// What can provision an AppDeployment, or an application of an Operation, besides a Job.
import { z } from 'zod';
import { LABEL_PATTERN, NAME_PATTERN } from './names.js';

export const STEP_TYPES = ['provision', 'manifests', 'workflow'] as const;

const objectOutput = z.object({
  object: z.string().max(512).describe('One of the objects, as Kind/name.'),
  path: z.string().max(1024).describe('A JSONPath, such as .spec.clusterIP.'),
});

const params = z.record(z.string(), z.unknown()).optional().describe('The values of `$(params.NAME)$`.');

const manifests = z.object({
  serviceAccountName: z
    .string()
    .max(253)
    .regex(NAME_PATTERN)
    .optional()
    .describe('The account that applies, watches and deletes the objects. The default is `default`.'),
  objects: z
    .array(z.looseObject({ apiVersion: z.string().min(1), kind: z.string().min(1) }))
    .min(1)
    .max(100)
    .describe('They are applied in this order, and deleted in reverse. Strings may have `$(…)$` references.'),
  outputs: z.record(z.string(), objectOutput).optional().describe('Where each output is read from.'),
  params,
});
export type Manifests = z.output<typeof manifests>;

const workflowType = z.string().min(1).max(255);
const targetName = z.string().max(63).regex(LABEL_PATTERN);

const workflow = z.object({
  target: targetName.describe('One of the workflow targets that an administrator has defined.'),
  provision: workflowType.describe('The workflow type that creates or updates the thing.'),
  teardown: workflowType.optional().describe('The workflow type that removes it.'),
  input: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Given to both workflows as `input`. Strings may have `$(…)$` references.'),
  params,
});
export type WorkflowStep = z.output<typeof workflow>;

export const stepTypeFields = {
  manifests: manifests.optional().describe('Kubernetes objects to keep in place, instead of a provision Job.'),
  workflow: workflow.optional().describe('A Temporal workflow of your own to run, instead of a provision Job.'),
};

export const STEP_TYPE_RULES = [
  {
    rule: `${STEP_TYPES.map((type) => `(has(self.${type}) ? 1 : 0)`).join(' + ')} == 1`,
    message: 'must have exactly one of provision, manifests and workflow',
  },
  {
    rule: '!has(self.teardown) || !(has(self.manifests) || has(self.workflow))',
    message: 'a teardown Job goes with a provision Job. Manifests are deleted, and a workflow has workflow.teardown',
    fieldPath: '.teardown',
  },
];

export const TYPE_CANNOT_CHANGE =
  'the step type cannot be changed, since nothing would remove what the old one has made. Add the new step under another name';

export const stepTypeStatus = {
  kept: z
    .object({
      serviceAccountName: z.string(),
      outputs: z.record(z.string(), objectOutput).optional(),
      seen: z.string().optional().describe('A salted digest of the outputs as they were last read.'),
    })
    .describe('How the objects in the inventory are watched.'),
  stepRun: z
    .object({ namespace: z.string(), id: z.string(), type: z.string(), url: z.string().optional() })
    .describe('The run that the last attempt of a workflow step has started.'),
};

export const workflowTargets = z
  .array(
    z.strictObject({
      name: targetName,
      temporalNamespace: z.string().min(1),
      taskQueue: z.string().min(1),
      namespaces: z
        .array(z.string().regex(/^([-a-z0-9]+\*?|\*)$/, 'must be a name, or the start of one and then *'))
        .min(1),
    }),
  )
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two targets have the same name');
export type WorkflowTarget = z.output<typeof workflowTargets>[number];

/** The one argument of a user's workflow. Secret outputs are left out, since Temporal would keep them in its history. */
export interface WorkflowStepArgument {
  input: Record<string, unknown>;
  /** The same for every attempt at one step, so it can serve as an idempotency key. */
  stepId: string;
  /** The same for every provision and the teardown of one object, so it can name what they make. */
  objectId: string;
  operationId?: string;
  /** The Kubernetes namespace of the step. Its author cannot choose it. */
  namespace?: string;
  /** The plain outputs of each dependency, by its name. */
  dependencies: Record<string, Record<string, unknown>>;
  /** The step's own plain outputs so far. */
  outputs: Record<string, unknown>;
}
