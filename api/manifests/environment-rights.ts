// Who may order environments, and who may see what can be ordered.
import { clusterRoleBindings, clusterRoles, RBAC_GROUP } from '../objects.js';
import { type Manifest, manifest } from './manifest.js';
import { requireOfAuthor } from './policies.js';

const REQUIREMENTS = { group: 'controller.azure.github.com', plural: 'requirements' };

/** One that names a Blueprint runs nothing of its author's. */
export function templateAuthorPolicy(): Manifest[] {
  const right = { group: 'batch', resource: 'jobs', verb: 'create', when: 'has(object.spec.template)' };
  return requireOfAuthor('requirements-author', REQUIREMENTS, [right], 'a Requirement with a template');
}

/** For an administrator to bind in a team's namespace. It is all that ordering takes. */
export function developerRole(): Manifest {
  const verbs = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];
  const rules = [{ apiGroups: [REQUIREMENTS.group], resources: [REQUIREMENTS.plural], verbs }];
  return manifest(clusterRoles, { name: 'windlass-developer' }, { rules });
}

export function offerReaders(): Manifest[] {
  const name = 'windlass-offer-reader';
  const rules = [{ apiGroups: ['windlass.dev'], resources: ['blueprintoffers'], verbs: ['get', 'list', 'watch'] }];
  const subjects = [{ apiGroup: RBAC_GROUP, kind: 'Group', name: 'system:authenticated' }];
  return [
    manifest(clusterRoles, { name }, { rules }),
    manifest(
      clusterRoleBindings,
      { name },
      { roleRef: { apiGroup: RBAC_GROUP, kind: clusterRoles.kind, name }, subjects },
    ),
  ];
}
