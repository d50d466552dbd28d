import { parse } from 'yaml';
import { type Receiver, receivers } from '../../api/notifications.js';
import { messageOf, UserError } from '../../platform/errors.js';

export function parseReceivers(text = ''): Receiver[] {
  let given: unknown;
  try {
    given = parse(text) ?? [];
  } catch (error) {
    throw new UserError(`--receivers is neither JSON nor YAML: ${messageOf(error)}`);
  }
  const { data, error } = receivers.safeParse(given);
  if (data) return data;
  const faults = error.issues.map(({ path, message }) => `${['receivers', ...path].join('.')}: ${message}`);
  throw new UserError(`--receivers must be a list of receivers. ${faults.join('; ')}`);
}
