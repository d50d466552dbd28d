// Schema parts that kinds share. A schema gives both the TypeScript type and the CRD.
import { z } from 'zod';
import { DURATION_PATTERN } from './duration.js';
import type { JobSpec } from './objects.js';

interface Rule {
  rule: string;
  message: string;
  fieldPath?: string;
}

/** CEL rules for the API server to check. */
export function rules(...list: Rule[]): Record<string, unknown> {
  return { 'x-kubernetes-validations': list };
}

/** Makes a list one in which this field is unique, and which server-side apply merges by it. */
export function keyedBy(field: string): Record<string, unknown> {
  return { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [field] };
}

export function duration(least: string, most: string): z.ZodString {
  // A rule rather than a pattern, whose refusal would only quote the pattern.
  const rule = `self.matches(r'${DURATION_PATTERN.source}') && duration(self) >= duration('${least}') && duration(self) <= duration('${most}')`;
  return z
    .string()
    .max(32)
    .meta(rules({ rule, message: `must be a duration from ${least} to ${most}, such as 90s or 1h30m` }));
}

const stringMap = z.record(z.string(), z.string());

const container = z.looseObject({
  name: z.string().min(1),
  image: z.string().min(1),
  env: z.array(z.looseObject({ name: z.string(), value: z.string().optional() })).optional(),
});

/** Only the parts that Windlass itself reads. The rest is kept as written and judged by a dry run, for any version. */
export const jobSpec = z.looseObject({
  activeDeadlineSeconds: z.int().min(0).optional(),
  completions: z.int().min(0).optional(),
  ttlSecondsAfterFinished: z.int().min(0).optional(),
  template: z.looseObject({
    metadata: z
      .looseObject({
        labels: stringMap.optional(),
        annotations: stringMap.optional(),
        finalizers: z.array(z.string()).optional(),
      })
      .optional(),
    spec: z.looseObject({ containers: z.array(container).min(1), initContainers: z.array(container).optional() }),
  }),
}) as unknown as z.ZodType<JobSpec, JobSpec>;

/** The spec fields that say how a kind's Jobs are retried and undone. */
export const failurePolicy = z.object({
  retry: z
    .object({
      attempts: z.int().min(1).max(1000).default(3).describe('How many attempts to make before giving up.'),
      initialBackoff: duration('1ms', '24h').default('10s').describe('The wait after the first failure. It doubles.'),
      maxBackoff: duration('1ms', '24h').default('5m').describe('The longest wait between two attempts.'),
    })
    .prefault({}),
  timeout: duration('1s', '8760h').default('1h').describe('How long one attempt may take.'),
  onFailure: z
    .enum(['Compensate', 'Keep'])
    .default('Compensate')
    .describe('Whether to undo what ran once the attempts have run out.'),
});
export type FailurePolicy = z.output<typeof failurePolicy>;

const condition = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: z.string(),
  observedGeneration: z.int().optional(),
});

const attempt = z.object({
  name: z.string(),
  role: z.string(),
  generation: z.int().describe('The generation at which it started.'),
  type: z.enum(['manifests', 'workflow']).optional().describe('What carries it out, if not a Job.'),
  since: z.string().optional().describe('When an attempt of such a type began.'),
  revision: z.string().optional().describe('The ControllerRevision that such a teardown is from, if not the spec.'),
  blocked: z.string().optional().describe('Why its pod could not start, when last seen.'),
  stopped: z
    .object({
      reason: z.enum(['Superseded', 'Replaced', 'Cancelled', 'Sidecar', 'TimedOut']),
      message: z.string(),
      pods: z.array(z.string()).optional().describe('Those that only a sidecar kept alive.'),
    })
    .optional()
    .describe('Why Windlass is stopping it.'),
  evicted: z
    .object({
      cause: z.string().optional().describe('What happened to the last one that did not finish.'),
      exitedWell: z.boolean().describe('One exited 0 when it was told to stop, which the Job may count as a success.'),
    })
    .optional()
    .describe('What is known of the pods that were deleted, and let go, while the Job went on.'),
});
export type Attempt = z.output<typeof attempt>;

const keptLog = z.object({
  revision: z.string().describe('The ControllerRevision that holds it.'),
  step: z.string(),
  part: z.string().describe('The name under which `windlass status` lists what has failed.'),
  application: z.string().optional().describe("Which of an Operation's applications it is from."),
  job: z.string().optional(),
});
export type KeptLog = z.output<typeof keptLog>;

export const keptLogs = z.array(keptLog).optional().describe('The logs of this failure. `windlass logs` prints them.');

const work = z.object({
  step: z.string(),
  id: z.string().describe('The WINDLASS_STEP_ID of its Jobs.'),
  input: z.string().optional().describe('The digest of what it carries out.'),
  since: z.string().optional().describe('When a step that runs no Job began.'),
  failures: z.int(),
  lastFailure: z.string().optional(),
  failedGeneration: z.int().optional().describe('The generation at which the last failed attempt started.'),
  logs: keptLogs,
  job: attempt.optional().describe('The current attempt. It is recorded before its Job, or anything else, is created.'),
  backoff: z.object({ until: z.string(), generation: z.int() }).optional(),
});
export type Work = z.output<typeof work>;

/** `status.work` for a kind with these steps. The CRD takes any name, so that a later release can add steps. */
export function workOf<Name extends string>(): z.ZodObject<
  Omit<typeof work.shape, 'step'> & { step: z.ZodType<Name, Name> }
> {
  return work.extend({ step: z.string() as unknown as z.ZodType<Name, Name> }).describe('The step under way.');
}

const lastAttempt = z.object({
  id: z.string().describe("The name of its Job, or else the step's ID."),
  step: z.string(),
  result: z.enum(['succeeded', 'failed', 'stopped']),
  message: z.string(),
});

const failure = z.object({
  step: z.string(),
  reason: z.string(),
  message: z.string(),
  parts: z
    .array(z.string())
    .optional()
    .describe("Which of an Operation's applications or an App's provisioners failed."),
  logs: keptLogs,
  undo: z.string().optional().describe('What was done about it.'),
  input: z.string().optional().describe('If set, another input ends the failure.'),
  generation: z.int().optional().describe('If set, any edit ends the failure.'),
});
export type Failure = z.output<typeof failure>;

const inventoryEntry = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  plural: z.string().optional().describe('Where it is not the kind in lower case with an s.'),
  namespace: z.string().optional(),
  name: z.string(),
  uid: z.string().optional(),
  digest: z.string().optional().describe('Of what was last applied.'),
  fingerprint: z.string().optional().describe('Of the object as that left it.'),
  inherited: z.boolean().optional().describe('Left by another operator. It is not repaired, and goes with its owner.'),
});
export type InventoryEntry = z.output<typeof inventoryEntry>;

const blocker = z.object({
  until: z
    .enum(['Created', 'Changed', 'Ended', 'Ready', 'HasRoom', 'Served'])
    .describe('What has to become of it. For Served, the name is an API group that needs a CRD.'),
  ...inventoryEntry.pick({ apiVersion: true, kind: true, plural: true, namespace: true }).shape,
  name: z.string().optional(),
  labelSelector: z.string().optional(),
  resources: z.array(z.string()).optional().describe('Those of a quota that are used up.'),
});
export type Blocker = z.output<typeof blocker>;

export const basis = z.string().describe('A digest of the other objects, as they were when this status was written.');

/** The status fields of a kind that keeps other objects in place. */
export const keptStatus = z
  .object({
    namespace: z.string().describe("Where a cluster-scoped object's Jobs and other objects are."),
    inventory: z.array(inventoryEntry).describe('The objects that are kept. Each is recorded before it is created.'),
  })
  .partial();

const change = z.object({
  number: z.int(),
  generation: z.int().optional(),
  time: z.string().optional().describe('When it began.'),
  revision: z.string().optional().describe('The ControllerRevision that holds its spec.'),
  cause: z.string().optional().describe('Why it ran, if not because of an edit.'),
  approvedBy: z.array(z.string()).optional(),
  outcome: z.enum(['Succeeded', 'Failed', 'Superseded']).optional(),
  message: z.string().optional(),
});
export type Change = z.output<typeof change>;

const notification = z.object({
  id: z.string(),
  unsent: z.object({ reason: z.string(), message: z.string(), time: z.string(), to: z.array(z.string()) }).optional(),
});
export type Notification = z.output<typeof notification>;

/** As `observedGeneration`, says that the conditions do not describe the object as it is now. */
export const UNOBSERVED = -1;

/** The status fields of every kind. They are the whole durable state: Temporal's database can be lost. */
export const commonStatus = z
  .object({
    phase: z.string(),
    observedGeneration: z.int(),
    conditions: z.array(condition).meta(keyedBy('type')),
    workflow: z
      .object({ id: z.string(), runId: z.string(), type: z.string(), url: z.string().optional() })
      .describe('The Temporal run that last wrote this status.'),
    work: work.describe('The step under way.'),
    lastAttempt: lastAttempt.describe('How the last attempt at a step ended.'),
    failure: failure.describe('Why no further attempt is made.'),
    blockedBy: z.array(blocker).describe('The objects that it waits for. They are watched meanwhile.'),
    handledRetry: z.string().describe('The last value of the retry annotation that was acted on.'),
    jobCounts: z.record(z.string(), z.int()).describe('How many Jobs of each role have been started.'),
    finishedSteps: z.int(),
    revision: z.string().describe('The ControllerRevision of the last spec that passed its dry run.'),
    lastGoodRevision: z.string().describe('The ControllerRevision of the last spec that succeeded.'),
    history: z.array(change).describe('The last revisions, oldest first. `windlass history` prints them.'),
    notifications: z.array(notification).describe('The last that were due, so that none is sent again.'),
  })
  .partial();
export type CommonStatus = z.output<typeof commonStatus> & z.output<typeof keptStatus>;
