// What the applications' deletion policies mean for a removal of some of them.
import type { Report } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { isProtected, whyRetained } from '../app-deployment/deletion-policy.js';
import { listSome } from '../problem.js';
import { type Children, neededBy } from './children.js';
import type { Write } from './writes.js';

/** Set if `cause`, such as "It has expired", would tear down something protected. */
export function refusalToRemove(
  operation: Operation,
  leaving: Children,
  cause: string,
  advice = '',
): Report | undefined {
  const names = [...leaving].filter(([, child]) => isProtected(child)).map(([name]) => name);
  if (names.length === 0) return undefined;
  const message = `${cause}, but nothing is done, because of deletionPolicy: Protect on ${listSome(names)}. To go on, first change that to Teardown or Retain${advice}`;
  return { phase: isDeleted(operation) ? 'Deleting' : 'Failed', state: 'stalled', reason: 'Protected', message };
}

/** Marks what the retained ones among them depend on, so that it stays too. */
export function retentions(leaving: Children): Write[] {
  const retained = new Map<string, string>();
  for (const [name, child] of leaving)
    if (child.spec.deletionPolicy === 'Retain' && child.status?.owesTeardown) retained.set(name, name);
  for (const [name, root] of retained)
    for (const needed of neededBy(leaving.get(name), leaving)) if (!retained.has(needed)) retained.set(needed, root);
  return [...retained].flatMap(([name, root]) => {
    const present = leaving.get(name);
    const annotations = { [ANNOTATION.retained]: `${root} is retained and depends on it` };
    return present && !whyRetained(present) ? [{ name, present, annotations }] : [];
  });
}
