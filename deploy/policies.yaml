# Generated from api/ by `npm run generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: appdeployments-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - controller.azure.github.com
        apiVersions:
          - "*"
        resources:
          - appdeployments
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec != oldObject.?spec
  validations:
    - expression: authorizer.group('batch').resource('jobs').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create jobs in namespace ' + request.namespace + ', which
        writing the spec of this AppDeployment requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: appdeployments-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: appdeployments-author.windlass.dev
  validationActions:
    - Deny
