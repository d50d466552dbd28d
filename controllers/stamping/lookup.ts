// Reads the templates and the account that an owner's objects are made from.
import { NAME_PATTERN } from '../../api/names.js';
import { serviceAccounts } from '../../api/objects.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import type { Lookup } from '../../plan/stamping/lookup.js';
import type { Kube } from '../../platform/kube/client.js';
import { withFreshReads } from '../../platform/kube/fresh-reads.js';

/** The API server answers a name that nothing can have with an error, instead of saying that there is none. */
function isName(name: string): boolean {
  return NAME_PATTERN.test(name);
}

/** Answers a pure question from the cluster as it is now. */
export function withLookup<R>(kube: Kube, question: (lookup: Lookup) => R): Promise<R> {
  return withFreshReads((read) =>
    question({
      template: ({ kind, name }) =>
        isName(name) ? read(`${kind}/${name}`, () => kube.get(TEMPLATE_KINDS[kind], { name })) : undefined,
      hasAccount(account) {
        const isServed = kube.namespaces?.includes(account.namespace) ?? isName(account.namespace);
        return (
          isServed && isName(account.name) && read('account', () => kube.exists(serviceAccounts, account)) === true
        );
      },
    }),
  );
}
