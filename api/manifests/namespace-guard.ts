// Kubernetes starts no Job in a namespace that is being deleted, and deletes its Secrets. So teardown has to come first.
import type { Kind } from '../kind.js';
import { ALL_KINDS } from '../kinds.js';
import { ANNOTATION, LABEL } from '../labels.js';
import type { Manifest } from './manifest.js';
import { policy } from './policies.js';

/** The kinds whose objects can owe a teardown. */
export const GUARDED_KINDS: Kind[] = ALL_KINDS.filter(({ owesTeardown }) => owesTeardown !== undefined);

/** The API server checks it against each object of the kind in the namespace, so it works while Windlass is down. */
export function guardFor({ apiVersion, kind, plural, owesTeardown = 'false' }: Kind): Manifest[] {
  const abandoned = `params.metadata.?annotations[?'${ANNOTATION.abandon}'].orValue('') == 'true'`;
  const message =
    `'${kind} ' + params.metadata.name + ' still owes a teardown, which cannot run once its namespace is being ` +
    `deleted. Run: windlass delete namespace ' + oldObject.metadata.name`;
  return policy(
    `${plural}-namespace-guard`,
    {
      // Without the CRD the policy cannot be evaluated, and must not then hold every namespace of the cluster.
      failurePolicy: 'Ignore',
      paramKind: { apiVersion, kind },
      matchConstraints: {
        resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['namespaces'], operations: ['DELETE'] }],
      },
      matchConditions: [
        { name: 'not-yet-terminating', expression: '!has(oldObject.metadata.deletionTimestamp)' },
        { name: 'guarded', expression: `oldObject.metadata.?labels[?'${LABEL.guard}'].orValue('') != 'off'` },
      ],
      validations: [
        { expression: `${abandoned} || !(${owesTeardown})`, reason: 'Forbidden', messageExpression: message },
      ],
    },
    { paramRef: { selector: {}, parameterNotFoundAction: 'Allow' } },
  );
}
