// The settings that are lists, in JSON or YAML.
import { parse } from 'yaml';
import type { z } from 'zod';
import { type Receiver, receivers } from '../../api/notifications.js';
import { type WorkflowTarget, workflowTargets } from '../../api/step-types.js';
import { TASK_QUEUE } from '../../api/workflows.js';
import { messageOf, UserError } from '../../platform/errors.js';

function parseList<T>(flag: string, noun: string, schema: z.ZodType<T[]>, text = ''): T[] {
  let given: unknown;
  try {
    given = parse(text) ?? [];
  } catch (error) {
    throw new UserError(`${flag} is neither JSON nor YAML: ${messageOf(error)}`);
  }
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => `${[noun, ...path].join('.')}: ${message}`);
  throw new UserError(`${flag} must be a list of ${noun}. ${faults.join('; ')}`);
}

export function parseReceivers(text?: string): Receiver[] {
  return parseList('--receivers', 'receivers', receivers, text);
}

export function parseWorkflowTargets(text: string | undefined, ownNamespace: string): WorkflowTarget[] {
  const targets = parseList('--workflow-targets', 'targets', workflowTargets, text);
  const own = targets.find((one) => one.temporalNamespace === ownNamespace && one.taskQueue === TASK_QUEUE);
  if (!own) return targets;
  throw new UserError(
    `The workflow target ${own.name} is Windlass's own task queue, whose workflows act with its rights.`,
  );
}
