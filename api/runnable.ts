import { z } from 'zod';
import { defineKind, type Managed } from './kind.js';
import { drivenBy, STAMPS_OBJECTS } from './stamping-kinds.js';
import { stampingStatus } from './stamping-status.js';
import { anyValue, retentionPolicy } from './stamping.js';

const text = z.string();

const spec = z.object({
  runTemplateRef: z.object({ name: text.min(1), kind: text.optional().describe('Ignored.') }),
  inputs: z.record(text, anyValue).optional().describe('Any values, for the template to read.'),
  selector: z
    .object({ resource: z.object({ apiVersion: text, kind: text }).partial(), matchingLabels: z.record(text, text) })
    .optional()
    .describe('Finds the one object that the template reads as `selected`.'),
  serviceAccountName: text.optional().describe('Whom runs are created as. By default `default`.'),
  retentionPolicy,
});

const selection = z.object({
  resource: z.object({ apiVersion: text, kind: text, plural: text, scope: z.enum(['Namespaced', 'Cluster']) }),
  seen: text.describe('A digest of what the selector found. Another one wakes the Runnable.'),
  unwatched: z.boolean().optional().describe('The service account may not watch the kind, so it is polled.'),
});
export type Selection = z.output<typeof selection>;

const status = stampingStatus.extend({
  outputs: z.record(text, anyValue).optional().describe('Those of the latest run that has succeeded.'),
  outputsFrom: text.optional().describe('The name of that run.'),
  selection: selection.optional(),
});

export type RunnableStatus = z.output<typeof status>;
export type Runnable = Managed<z.output<typeof spec>, RunnableStatus>;

export const runnables = defineKind<Runnable>({
  ...drivenBy('runRunnable'),
  ...STAMPS_OBJECTS,
  kind: 'Runnable',
  plural: 'runnables',
  description: 'Creates a run from its template, once for each input, and reports the outputs of the latest success.',
  spec,
  status,
  crd: {
    shortNames: ['run'],
    columns: [{ name: 'Run', type: 'string', jsonPath: '.status.resources[0].stampedRef.name' }],
  },
});
