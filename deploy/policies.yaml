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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: appdeployments-approval.windlass.dev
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
          - UPDATE
  validations:
    - expression: "!(!(object.metadata.?annotations[?'windlass.dev/approve'].orValue('') in ['',
        oldObject.metadata.?annotations[?'windlass.dev/approve'].orValue('')]) ||
        !(object.metadata.?annotations[?'windlass.dev/approved-by'].orValue('') in ['',
        oldObject.metadata.?annotations[?'windlass.dev/approved-by'].orValue('')]) ||
        !(object.metadata.?annotations[?'windlass.dev/undo'].orValue('') in ['',
        oldObject.metadata.?annotations[?'windlass.dev/undo'].orValue('')])) ||
        authorizer.requestResource.check('approve').allowed()"
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not approve ' + request.resource.resource + ' in namespace ' +
        request.namespace + ', which an approval requires'
    - expression: "!({'Never': 0, 'Updates': 1, 'Always': 2}[object.spec.?approval.orValue('Never')] < {'Never': 0, 'Updates':
        1, 'Always': 2}[oldObject.spec.?approval.orValue('Never')]) ||
        authorizer.requestResource.check('approve').allowed()"
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not approve ' + request.resource.resource + ' in namespace ' +
        request.namespace + ', which weakening spec.approval requires'
    - expression: "!(!(object.metadata.?annotations[?'windlass.dev/approve'].orValue('') in ['',
        oldObject.metadata.?annotations[?'windlass.dev/approve'].orValue('')]) ||
        !(object.metadata.?annotations[?'windlass.dev/approved-by'].orValue('') in ['',
        oldObject.metadata.?annotations[?'windlass.dev/approved-by'].orValue('')])) ||
        object.metadata.?annotations[?'windlass.dev/approved-by'].orValue('') == request.userInfo.username"
      messageExpression: "'an approval needs the annotation windlass.dev/approved-by=' + request.userInfo.username"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: appdeployments-approval.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: appdeployments-approval.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: appdeployments-protection.windlass.dev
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
          - DELETE
  validations:
    - expression: |-
        oldObject.spec.?deletionPolicy.orValue('') != 'Protect' || has(oldObject.metadata.deletionTimestamp) ||
        !(oldObject.?status.?lastGoodRevision.hasValue() || oldObject.?status.?inherited.orValue(false))
      reason: Forbidden
      message: "it has deletionPolicy: Protect. To remove it, first change that to Teardown or Retain"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: appdeployments-protection.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: appdeployments-protection.windlass.dev
  validationActions:
    - Deny
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-approver
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - controller.azure.github.com
    resources:
      - appdeployments
      - operations
    verbs:
      - get
      - list
      - watch
      - approve
  - apiGroups:
      - controller.azure.github.com
    resources:
      - appdeployments
    verbs:
      - patch
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: operations-author.windlass.dev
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
          - operations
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
        writing the spec of this Operation requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: operations-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: operations-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: operations-approval.windlass.dev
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
          - operations
        operations:
          - UPDATE
  matchConditions:
    - name: applications-change
      expression: object.spec != oldObject.spec
  variables:
    - name: listed
      expression: oldObject.spec.applications.map(one, one.name)
    - name: wanted
      expression: object.spec.applications.map(one, one.name)
  validations:
    - expression: >-
        !(oldObject.spec.applications.exists(before, has(before.approval) &&

        object.spec.applications.exists(now, {'Never': 0, 'Updates': 1, 'Always': 2}[now.?approval.orValue('Never')] <
        {'Never': 0, 'Updates': 1, 'Always': 2}[before.?approval.orValue('Never')] && (now.name == before.name ||
        before.name in now.?previousNames.orValue([]) || !(now.name in variables.listed) && !(before.name in
        variables.wanted) &&

        ((has(now.teardown) && now.?teardown == before.?teardown) || (has(now.workflow) && now.?workflow ==
        before.?workflow))))) ||

        oldObject.?status.?applications.orValue([]).exists(before, has(before.approval) &&

        object.spec.applications.exists(now, {'Never': 0, 'Updates': 1, 'Always': 2}[now.?approval.orValue('Never')] <
        {'Never': 0, 'Updates': 1, 'Always': 2}[before.?approval.orValue('Never')] && (now.name == before.name ||
        before.name in now.?previousNames.orValue([]) || now.name in
        before.?marks[?'windlass.dev/former-names'].orValue('').split(',')) && !(now.name in variables.listed)))) ||
        authorizer.requestResource.check('approve').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not approve ' + request.resource.resource + ' in namespace ' +
        request.namespace + ', which weakening an application\'s approval requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: operations-approval.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: operations-approval.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: operations-renames.windlass.dev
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
          - operations
        operations:
          - CREATE
          - UPDATE
  variables:
    - name: listed
      expression: object.spec.applications.map(one, one.name)
    - name: clashing
      expression: object.spec.applications.filter(one, one.?previousNames.orValue([]).exists(name, name in variables.listed))
  validations:
    - expression: size(variables.clashing) == 0 || (oldObject != null && object.spec == oldObject.spec)
      messageExpression: |-
        'spec.applications: previousNames of ' + variables.clashing[0].name + ' has "' +
        variables.clashing[0].previousNames.filter(name, name in variables.listed)[0] + '", which is still in use'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: operations-renames.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: operations-renames.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: operations-protection.windlass.dev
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
          - operations
        operations:
          - DELETE
  variables:
    - name: listed
      expression: oldObject.spec.applications.map(one, one.name)
    - name: asked
      expression: oldObject.spec.applications.filter(one, one.?deletionPolicy.orValue('') == 'Protect').map(one, one.name)
    - name: protected
      expression: >-
        oldObject.?status.?applications.orValue([]).filter(one, one.name in variables.listed ?

        one.name in variables.asked && (has(one.protected) || one.phase == 'Ready') : has(one.protected)).map(one,
        one.name)
  validations:
    - expression: size(variables.protected) == 0 || has(oldObject.metadata.deletionTimestamp)
      reason: Forbidden
      messageExpression: "'its application ' + variables.protected[0] + ' has deletionPolicy: Protect. To remove it, first
        change that to Teardown or Retain'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: operations-protection.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: operations-protection.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: blueprints-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - windlass.dev
        apiVersions:
          - "*"
        resources:
          - blueprints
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
        writing the spec of this Blueprint requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: blueprints-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: blueprints-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: requirements-author.windlass.dev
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
          - requirements
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec != oldObject.?spec
  validations:
    - expression: "!(has(object.spec.template)) ||
        authorizer.group('batch').resource('jobs').namespace(request.namespace).check('create').allowed()"
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create jobs in namespace ' + request.namespace + ', which
        writing the spec of a Requirement with a template requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: requirements-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: requirements-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-developer
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - controller.azure.github.com
    resources:
      - requirements
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: caches-author.windlass.dev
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
          - caches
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
        writing the spec of this Cache requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: caches-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: caches-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: systems-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - windlass.dev
        apiVersions:
          - "*"
        resources:
          - systems
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec != oldObject.?spec
  validations:
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create deployments in namespace ' + request.namespace + ',
        which writing the spec of this System requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: systems-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: systems-author.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: apps-author-1.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - system.codezero.io
        apiVersions:
          - "*"
        resources:
          - apps
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec != oldObject.?spec
  validations:
    - expression: authorizer.group('').resource('configmaps').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get configmaps in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('configmaps').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list configmaps in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('configmaps').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create configmaps in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('configmaps').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch configmaps in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('configmaps').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete configmaps in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get secrets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('secrets').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list secrets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('secrets').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create secrets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('secrets').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch secrets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('secrets').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete secrets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('services').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get services in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('services').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list services in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('services').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create services in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('services').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch services in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('services').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete services in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get persistentvolumeclaims in namespace ' + request.namespace +
        ', which writing the spec of an App requires'
    - expression: authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list persistentvolumeclaims in namespace ' + request.namespace
        + ', which writing the spec of an App requires'
    - expression: authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create persistentvolumeclaims in namespace ' +
        request.namespace + ', which writing the spec of an App requires'
    - expression: authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch persistentvolumeclaims in namespace ' + request.namespace
        + ', which writing the spec of an App requires'
    - expression: authorizer.group('').resource('persistentvolumeclaims').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete persistentvolumeclaims in namespace ' +
        request.namespace + ', which writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get deployments in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list deployments in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create deployments in namespace ' + request.namespace + ',
        which writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch deployments in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete deployments in namespace ' + request.namespace + ',
        which writing the spec of an App requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: apps-author-1.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: apps-author-1.windlass.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: apps-author-2.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - system.codezero.io
        apiVersions:
          - "*"
        resources:
          - apps
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec != oldObject.?spec
  validations:
    - expression: authorizer.group('apps').resource('statefulsets').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get statefulsets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('statefulsets').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list statefulsets in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('statefulsets').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create statefulsets in namespace ' + request.namespace + ',
        which writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('statefulsets').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch statefulsets in namespace ' + request.namespace + ',
        which writing the spec of an App requires'
    - expression: authorizer.group('apps').resource('statefulsets').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete statefulsets in namespace ' + request.namespace + ',
        which writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('jobs').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get jobs in namespace ' + request.namespace + ', which writing
        the spec of an App requires'
    - expression: authorizer.group('batch').resource('jobs').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list jobs in namespace ' + request.namespace + ', which writing
        the spec of an App requires'
    - expression: authorizer.group('batch').resource('jobs').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create jobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('jobs').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch jobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('jobs').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete jobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('cronjobs').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get cronjobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('cronjobs').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list cronjobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('cronjobs').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create cronjobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('cronjobs').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch cronjobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('batch').resource('cronjobs').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete cronjobs in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('networking.k8s.io').resource('ingresses').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get ingresses in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('networking.k8s.io').resource('ingresses').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list ingresses in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('networking.k8s.io').resource('ingresses').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create ingresses in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('networking.k8s.io').resource('ingresses').namespace(request.namespace).check('patch').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not patch ingresses in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('networking.k8s.io').resource('ingresses').namespace(request.namespace).check('delete').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not delete ingresses in namespace ' + request.namespace + ', which
        writing the spec of an App requires'
    - expression: authorizer.group('').resource('pods').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not get pods in namespace ' + request.namespace + ', which writing
        the spec of an App requires'
    - expression: authorizer.group('').resource('pods').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not list pods in namespace ' + request.namespace + ', which writing
        the spec of an App requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: apps-author-2.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: apps-author-2.windlass.dev
  validationActions:
    - Deny
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-offer-reader
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - windlass.dev
    resources:
      - blueprintoffers
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-offer-reader
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: windlass-offer-reader
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: systemdeployments-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups:
          - windlass.dev
        apiVersions:
          - "*"
        resources:
          - systemdeployments
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: oldObject == null || object.?spec != oldObject.?spec
  validations:
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('create').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not create deployments in namespace ' + request.namespace + ',
        which writing the spec of this SystemDeployment requires'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: systemdeployments-author.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
spec:
  policyName: systemdeployments-author.windlass.dev
  validationActions:
    - Deny
