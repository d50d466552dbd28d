// The API server's authorizer learns of roles and bindings from watches of its own, a moment after they are stored.
// A test that relies on a right, or on the lack of one, waits here until the authorizer agrees.
import { randomUUID } from 'node:crypto';
import { RBAC_GROUP, resource, roleBindings, roles } from '../../api/objects.js';
import type { Kube } from '../../platform/kube/client.js';
import { until } from './until.js';

const reviews = resource('authorization.k8s.io/v1', 'SubjectAccessReview');

/** A user's name, or a service account's address. */
type Subject = string | { namespace: string; name: string };

const userOf = (who: Subject) => (typeof who === 'string' ? who : `system:serviceaccount:${who.namespace}:${who.name}`);

/** `right` is the `resourceAttributes` of a SubjectAccessReview. */
export function untilAllowed(kube: Kube, who: Subject, right: object, allowed = true) {
  const review = { metadata: {}, spec: { user: userOf(who), resourceAttributes: right } };
  return until(
    `${userOf(who)} to ${allowed ? 'have' : 'lose'} the right ${JSON.stringify(right)}`,
    async () => (await kube.create(reviews, review)).status.allowed === allowed,
  );
}

/** Gives exactly these rights in the namespace, in place of those of an earlier call. */
export async function grant(kube: Kube, namespace: string, who: Subject, rules: object[]) {
  const subject = typeof who === 'string' ? { kind: 'User', name: who } : { kind: 'ServiceAccount', ...who };
  const metadata = { namespace, name: `rights-of-${subject.name}` };
  // Only this version of the Role has this rule, so one question covers all that was given or taken.
  const name = randomUUID();
  const marker = { apiGroups: ['test.windlass.dev'], resources: ['markers'], resourceNames: [name], verbs: ['get'] };
  await kube.apply(roles, { metadata, rules: [...rules, marker] });
  const roleRef = { apiGroup: RBAC_GROUP, kind: 'Role', name: metadata.name };
  await kube.apply(roleBindings, { metadata, roleRef, subjects: [subject] });
  await untilAllowed(kube, who, { namespace, group: 'test.windlass.dev', resource: 'markers', name, verb: 'get' });
}

/** Lets the default account, as which a Workload's objects are stamped, do anything in its namespace. */
export function grantAll(kube: Kube, namespace: string) {
  return grant(kube, namespace, { namespace, name: 'default' }, [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }]);
}
