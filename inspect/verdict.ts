import type { Managed } from '../api/kind.js';
import type { Resource } from '../api/objects.js';
import { goalOf, type Verdict, verdictOn } from '../plan/verdict.js';
import type { Kube } from '../platform/kube/client.js';
import { FreshLookup } from '../platform/kube/fresh-reads.js';
import type { Found } from './target.js';

/** For a caller that polls, and so has no copy of the object's dependencies. */
export function readVerdict(kube: Kube, { kind, object }: Found): Promise<Verdict> {
  const lookup = new FreshLookup({ kube, kind: kind as Resource<Managed>, object });
  return lookup.evaluate((known) => verdictOn(object, goalOf(object), known));
}
