// What an App's provisioners may do in its namespace, and the check that its author may do all of that too.
import type { Manifest } from './manifests/manifest.js';
import { requireOfAuthor } from './manifests/policies.js';
import type { PolicyRule } from './objects.js';

/** The ClusterRole of every App's account. It is bound in the App's namespace only. */
export const APP_ROLE = 'windlass-app';

const READ = ['get', 'list'];
const MANAGE = [...READ, 'create', 'patch', 'delete'];

export const APP_ROLE_RULES = [
  { apiGroups: [''], resources: ['configmaps', 'secrets', 'services', 'persistentvolumeclaims'], verbs: MANAGE },
  { apiGroups: ['apps'], resources: ['deployments', 'statefulsets'], verbs: MANAGE },
  { apiGroups: ['batch'], resources: ['jobs', 'cronjobs'], verbs: MANAGE },
  { apiGroups: ['networking.k8s.io'], resources: ['ingresses'], verbs: MANAGE },
  { apiGroups: [''], resources: ['pods'], verbs: READ },
] satisfies PolicyRule[];

/** An authorization check costs 350,000 of the 10,000,000 that one policy may spend. */
const CHECKS_PER_POLICY = 25;

export function authorPolicies(appGroup: string): Manifest[] {
  const rights = APP_ROLE_RULES.flatMap(({ apiGroups: [group], resources, verbs }) =>
    resources.flatMap((resource) => verbs.map((verb) => ({ group, resource, verb }))),
  );
  return Array.from({ length: Math.ceil(rights.length / CHECKS_PER_POLICY) }).flatMap((_, index) => {
    const some = rights.slice(index * CHECKS_PER_POLICY, (index + 1) * CHECKS_PER_POLICY);
    return requireOfAuthor(`apps-author-${index + 1}`, { group: appGroup, plural: 'apps' }, some, 'an App');
  });
}
