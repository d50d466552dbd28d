// The admission policies behind approval, deletion protection and renames, and the role of an approver.
import { ANNOTATION } from '../labels.js';
import { clusterRoles } from '../objects.js';
import { APPROVALS } from '../safe-changes.js';
import { type Manifest, manifest } from './manifest.js';
import { policy } from './policies.js';

const GROUP = 'controller.azure.github.com';

const MAY_APPROVE = "authorizer.requestResource.check('approve').allowed()";

const annotation = (object: string, key: string): string => `${object}.metadata.?annotations[?'${key}'].orValue('')`;
const isSetAnew = (key: string): string => `!(${annotation('object', key)} in ['', ${annotation('oldObject', key)}])`;

const RANKS = `{${APPROVALS.map((name, rank) => `'${name}': ${rank}`).join(', ')}}`;
const isWeaker = (now: string, before: string): string =>
  `${RANKS}[${now}.?approval.orValue('Never')] < ${RANKS}[${before}.?approval.orValue('Never')]`;

function matching(plural: string, ...operations: string[]): object {
  const resourceRules = [{ apiGroups: [GROUP], apiVersions: ['*'], resources: [plural], operations }];
  return { failurePolicy: 'Fail', matchConstraints: { resourceRules } };
}

function needsApprover(condition: string, what: string): object {
  return {
    expression: `!(${condition}) || ${MAY_APPROVE}`,
    reason: 'Forbidden',
    messageExpression: `request.userInfo.username + ' may not approve ' + request.resource.resource + ' in namespace ' + request.namespace + ', which ${what} requires'`,
  };
}

/** The ID of a plan is made up after the object is created, so nothing can be approved by a creation. */
export function appDeploymentPolicies(): Manifest[] {
  const approves = `${isSetAnew(ANNOTATION.approve)} || ${isSetAnew(ANNOTATION.approvedBy)}`;
  return [
    ...policy('appdeployments-approval', {
      ...matching('appdeployments', 'UPDATE'),
      validations: [
        needsApprover(`${approves} || ${isSetAnew(ANNOTATION.undo)}`, 'an approval'),
        needsApprover(isWeaker('object.spec', 'oldObject.spec'), 'weakening spec.approval'),
        {
          expression: `!(${approves}) || ${annotation('object', ANNOTATION.approvedBy)} == request.userInfo.username`,
          messageExpression: `'an approval needs the annotation ${ANNOTATION.approvedBy}=' + request.userInfo.username`,
        },
      ],
    }),
    ...policy('appdeployments-protection', {
      ...matching('appdeployments', 'DELETE'),
      validations: [
        {
          expression: `oldObject.spec.?deletionPolicy.orValue('') != 'Protect' || has(oldObject.metadata.deletionTimestamp) ||
!(oldObject.?status.?lastGoodRevision.hasValue() || oldObject.?status.?inherited.orValue(false))`,
          reason: 'Forbidden',
          message: 'it has deletionPolicy: Protect. To remove it, first change that to Teardown or Retain',
        },
      ],
    }),
  ];
}

export function operationPolicies(): Manifest[] {
  const isRenamed = 'before.name in now.?previousNames.orValue([])';
  const looksRenamed = `!(now.name in variables.listed) && !(before.name in variables.wanted) &&
((has(now.teardown) && now.?teardown == before.?teardown) || (has(now.workflow) && now.?workflow == before.?workflow))`;
  const wasCalledSo = `now.name in before.?marks[?'${ANNOTATION.formerNames}'].orValue('').split(',')`;
  const isWeakened = (earlier: string, isSame: string): string => `${earlier}.exists(before, has(before.approval) &&
object.spec.applications.exists(now, ${isWeaker('now', 'before')} && ${isSame}))`;
  // Status still lists an application that an earlier edit has dropped or renamed, and that this edit brings back.
  const isBack = `(now.name == before.name || ${isRenamed} || ${wasCalledSo}) && !(now.name in variables.listed)`;
  const weakens = `${isWeakened('oldObject.spec.applications', `(now.name == before.name || ${isRenamed} || ${looksRenamed})`)} ||
${isWeakened('oldObject.?status.?applications.orValue([])', isBack)}`;
  return [
    ...policy('operations-approval', {
      ...matching('operations', 'UPDATE'),
      matchConditions: [{ name: 'applications-change', expression: 'object.spec != oldObject.spec' }],
      variables: [
        { name: 'listed', expression: 'oldObject.spec.applications.map(one, one.name)' },
        { name: 'wanted', expression: 'object.spec.applications.map(one, one.name)' },
      ],
      validations: [needsApprover(weakens, "weakening an application\\'s approval")],
    }),
    // In a policy, because the API server estimates the same rule in the CRD to cost too much.
    ...policy('operations-renames', {
      ...matching('operations', 'CREATE', 'UPDATE'),
      variables: [
        { name: 'listed', expression: 'object.spec.applications.map(one, one.name)' },
        {
          name: 'clashing',
          expression:
            'object.spec.applications.filter(one, one.?previousNames.orValue([]).exists(name, name in variables.listed))',
        },
      ],
      validations: [
        {
          expression: 'size(variables.clashing) == 0 || (oldObject != null && object.spec == oldObject.spec)',
          messageExpression: `'spec.applications: previousNames of ' + variables.clashing[0].name + ' has "' +
variables.clashing[0].previousNames.filter(name, name in variables.listed)[0] + '", which is still in use'`,
        },
      ],
    }),
    ...policy('operations-protection', {
      ...matching('operations', 'DELETE'),
      // The spec comes first, since status follows an edit of the policy only a moment later.
      variables: [
        { name: 'listed', expression: 'oldObject.spec.applications.map(one, one.name)' },
        {
          name: 'asked',
          expression:
            "oldObject.spec.applications.filter(one, one.?deletionPolicy.orValue('') == 'Protect').map(one, one.name)",
        },
        {
          name: 'protected',
          expression: `oldObject.?status.?applications.orValue([]).filter(one, one.name in variables.listed ?
one.name in variables.asked && (has(one.protected) || one.phase == 'Ready') : has(one.protected)).map(one, one.name)`,
        },
      ],
      validations: [
        {
          expression: 'size(variables.protected) == 0 || has(oldObject.metadata.deletionTimestamp)',
          reason: 'Forbidden',
          messageExpression:
            "'its application ' + variables.protected[0] + ' has deletionPolicy: Protect. To remove it, first change that to Teardown or Retain'",
        },
      ],
    }),
  ];
}

/** For an administrator to bind. It is part of no built-in role. An approval is a patch, so it allows that too. */
export function approverRole(): Manifest {
  const resources = ['appdeployments', 'operations'];
  const rules = [
    { apiGroups: [GROUP], resources, verbs: ['get', 'list', 'watch', 'approve'] },
    { apiGroups: [GROUP], resources: ['appdeployments'], verbs: ['patch'] },
  ];
  return manifest(clusterRoles, { name: 'windlass-approver' }, { rules });
}
