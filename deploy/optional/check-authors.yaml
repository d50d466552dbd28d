# Generated from api/ by `npm run generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: workloads-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - carto.run
        apiVersions:
          - "*"
        resources:
          - workloads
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
        writing the spec of this Workload requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: workloads-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: workloads-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: deliverables-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - carto.run
        apiVersions:
          - "*"
        resources:
          - deliverables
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
        writing the spec of this Deliverable requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: deliverables-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: deliverables-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: runnables-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - carto.run
        apiVersions:
          - "*"
        resources:
          - runnables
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
        writing the spec of this Runnable requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: runnables-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: runnables-author.windlass.dev
  validationActions:
    - Deny
