// What an App's provisioners may do in its namespace, and the check that its author may do all of that too.
import type { Manifest } from './manifests/manifest.js';
import { policy } from './manifests/policies.js';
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
  const validations = APP_ROLE_RULES.flatMap(({ apiGroups: [group], resources, verbs }) =>
    resources.flatMap((plural) =>
      verbs.map((verb) => ({
        expression: `authorizer.group('${group}').resource('${plural}').namespace(request.namespace).check('${verb}').allowed()`,
        reason: 'Forbidden',
        messageExpression: `request.userInfo.username + ' may not ${verb} ${plural} in namespace ' + request.namespace + ', which writing the spec of an App requires'`,
      })),
    ),
  );
  return Array.from({ length: Math.ceil(validations.length / CHECKS_PER_POLICY) }).flatMap((_, index) =>
    policy(`apps-author-${index + 1}`, {
      failurePolicy: 'Fail',
      matchConstraints: {
        resourceRules: [
          { apiGroups: [appGroup], apiVersions: ['*'], resources: ['apps'], operations: ['CREATE', 'UPDATE'] },
        ],
      },
      matchConditions: [{ name: 'spec-changes', expression: 'oldObject == null || object.?spec != oldObject.?spec' }],
      validations: validations.slice(index * CHECKS_PER_POLICY, (index + 1) * CHECKS_PER_POLICY),
    }),
  );
}
