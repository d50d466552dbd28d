import type { Row } from '../../contract.js';
import { words } from './parts.js';

/** All that the pages show of an object. A word such as `NotStarted` is found as status has it, and as it is shown. */
export function textsOf(row: Row): (string | undefined)[] {
  const { name, alias, owner, kind, namespace = 'Cluster-wide', state, phase, reason = '', message, app } = row;
  const marks = [phase, reason].flatMap((word) => [word, words(word)]);
  return [
    name,
    alias,
    owner?.name,
    app?.title,
    kind,
    namespace,
    state,
    ...marks,
    message,
    row.suspended ? 'Suspended' : '',
  ];
}
