// The optional fields that make changes to an AppDeployment, or to an application of an Operation, safe for production.
import { z } from 'zod';
import { LABEL_PATTERN, NAME_PATTERN } from './names.js';
import { duration, jobSpec, keptLogs, rules } from './schema.js';

/** From the weakest to the strictest. */
export const APPROVALS = ['Never', 'Updates', 'Always'] as const;

const objectName = z.string().max(253).regex(NAME_PATTERN);

const rerunSource = z
  .object({ configMap: objectName.optional(), secret: objectName.optional() })
  .meta(rules({ rule: 'has(self.configMap) != has(self.secret)', message: 'must name one configMap or one secret' }));

export const revisionHistoryLimit = z
  .int()
  .min(0)
  .max(100)
  .optional()
  .describe('How many revisions status.history keeps. The default is 10.');

// None has a default. One would change the digest of every stored Operation, and so look like an edit.
export const safeChangeFields = {
  plan: jobSpec.optional().describe('The JobSpec that says what the provision would change, and changes nothing.'),
  approval: z.enum(APPROVALS).optional().describe('Which provisions wait for a person. By default none does.'),
  drift: z
    .object({
      every: duration('5s', '8760h').describe('How often a Ready object runs its plan.'),
      action: z.enum(['Report', 'Repair']).optional().describe('Repair provisions again. The default is Report.'),
    })
    .optional(),
  rerunOn: z.array(rerunSource).max(16).optional().describe('It is provisioned again when the data of these changes.'),
  deletionPolicy: z
    .enum(['Teardown', 'Retain', 'Protect'])
    .optional()
    .describe('Retain lets it go without teardown, and Protect refuses its removal. The default is Teardown.'),
  concurrency: z
    .object({
      group: z.string().max(63).regex(LABEL_PATTERN),
      limit: z.int().min(1).max(100).describe('How many members of the group may have a Job. The lowest counts.'),
    })
    .optional(),
  revisionHistoryLimit,
};

export const DRIFT_NEEDS_PLAN = {
  rule: '!has(self.drift) || has(self.plan)',
  message: 'drift needs plan, the Job that finds it',
  fieldPath: '.drift',
};

const plan = z.object({
  id: z.string().describe('The value of windlass.dev/approve that approves it.'),
  generation: z.int(),
  input: z.string(),
  since: z.string(),
  changes: z.boolean(),
  summary: z.string().optional(),
  logs: keptLogs,
  approvedBy: z.string().optional(),
});
export type Plan = z.output<typeof plan>;

const drift = z.object({
  since: z.string().describe('When it was last provisioned or checked.'),
  found: z.boolean().optional().describe('What the last check that succeeded has found.'),
  summary: z.string().optional(),
  failure: z.string().optional().describe('Why the last check failed.'),
  logs: keptLogs,
});

const seenSource = z.object({
  kind: z.enum(['ConfigMap', 'Secret']),
  name: z.string(),
  version: z.string().describe('Its resourceVersion, which is empty while it does not exist.'),
  digest: z.string().optional().describe("Of its data. A Secret's is made with a key that only Windlass has."),
});
export type SeenSource = z.output<typeof seenSource>;

const slot = z.object({
  id: z.string(),
  group: z.string(),
  since: z.string().describe('When it joined the queue.'),
  jobs: z.int().describe('How many Jobs it had started by then. The slot is for the next one.'),
  isUndo: z.boolean().optional(),
  held: z.boolean().optional(),
});
export type Slot = z.output<typeof slot>;

export const safeChangeStatus = {
  plan: plan.describe('The provision that needs approval.'),
  drift,
  rerun: z.object({ count: z.int(), cause: z.string() }).describe('How many reruns were due, and why the last was.'),
  handledRerun: z.string().describe('The last value of the rerun annotation that was acted on.'),
  rerunOn: z.array(seenSource).describe('The objects in spec.rerunOn, as last seen.'),
  hasRerunKey: z.boolean().describe('A Secret holds the key of the digests in rerunOn.'),
  slot: slot.describe('Its place in its concurrency group.'),
};
