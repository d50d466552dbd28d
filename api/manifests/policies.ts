import type { Definition } from '../kind.js';
import { resource } from '../objects.js';
import { type Manifest, manifest } from './manifest.js';

const ADMISSION = 'admissionregistration.k8s.io/v1';
const policies = resource(ADMISSION, 'ValidatingAdmissionPolicy', 'validatingadmissionpolicies');
const bindings = resource(ADMISSION, 'ValidatingAdmissionPolicyBinding');

/** A ValidatingAdmissionPolicy named `<title>.windlass.dev`, and the binding that makes it refuse. */
export function policy(title: string, spec: object, binding: object = {}): Manifest[] {
  const name = `${title}.windlass.dev`;
  return [
    manifest(policies, { name }, { spec }),
    manifest(bindings, { name }, { spec: { policyName: name, validationActions: ['Deny'], ...binding } }),
  ];
}

export function policiesFor(kind: Definition): Manifest[] {
  return [...authorPolicy(kind), ...(kind.policies ?? [])];
}

/**
 * Whoever may create Jobs can act as any service account of the namespace already. This is a setting, because
 * Cartographer's users often have no such right.
 */
export function optionalAuthorPolicy(kind: Definition): Manifest[] {
  return kind.stampsObjects ? authorPolicy(kind, { group: 'batch', resource: 'jobs' }) : [];
}

function authorPolicy(kind: Definition, created = kind.authorMustCreate): Manifest[] {
  if (!created) return [];
  return requireOfAuthor(`${kind.plural}-author`, kind, [{ ...created, verb: 'create' }], `this ${kind.kind}`);
}

/**
 * Keeps Windlass from being a way to do what the author of a resource may not: whoever writes the spec must have these
 * rights in its namespace. A right is needed only `when` that holds. `subject` names the object in the refusal.
 */
export function requireOfAuthor(
  title: string,
  kind: { group: string; plural: string },
  rights: { group?: string; resource: string; verb: string; when?: string }[],
  subject: string,
): Manifest[] {
  return policy(title, {
    failurePolicy: 'Fail',
    matchConstraints: {
      resourceRules: [
        { apiGroups: [kind.group], apiVersions: ['*'], resources: [kind.plural], operations: ['CREATE', 'UPDATE'] },
      ],
    },
    matchConditions: [{ name: 'spec-changes', expression: 'oldObject == null || object.?spec != oldObject.?spec' }],
    validations: rights.map(({ group, resource: plural, verb, when }) => ({
      expression: `${when ? `!(${when}) || ` : ''}authorizer.group('${group}').resource('${plural}').namespace(request.namespace).check('${verb}').allowed()`,
      reason: 'Forbidden',
      messageExpression: `request.userInfo.username + ' may not ${verb} ${plural} in namespace ' + request.namespace + ', which writing the spec of ${subject} requires'`,
    })),
  });
}
