// Who is told when an object needs a person. Only an administrator sets this, in the worker's settings.
import { z } from 'zod';
import { REASONS } from './kinds.js';
import { LABEL_PATTERN, NAME_PATTERN } from './names.js';
import type { ObjectRef } from './workflows.js';

const label = z.string().regex(LABEL_PATTERN, 'must be lower-case letters, digits and -');

/** `Failed` stands for every reason of an object that has failed for good. */
const reason = z.string().refine((name) => name === 'Failed' || Object.hasOwn(REASONS, name), 'is not a known reason');

export const receivers = z
  .array(
    z.strictObject({
      name: label,
      format: z.enum(['slack', 'cloudevents']),
      urlSecret: z.strictObject({
        namespace: label.optional(),
        name: z.string().regex(NAME_PATTERN),
        key: z.string().min(1),
      }),
      reasons: z.array(reason).min(1).optional(),
      namespaces: z.array(label).min(1).optional(),
      matchLabels: z.record(z.string(), z.string()).optional(),
    }),
  )
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two receivers have the same name');

export type Receiver = z.output<typeof receivers>[number];

/** The argument of the workflow `notify`. It names the receiver, so that no URL is ever in a history. */
export interface Notice {
  id: string;
  receiver: string;
  object: ObjectRef;
  reason: string;
  message: string;
  time: string;
}
