// Reads the templates and the account that an owner's objects are made from.
import { canonicalJson } from '../../api/digest.js';
import { NAME_PATTERN } from '../../api/names.js';
import { serviceAccounts } from '../../api/objects.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import type { Lookup } from '../../plan/stamping/lookup.js';
import { type Read, withFreshReads } from '../../platform/kube/fresh-reads.js';
import type { Owner } from '../owner.js';

/** The API server answers a name that nothing can have with an error, instead of saying that there is none. */
function isName(name: string): boolean {
  return NAME_PATTERN.test(name);
}

/** Answers a pure question from the cluster. `read` is for whatever else it needs. */
export function withLookup<R>({ kube, reads, object }: Owner, question: (lookup: Lookup, read: Read) => R): Promise<R> {
  const lookupBy = (read: Read): Lookup => ({
    template: ({ kind, name }) =>
      isName(name) ? read(`${kind}/${name}`, () => kube.get(TEMPLATE_KINDS[kind], { name })) : undefined,
    hasAccount(account) {
      const { namespace, name } = account;
      const isServed = kube.namespaces?.includes(namespace) ?? isName(namespace);
      const exists = (): Promise<boolean> => kube.exists(serviceAccounts, account);
      return isServed && isName(name) && read(`ServiceAccount/${namespace}/${name}`, exists) === true;
    },
  });
  // After an edit of the owner all is read anew, as its new spec and the old template may never have existed together.
  const { uid, generation, labels, annotations } = object.metadata;
  const edit = canonicalJson([uid, generation, labels, annotations]);
  const known = (reads?.get(edit) ?? new Map()) as Map<string, unknown>;
  reads?.set(edit, known);
  return withFreshReads((read) => question(lookupBy(read), read), known);
}
