# Generated from api/ by `npm run generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: appdeployments-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: controller.azure.github.com/v1alpha1
    kind: AppDeployment
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - DELETE
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
    - name: guarded
      expression: oldObject.metadata.?labels[?'windlass.dev/guard'].orValue('') != 'off'
  validations:
    - expression: >-
        params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' || !((has(params.spec.teardown) ||
        has(params.spec.manifests) || params.spec.?workflow.?teardown.hasValue()) &&

        params.spec.?deletionPolicy.orValue('') != 'Retain' &&

        (has(params.metadata.deletionTimestamp) || !params.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind == 'Operation' && owner.apiVersion == params.apiVersion)) &&

        (params.?status.?owesTeardown.orValue(false) || params.?status.?work.?job.hasValue() ||
        !params.?status.?workflow.hasValue() && ('windlass.dev/provisioned-by' in
        params.metadata.?annotations.orValue({}) || 'finalizer.appdeployment.devinfra.goms.io' in
        params.metadata.?finalizers.orValue([]))))
      reason: Forbidden
      messageExpression: "'AppDeployment ' + params.metadata.name + ' still owes a teardown, which cannot run once its
        namespace is being deleted. Run: windlass delete namespace ' + oldObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: appdeployments-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: appdeployments-namespace-guard.windlass.dev
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: operations-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: controller.azure.github.com/v1alpha1
    kind: Operation
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - DELETE
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
    - name: guarded
      expression: oldObject.metadata.?labels[?'windlass.dev/guard'].orValue('') != 'off'
  validations:
    - expression: params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' ||
        !(params.?status.?owesTeardown.orValue(false) || !params.?status.?workflow.hasValue() &&
        ('windlass.dev/provisioned-by' in params.metadata.?annotations.orValue({}) ||
        'finalizer.operation.controller.azure.com' in params.metadata.?finalizers.orValue([])))
      reason: Forbidden
      messageExpression: "'Operation ' + params.metadata.name + ' still owes a teardown, which cannot run once its namespace
        is being deleted. Run: windlass delete namespace ' + oldObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: operations-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: operations-namespace-guard.windlass.dev
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: blueprints-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: windlass.dev/v1alpha1
    kind: Blueprint
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - DELETE
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
    - name: guarded
      expression: oldObject.metadata.?labels[?'windlass.dev/guard'].orValue('') != 'off'
  validations:
    - expression: params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' ||
        !(size(params.?status.?orders.orValue({})) > 0)
      reason: Forbidden
      messageExpression: "'Blueprint ' + params.metadata.name + ' still owes a teardown, which cannot run once its namespace
        is being deleted. Run: windlass delete namespace ' + oldObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: blueprints-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: blueprints-namespace-guard.windlass.dev
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: requirements-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: controller.azure.github.com/v1alpha1
    kind: Requirement
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - DELETE
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
    - name: guarded
      expression: oldObject.metadata.?labels[?'windlass.dev/guard'].orValue('') != 'off'
  validations:
    - expression: params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' ||
        !(params.?status.?owesTeardown.orValue(false))
      reason: Forbidden
      messageExpression: "'Requirement ' + params.metadata.name + ' still owes a teardown, which cannot run once its namespace
        is being deleted. Run: windlass delete namespace ' + oldObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: requirements-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: requirements-namespace-guard.windlass.dev
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: caches-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: controller.azure.github.com/v1alpha1
    kind: Cache
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - DELETE
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
    - name: guarded
      expression: oldObject.metadata.?labels[?'windlass.dev/guard'].orValue('') != 'off'
  validations:
    - expression: params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' ||
        !(params.?status.?owesTeardown.orValue(false))
      reason: Forbidden
      messageExpression: "'Cache ' + params.metadata.name + ' still owes a teardown, which cannot run once its namespace is
        being deleted. Run: windlass delete namespace ' + oldObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: caches-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: caches-namespace-guard.windlass.dev
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: apps-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: system.codezero.io/v1
    kind: App
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        resources:
          - namespaces
        operations:
          - DELETE
  matchConditions:
    - name: not-yet-terminating
      expression: "!has(oldObject.metadata.deletionTimestamp)"
    - name: guarded
      expression: oldObject.metadata.?labels[?'windlass.dev/guard'].orValue('') != 'off'
  validations:
    - expression: params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' ||
        !(params.?status.?revision.hasValue())
      reason: Forbidden
      messageExpression: "'App ' + params.metadata.name + ' still owes a teardown, which cannot run once its namespace is
        being deleted. Run: windlass delete namespace ' + oldObject.metadata.name"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: apps-namespace-guard.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: apps-namespace-guard.windlass.dev
  validationActions:
    - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
