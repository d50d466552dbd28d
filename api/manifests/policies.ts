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

/** Keeps Windlass from being a way to create what the author of a resource may not. */
function authorPolicy(kind: Definition): Manifest[] {
  if (!kind.authorMustCreate) return [];
  const { group, resource: plural } = kind.authorMustCreate;
  const allowed = `authorizer.group('${group}').resource('${plural}').namespace(request.namespace).check('create').allowed()`;
  const refusal = `' may not create ${plural} in namespace ' + request.namespace`;
  return policy(`${kind.plural}-author`, {
    failurePolicy: 'Fail',
    matchConstraints: {
      resourceRules: [
        { apiGroups: [kind.group], apiVersions: ['*'], resources: [kind.plural], operations: ['CREATE', 'UPDATE'] },
      ],
    },
    matchConditions: [{ name: 'spec-changes', expression: 'oldObject == null || object.?spec != oldObject.?spec' }],
    validations: [
      {
        expression: allowed,
        reason: 'Forbidden',
        messageExpression: `request.userInfo.username + ${refusal} + ', which writing the spec of this ${kind.kind} requires'`,
      },
    ],
  });
}
