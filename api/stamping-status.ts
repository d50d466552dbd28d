// What an owner's status says about each of its steps.
import { z } from 'zod';
import { commonStatus } from './schema.js';
import { anyValue } from './stamping.js';

const verdict = z.object({ status: z.string(), reason: z.string(), message: z.string() });

/** A condition, without its type and time. */
export type ConditionState = z.output<typeof verdict>;

const stampedRef = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  resource: z.string().optional(),
});
export type StampedRef = z.output<typeof stampedRef>;

const run = z.object({
  input: z.string().describe('The digest of what was rendered.'),
  name: z.string(),
  attempt: z.int(),
  sequence: z.int().optional().describe("Its number among the step's runs."),
  retry: z.string().optional().describe('The last value of the retry annotation that this step has answered.'),
  result: verdict.optional().describe('How it ended, which outlasts its deletion.'),
});
export type RunRecord = z.output<typeof run>;

const step = z.object({
  name: z.string(),
  templateRef: z.object({ apiVersion: z.string(), kind: z.string(), name: z.string() }).partial().optional(),
  stampedRef: stampedRef.optional(),
  uid: z.string().optional().describe('That of its object, by which it is known if it loses its labels and owner.'),
  inputs: z.array(z.object({ name: z.string() })).optional(),
  outputs: z
    .array(z.object({ name: z.string(), preview: z.string(), digest: z.string(), lastTransitionTime: z.string() }))
    .optional(),
  conditions: z.array(verdict.extend({ type: z.string(), lastTransitionTime: z.string() })).optional(),
  applied: z
    .object({
      digest: z.string(),
      fingerprint: z.string(),
      replicas: z.int().optional(),
      expiresAt: z.string().optional().describe('When the object deletes itself, after which it is not put back.'),
    })
    .optional()
    .describe('Digests of what was last applied, and of the object as that left it.'),
  run: run.optional().describe("The run of an immutable step's present input."),
  inherited: z
    .object({ input: z.string(), name: z.string() })
    .optional()
    .describe("A run of Cartographer's that was adopted."),
  passed: z
    .object({
      name: z.string(),
      values: z.record(z.string(), anyValue).optional(),
      sequence: z.int().optional().describe('Only a run with a higher number can take its place.'),
    })
    .optional()
    .describe('The run whose outputs are passed on, and a copy of them that outlasts it.'),
  seen: z.string().optional().describe('A digest of all that matters about its objects. Another one wakes the owner.'),
  reconciling: z.boolean().optional().describe('Its object is not ready, and is still being worked on.'),
  unwatched: z.boolean().optional().describe('The service account may not watch its objects, so they are polled.'),
});
export type StepStatus = z.output<typeof step>;

const stray = z.object({ step: z.string(), ref: stampedRef, runs: z.boolean().optional() });
export type Stray = z.output<typeof stray>;

/** The status of a supply chain or a delivery. */
export const chainStatus = commonStatus
  .pick({
    observedGeneration: true,
    conditions: true,
    workflow: true,
    failure: true,
    handledRetry: true,
    notifications: true,
  })
  .extend({ phase: z.string().optional().describe('Progressing, Waiting, Ready, Failed, Expired or Suspended.') });

/** What the status of every kind that stamps objects has. */
export const stampingStatus = chainStatus.extend({
  resources: z.array(step).optional(),
  strays: z
    .array(stray)
    .optional()
    .describe('Objects that no step refers to: about to be created, or still to be deleted.'),
  blockedBy: commonStatus.shape.blockedBy,
  basis: z
    .string()
    .optional()
    .describe('A digest of the object, its templates and its account, as status answers them.'),
  following: z.boolean().optional().describe('Its workflow stays open, to wait or to try again.'),
});
export type StampingStatus = z.output<typeof stampingStatus>;
