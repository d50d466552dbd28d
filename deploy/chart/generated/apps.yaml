# Generated from api/ by `npm run generate`.
kept:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: apps.system.codezero.io
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: system.codezero.io
      scope: Namespaced
      names:
        kind: App
        listKind: AppList
        plural: apps
        singular: app
        categories:
          - windlass
      versions:
        - name: v1
          served: true
          storage: true
          subresources:
            status: {}
          additionalPrinterColumns:
            - name: Phase
              type: string
              jsonPath: .status.phase
            - name: Ready
              type: string
              jsonPath: .status.conditions[?(@.type=="Ready")].status
            - name: Package
              type: string
              jsonPath: .status.packages[-1:].name
              priority: 1
            - name: Age
              type: date
              jsonPath: .metadata.creationTimestamp
            - name: Message
              type: string
              jsonPath: .status.conditions[?(@.type=="Ready")].message
            - name: Owner
              type: string
              jsonPath: .metadata.ownerReferences[0].name
              priority: 1
            - name: Workflow
              type: string
              jsonPath: .status.workflow.id
              priority: 1
          selectableFields:
            - jsonPath: .status.linking
          schema:
            openAPIV3Schema:
              type: object
              description: An application that is installed, updated, linked and removed by npm packages.
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    provisioner:
                      description: The package and its settings, or the word `ignore`.
                      x-kubernetes-preserve-unknown-fields: true
                    routes:
                      description: How the App is reached from outside the cluster.
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                            enum:
                              - http
                              - tcp
                          targetService:
                            type: string
                            minLength: 1
                          targetPort:
                            type: integer
                            minimum: 0
                            maximum: 65535
                          disabled:
                            type: boolean
                          private:
                            type: boolean
                          http:
                            type: object
                            properties:
                              prefix:
                                type: string
                              rewrite:
                                type: string
                            x-kubernetes-preserve-unknown-fields: true
                          tcp:
                            type: object
                            properties:
                              name:
                                type: string
                              port:
                                type: integer
                                minimum: 0
                                maximum: 65535
                              strictPort:
                                type: boolean
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                          - type
                          - targetService
                        x-kubernetes-preserve-unknown-fields: true
                    services:
                      description: The interfaces it offers.
                      x-kubernetes-preserve-unknown-fields: true
                    navstation:
                      description: Whether the App has a settings page.
                      x-kubernetes-preserve-unknown-fields: true
                    marina:
                      description: How the App is launched.
                      type: object
                      properties: {}
                      x-kubernetes-preserve-unknown-fields: true
                    answersSecret:
                      description: A Secret in the App's namespace, whose keys reach the provisioners as secret answers.
                      type: string
                      minLength: 1
                      maxLength: 253
                    allowCallsFrom:
                      description: Other namespaces whose Apps may find, call and link to this one. `*` is every namespace.
                      maxItems: 1000
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 63
                    retry:
                      default: {}
                      type: object
                      properties:
                        attempts:
                          default: 3
                          description: How many attempts to make before giving up.
                          type: integer
                          minimum: 1
                          maximum: 1000
                        initialBackoff:
                          default: 10s
                          description: The wait after the first failure. It doubles.
                          type: string
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1ms') && duration(self)
                                <= duration('24h')
                              message: must be a duration from 1ms to 24h, such as 90s or 1h30m
                        maxBackoff:
                          default: 5m
                          description: The longest wait between two attempts.
                          type: string
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1ms') && duration(self)
                                <= duration('24h')
                              message: must be a duration from 1ms to 24h, such as 90s or 1h30m
                    timeout:
                      default: 10m
                      description: How long one run of a provisioner may take.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                            duration('24h')
                          message: must be a duration from 1s to 24h, such as 90s or 1h30m
                    onFailure:
                      default: Compensate
                      description: Whether to undo what ran once the attempts have run out.
                      type: string
                      enum:
                        - Compensate
                        - Keep
                  x-kubernetes-preserve-unknown-fields: true
                status:
                  type: object
                  properties:
                    phase:
                      type: string
                      description: Installing, Running, Error, Configuring, Degraded, Terminating or Terminated.
                    observedGeneration:
                      type: integer
                    conditions:
                      type: array
                      items:
                        type: object
                        properties:
                          type:
                            type: string
                          status:
                            type: string
                          reason:
                            type: string
                          message:
                            type: string
                          lastTransitionTime:
                            type: string
                          observedGeneration:
                            type: integer
                        required:
                          - type
                          - status
                          - reason
                          - message
                          - lastTransitionTime
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - type
                    workflow:
                      type: object
                      properties:
                        id:
                          type: string
                        runId:
                          type: string
                        type:
                          type: string
                        url:
                          type: string
                      required:
                        - id
                        - runId
                        - type
                      description: The Temporal run that last wrote this status.
                    work:
                      type: object
                      properties:
                        step:
                          type: string
                        id:
                          type: string
                          description: The WINDLASS_STEP_ID of its Jobs.
                        input:
                          description: The digest of what it carries out.
                          type: string
                        since:
                          description: When a step that runs no Job began.
                          type: string
                        failures:
                          type: integer
                        lastFailure:
                          type: string
                        failedGeneration:
                          description: The generation at which the last failed attempt started.
                          type: integer
                        logs:
                          description: The logs of this failure. `windlass logs` prints them.
                          type: array
                          items:
                            type: object
                            properties:
                              revision:
                                type: string
                                description: The ControllerRevision that holds it.
                              step:
                                type: string
                              part:
                                type: string
                                description: The name under which `windlass status` lists what has failed.
                              application:
                                description: Which of an Operation's applications it is from.
                                type: string
                              job:
                                type: string
                            required:
                              - revision
                              - step
                              - part
                        job:
                          description: The current attempt. It is recorded before its Job, or anything else, is created.
                          type: object
                          properties:
                            name:
                              type: string
                            role:
                              type: string
                            generation:
                              type: integer
                              description: The generation at which it started.
                            type:
                              description: What carries it out, if not a Job.
                              type: string
                              enum:
                                - manifests
                                - workflow
                            since:
                              description: When an attempt of such a type began.
                              type: string
                            revision:
                              description: The ControllerRevision that such a teardown is from, if not the spec.
                              type: string
                            blocked:
                              description: Why its pod could not start, when last seen.
                              type: string
                            stopped:
                              description: Why Windlass is stopping it.
                              type: object
                              properties:
                                reason:
                                  type: string
                                  enum:
                                    - Superseded
                                    - Replaced
                                    - Cancelled
                                    - Sidecar
                                    - TimedOut
                                message:
                                  type: string
                                pods:
                                  description: Those that only a sidecar kept alive.
                                  type: array
                                  items:
                                    type: string
                              required:
                                - reason
                                - message
                            evicted:
                              description: What is known of the pods that were deleted, and let go, while the Job went on.
                              type: object
                              properties:
                                cause:
                                  description: What happened to the last one that did not finish.
                                  type: string
                                exitedWell:
                                  type: boolean
                                  description: One exited 0 when it was told to stop, which the Job may count as a success.
                              required:
                                - exitedWell
                          required:
                            - name
                            - role
                            - generation
                        backoff:
                          type: object
                          properties:
                            until:
                              type: string
                            generation:
                              type: integer
                          required:
                            - until
                            - generation
                        waitsFor:
                          description: Why the last attempt could not be made. That counts as no failure.
                          type: string
                        waitsOn:
                          description: The App that it waits for.
                          type: object
                          properties:
                            namespace:
                              type: string
                            name:
                              type: string
                          required:
                            - namespace
                            - name
                        waits:
                          type: integer
                      required:
                        - step
                        - id
                        - failures
                      description: The step under way.
                    lastAttempt:
                      type: object
                      properties:
                        id:
                          type: string
                          description: The name of its Job, or else the step's ID.
                        step:
                          type: string
                        result:
                          type: string
                          enum:
                            - succeeded
                            - failed
                            - stopped
                        message:
                          type: string
                      required:
                        - id
                        - step
                        - result
                        - message
                      description: How the last attempt at a step ended.
                    failure:
                      type: object
                      properties:
                        step:
                          type: string
                        reason:
                          type: string
                        message:
                          type: string
                        parts:
                          description: Which of an Operation's applications or an App's provisioners failed.
                          type: array
                          items:
                            type: string
                        logs:
                          description: The logs of this failure. `windlass logs` prints them.
                          type: array
                          items:
                            type: object
                            properties:
                              revision:
                                type: string
                                description: The ControllerRevision that holds it.
                              step:
                                type: string
                              part:
                                type: string
                                description: The name under which `windlass status` lists what has failed.
                              application:
                                description: Which of an Operation's applications it is from.
                                type: string
                              job:
                                type: string
                            required:
                              - revision
                              - step
                              - part
                        undo:
                          description: What was done about it.
                          type: string
                        input:
                          description: If set, another input ends the failure.
                          type: string
                        generation:
                          description: If set, any edit ends the failure.
                          type: integer
                      required:
                        - step
                        - reason
                        - message
                      description: Why no further attempt is made.
                    blockedBy:
                      type: array
                      items:
                        type: object
                        properties:
                          until:
                            type: string
                            enum:
                              - Created
                              - Changed
                              - Ended
                              - Ready
                              - HasRoom
                              - Served
                            description: What has to become of it. For Served, the name is an API group that needs a CRD.
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          plural:
                            description: Where it is not the kind in lower case with an s.
                            type: string
                          namespace:
                            type: string
                          name:
                            type: string
                          labelSelector:
                            type: string
                          resources:
                            description: Those of a quota that are used up.
                            type: array
                            items:
                              type: string
                        required:
                          - until
                          - apiVersion
                          - kind
                      description: The objects that it waits for. They are watched meanwhile.
                    handledRetry:
                      type: string
                      description: The last value of the retry annotation that was acted on.
                    jobCounts:
                      type: object
                      additionalProperties:
                        type: integer
                      description: How many Jobs of each role have been started.
                    finishedSteps:
                      type: integer
                    revision:
                      type: string
                      description: The ControllerRevision of the last spec that began to be applied.
                    lastGoodRevision:
                      type: string
                      description: The ControllerRevision of the last spec that succeeded.
                    history:
                      type: array
                      items:
                        type: object
                        properties:
                          number:
                            type: integer
                          generation:
                            type: integer
                          time:
                            description: When it began.
                            type: string
                          revision:
                            description: The ControllerRevision that holds its spec.
                            type: string
                          cause:
                            description: Why it ran, if not because of an edit.
                            type: string
                          approvedBy:
                            type: array
                            items:
                              type: string
                          outcome:
                            type: string
                            enum:
                              - Succeeded
                              - Failed
                              - Superseded
                          message:
                            type: string
                        required:
                          - number
                      description: The last revisions, oldest first. `windlass history` prints them.
                    notifications:
                      type: array
                      items:
                        type: object
                        properties:
                          id:
                            type: string
                          unsent:
                            type: object
                            properties:
                              reason:
                                type: string
                              message:
                                type: string
                              time:
                                type: string
                              to:
                                type: array
                                items:
                                  type: string
                            required:
                              - reason
                              - message
                              - time
                              - to
                        required:
                          - id
                      description: The last that were due, so that none is sent again.
                    runner:
                      type: string
                      description: The activity that may act for this App. Any other stops.
                    inventory:
                      type: array
                      items:
                        type: object
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          plural:
                            description: Where it is not the kind in lower case with an s.
                            type: string
                          namespace:
                            type: string
                          name:
                            type: string
                          uid:
                            type: string
                          digest:
                            description: Of what was last applied.
                            type: string
                          fingerprint:
                            description: Of the object as that left it.
                            type: string
                          inherited:
                            description: Left by another operator. It is not repaired, and goes with its owner.
                            type: boolean
                          service:
                            description: The provisioner that applied it.
                            type: string
                          step:
                            description: The ID of the step that last applied it.
                            type: string
                          found:
                            description: It was there before this App, so a failure never removes it.
                            type: boolean
                          linkTo:
                            description: It holds the data of the link to this App.
                            type: object
                            properties:
                              namespace:
                                type: string
                              name:
                                type: string
                              revision:
                                type: string
                            required:
                              - namespace
                              - name
                              - revision
                        required:
                          - apiVersion
                          - kind
                          - name
                      description: What the provisioners have applied. Each is recorded before it is created.
                    packages:
                      type: array
                      items:
                        type: object
                        properties:
                          service:
                            type: string
                            description: "The name under which it runs: that of a service, or of the App."
                          requested:
                            type: string
                            description: What the spec asked for.
                          name:
                            type: string
                          version:
                            type: string
                          source:
                            type: string
                            enum:
                              - bundled
                              - registry
                              - folder
                          integrity:
                            type: string
                          revision:
                            type: string
                            description: The ControllerRevision of the spec with which it last ran.
                          created:
                            description: Its create action has finished.
                            type: boolean
                          finished:
                            description: The ID of the step that it has finished, if that was its last run.
                            type: string
                        required:
                          - service
                          - requested
                          - name
                          - version
                          - source
                          - revision
                      description: The packages that have run, in order. Removal runs exactly these.
                    appliedInput:
                      type: string
                      description: The digest of the spec that is in effect.
                    inherited:
                      type: boolean
                      description: It was restored or taken over, so a failure never removes it.
                    answerSecrets:
                      type: array
                      items:
                        type: string
                      description: The Secrets of answers that have been used, and not yet cleared away.
                    warnings:
                      type: array
                      items:
                        type: string
                      description: What the provisioners last warned of.
                    links:
                      type: array
                      items:
                        type: object
                        properties:
                          namespace:
                            type: string
                          name:
                            type: string
                          revision:
                            type: string
                        required:
                          - namespace
                          - name
                          - revision
                      description: The Apps that this one links to.
                    linking:
                      type: boolean
                      description: It has links. Targets select their consumers by this.
                    linkedBy:
                      type: array
                      items:
                        type: object
                        properties:
                          namespace:
                            type: string
                          name:
                            type: string
                          revision:
                            type: string
                        required:
                          - namespace
                          - name
                          - revision
                      description: The Apps whose links this one has applied.
                  default:
                    observedGeneration: -1
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: apps-author-1.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: apps-author-1.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: apps-author-2.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: apps-author-2.windlass.dev
      validationActions:
        - Deny
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: windlass-app
      labels:
        app.kubernetes.io/managed-by: windlass
    rules:
      - apiGroups:
          - ""
        resources:
          - configmaps
          - secrets
          - services
          - persistentvolumeclaims
        verbs:
          - get
          - list
          - create
          - patch
          - delete
      - apiGroups:
          - apps
        resources:
          - deployments
          - statefulsets
        verbs:
          - get
          - list
          - create
          - patch
          - delete
      - apiGroups:
          - batch
        resources:
          - jobs
          - cronjobs
        verbs:
          - get
          - list
          - create
          - patch
          - delete
      - apiGroups:
          - networking.k8s.io
        resources:
          - ingresses
        verbs:
          - get
          - list
          - create
          - patch
          - delete
      - apiGroups:
          - ""
        resources:
          - pods
        verbs:
          - get
          - list
guard:
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
rights:
  watcher:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - apps.system.codezero.io
        resources:
          - customresourcedefinitions
    namespaced:
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - resourcequotas
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - serviceaccounts
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - configmaps
      - apiGroups:
          - apps
        verbs:
          - list
          - watch
        resources:
          - deployments
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - services
      - apiGroups:
          - apps
        verbs:
          - list
          - watch
        resources:
          - statefulsets
      - apiGroups:
          - networking.k8s.io
        verbs:
          - list
          - watch
        resources:
          - ingresses
      - apiGroups:
          - system.codezero.io
        verbs:
          - list
          - watch
        resources:
          - apps
    home: []
  worker:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - apps.system.codezero.io
        resources:
          - customresourcedefinitions
    namespaced:
      - apiGroups:
          - apps
        verbs:
          - get
          - list
          - create
          - delete
        resources:
          - controllerrevisions
      - apiGroups:
          - batch
        verbs:
          - list
        resources:
          - jobs
      - apiGroups:
          - ""
        verbs:
          - list
          - delete
        resources:
          - pods
      - apiGroups:
          - ""
        verbs:
          - create
        resources:
          - events
      - apiGroups:
          - system.codezero.io
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - apps
      - apiGroups:
          - system.codezero.io
        verbs:
          - update
          - patch
        resources:
          - apps/status
      - apiGroups:
          - ""
        verbs:
          - get
          - create
          - delete
          - impersonate
        resources:
          - serviceaccounts
      - apiGroups:
          - ""
        verbs:
          - create
        resources:
          - serviceaccounts/token
      - apiGroups:
          - rbac.authorization.k8s.io
        verbs:
          - get
          - create
          - delete
        resources:
          - rolebindings
      - apiGroups:
          - ""
        verbs:
          - get
          - delete
        resources:
          - secrets
      - apiGroups:
          - ""
        verbs:
          - get
        resources:
          - pods/log
      - apiGroups:
          - ""
        verbs:
          - get
          - list
        resources:
          - configmaps
      - apiGroups:
          - apps
        verbs:
          - get
          - list
        resources:
          - deployments
      - apiGroups:
          - ""
        verbs:
          - get
          - list
        resources:
          - services
      - apiGroups:
          - apps
        verbs:
          - get
          - list
        resources:
          - statefulsets
      - apiGroups:
          - networking.k8s.io
        verbs:
          - get
          - list
        resources:
          - ingresses
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
      - apiGroups:
          - rbac.authorization.k8s.io
        resources:
          - clusterroles
        resourceNames:
          - windlass-app
        verbs:
          - bind
    home: []
    clusterScopedWrites: []
users:
  view:
    - apiGroups:
        - system.codezero.io
      resources:
        - apps
      verbs:
        - get
        - list
        - watch
  edit:
    - apiGroups:
        - system.codezero.io
      resources:
        - apps
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
