# Generated from api/ by `npm run generate`.
kept:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: appdeployments.controller.azure.github.com
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: controller.azure.github.com
      scope: Namespaced
      names:
        kind: AppDeployment
        listKind: AppDeploymentList
        plural: appdeployments
        singular: appdeployment
        categories:
          - windlass
      versions:
        - name: v1alpha1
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
            - name: ResourceVersion
              type: string
              jsonPath: .metadata.resourceVersion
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
          schema:
            openAPIV3Schema:
              type: object
              description: Something that a Job, manifests or a workflow provisions and tears down, in dependency order.
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    provision:
                      description: The JobSpec that creates or updates the thing. It must tolerate running twice.
                      type: object
                      properties:
                        activeDeadlineSeconds:
                          type: integer
                          minimum: 0
                        completions:
                          type: integer
                          minimum: 0
                        ttlSecondsAfterFinished:
                          type: integer
                          minimum: 0
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                finalizers:
                                  type: array
                                  items:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  minItems: 1
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                      image:
                                        type: string
                                        minLength: 1
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - name
                                      - image
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                      image:
                                        type: string
                                        minLength: 1
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - name
                                      - image
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                                - containers
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                            - spec
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - template
                      x-kubernetes-preserve-unknown-fields: true
                    teardown:
                      description: The JobSpec that removes it, also after a provision that got halfway.
                      type: object
                      properties:
                        activeDeadlineSeconds:
                          type: integer
                          minimum: 0
                        completions:
                          type: integer
                          minimum: 0
                        ttlSecondsAfterFinished:
                          type: integer
                          minimum: 0
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                finalizers:
                                  type: array
                                  items:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  minItems: 1
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                      image:
                                        type: string
                                        minLength: 1
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - name
                                      - image
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                      image:
                                        type: string
                                        minLength: 1
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - name
                                      - image
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                                - containers
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                            - spec
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - template
                      x-kubernetes-preserve-unknown-fields: true
                    manifests:
                      description: Kubernetes objects to keep in place, instead of a provision Job.
                      type: object
                      properties:
                        serviceAccountName:
                          description: The account that applies, watches and deletes the objects. The default is `default`.
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        objects:
                          minItems: 1
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              apiVersion:
                                type: string
                                minLength: 1
                              kind:
                                type: string
                                minLength: 1
                            required:
                              - apiVersion
                              - kind
                            x-kubernetes-preserve-unknown-fields: true
                          description: They are applied in this order, and deleted in reverse. Strings may have `$(…)$` references.
                        outputs:
                          description: Where each output is read from.
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              object:
                                type: string
                                maxLength: 512
                                description: One of the objects, as Kind/name.
                              path:
                                type: string
                                maxLength: 1024
                                description: A JSONPath, such as .spec.clusterIP.
                            required:
                              - object
                              - path
                        params:
                          description: The values of `$(params.NAME)$`.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - objects
                    workflow:
                      description: A Temporal workflow of your own to run, instead of a provision Job.
                      type: object
                      properties:
                        target:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                          description: One of the workflow targets that an administrator has defined.
                        provision:
                          type: string
                          minLength: 1
                          maxLength: 255
                          description: The workflow type that creates or updates the thing.
                        teardown:
                          description: The workflow type that removes it.
                          type: string
                          minLength: 1
                          maxLength: 255
                        input:
                          description: Given to both workflows as `input`. Strings may have `$(…)$` references.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        params:
                          description: The values of `$(params.NAME)$`.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - target
                        - provision
                    secretOutputs:
                      description: Output keys to keep in a Secret instead of status.
                      maxItems: 256
                      type: array
                      items:
                        type: string
                        maxLength: 253
                        pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$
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
                      default: 1h
                      description: How long one attempt may take.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                            duration('8760h')
                          message: must be a duration from 1s to 8760h, such as 90s or 1h30m
                    onFailure:
                      default: Compensate
                      description: Whether to undo what ran once the attempts have run out.
                      type: string
                      enum:
                        - Compensate
                        - Keep
                    plan:
                      description: The JobSpec that says what the provision would change, and changes nothing.
                      type: object
                      properties:
                        activeDeadlineSeconds:
                          type: integer
                          minimum: 0
                        completions:
                          type: integer
                          minimum: 0
                        ttlSecondsAfterFinished:
                          type: integer
                          minimum: 0
                        template:
                          type: object
                          properties:
                            metadata:
                              type: object
                              properties:
                                labels:
                                  type: object
                                  additionalProperties:
                                    type: string
                                annotations:
                                  type: object
                                  additionalProperties:
                                    type: string
                                finalizers:
                                  type: array
                                  items:
                                    type: string
                              x-kubernetes-preserve-unknown-fields: true
                            spec:
                              type: object
                              properties:
                                containers:
                                  minItems: 1
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                      image:
                                        type: string
                                        minLength: 1
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - name
                                      - image
                                    x-kubernetes-preserve-unknown-fields: true
                                initContainers:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        minLength: 1
                                      image:
                                        type: string
                                        minLength: 1
                                      env:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                          required:
                                            - name
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - name
                                      - image
                                    x-kubernetes-preserve-unknown-fields: true
                              required:
                                - containers
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                            - spec
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - template
                      x-kubernetes-preserve-unknown-fields: true
                    approval:
                      description: Which provisions wait for a person. By default none does.
                      type: string
                      enum:
                        - Never
                        - Updates
                        - Always
                    drift:
                      type: object
                      properties:
                        every:
                          type: string
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('5s') && duration(self) <=
                                duration('8760h')
                              message: must be a duration from 5s to 8760h, such as 90s or 1h30m
                          description: How often a Ready object runs its plan.
                        action:
                          description: Repair provisions again. The default is Report.
                          type: string
                          enum:
                            - Report
                            - Repair
                      required:
                        - every
                    rerunOn:
                      description: It is provisioned again when the data of these changes.
                      maxItems: 16
                      type: array
                      items:
                        type: object
                        properties:
                          configMap:
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          secret:
                            type: string
                            maxLength: 253
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        x-kubernetes-validations:
                          - rule: has(self.configMap) != has(self.secret)
                            message: must name one configMap or one secret
                    deletionPolicy:
                      description: Retain lets it go without teardown, and Protect refuses its removal. The default is Teardown.
                      type: string
                      enum:
                        - Teardown
                        - Retain
                        - Protect
                    concurrency:
                      type: object
                      properties:
                        group:
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                        limit:
                          type: integer
                          minimum: 1
                          maximum: 100
                          description: How many members of the group may have a Job. The lowest counts.
                      required:
                        - group
                        - limit
                    revisionHistoryLimit:
                      description: How many revisions status.history keeps. The default is 10.
                      type: integer
                      minimum: 0
                      maximum: 100
                    dependencyNames:
                      description: The AppDeployments that some dependencies stand for. An Operation sets it after a rename.
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    opId:
                      description: Given to both Jobs as OPERATION_ID, and a prefix of dependencies.
                      type: string
                      maxLength: 253
                    dependencies:
                      description: "AppDeployments in this namespace that must be Ready first: `<opId>-<entry>`, or the entry itself."
                      maxItems: 256
                      type: array
                      items:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  x-kubernetes-validations:
                    - rule: "(has(self.opId) ? self.opId : '') == (has(oldSelf.opId) ? oldSelf.opId : '')"
                      message: opId cannot be changed, added or removed
                      fieldPath: .opId
                    - rule: has(self.manifests) == has(oldSelf.manifests) && has(self.workflow) == has(oldSelf.workflow)
                      message: the step type cannot be changed, since nothing would remove what the old one has made. Add the new step under
                        another name
                    - rule: "!has(self.drift) || has(self.plan)"
                      message: drift needs plan, the Job that finds it
                      fieldPath: .drift
                    - rule: "(has(self.provision) ? 1 : 0) + (has(self.manifests) ? 1 : 0) + (has(self.workflow) ? 1 : 0) == 1"
                      message: must have exactly one of provision, manifests and workflow
                    - rule: "!has(self.teardown) || !(has(self.manifests) || has(self.workflow))"
                      message: a teardown Job goes with a provision Job. Manifests are deleted, and a workflow has workflow.teardown
                      fieldPath: .teardown
                status:
                  type: object
                  properties:
                    phase:
                      type: string
                      description: Pending, Deploying, Ready, Failed, Deleting or Deleted.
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
                      description: The ControllerRevision of the last spec that passed its dry run.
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
                    plan:
                      type: object
                      properties:
                        id:
                          type: string
                          description: The value of windlass.dev/approve that approves it.
                        generation:
                          type: integer
                        input:
                          type: string
                        since:
                          type: string
                        changes:
                          type: boolean
                        summary:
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
                        approvedBy:
                          type: string
                      required:
                        - id
                        - generation
                        - input
                        - since
                        - changes
                      description: The provision that needs approval.
                    drift:
                      type: object
                      properties:
                        since:
                          type: string
                          description: When it was last provisioned or checked.
                        found:
                          description: What the last check that succeeded has found.
                          type: boolean
                        summary:
                          type: string
                        failure:
                          description: Why the last check failed.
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
                      required:
                        - since
                    rerun:
                      type: object
                      properties:
                        count:
                          type: integer
                        cause:
                          type: string
                      required:
                        - count
                        - cause
                      description: How many reruns were due, and why the last was.
                    handledRerun:
                      type: string
                      description: The last value of the rerun annotation that was acted on.
                    rerunOn:
                      type: array
                      items:
                        type: object
                        properties:
                          kind:
                            type: string
                            enum:
                              - ConfigMap
                              - Secret
                          name:
                            type: string
                          version:
                            type: string
                            description: Its resourceVersion, which is empty while it does not exist.
                          digest:
                            description: Of its data. A Secret's is made with a key that only Windlass has.
                            type: string
                        required:
                          - kind
                          - name
                          - version
                      description: The objects in spec.rerunOn, as last seen.
                    hasRerunKey:
                      type: boolean
                      description: A Secret holds the key of the digests in rerunOn.
                    slot:
                      type: object
                      properties:
                        id:
                          type: string
                        group:
                          type: string
                        since:
                          type: string
                          description: When it joined the queue.
                        jobs:
                          type: integer
                          description: How many Jobs it had started by then. The slot is for the next one.
                        isUndo:
                          type: boolean
                        held:
                          type: boolean
                      required:
                        - id
                        - group
                        - since
                        - jobs
                      description: Its place in its concurrency group.
                    kept:
                      type: object
                      properties:
                        serviceAccountName:
                          type: string
                        outputs:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              object:
                                type: string
                                maxLength: 512
                                description: One of the objects, as Kind/name.
                              path:
                                type: string
                                maxLength: 1024
                                description: A JSONPath, such as .spec.clusterIP.
                            required:
                              - object
                              - path
                        seen:
                          description: A salted digest of the outputs as they were last read.
                          type: string
                      required:
                        - serviceAccountName
                      description: How the objects in the inventory are watched.
                    stepRun:
                      type: object
                      properties:
                        namespace:
                          type: string
                        id:
                          type: string
                        type:
                          type: string
                        url:
                          type: string
                      required:
                        - namespace
                        - id
                        - type
                      description: The run that the last attempt of a workflow step has started.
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
                        required:
                          - apiVersion
                          - kind
                          - name
                      description: The objects that are kept. Each is recorded before it is created.
                    outputs:
                      type: object
                      description: What the provision reported.
                      x-kubernetes-preserve-unknown-fields: true
                    secretOutputs:
                      type: object
                      properties:
                        secretName:
                          type: string
                        keys:
                          type: array
                          items:
                            type: string
                        digest:
                          type: string
                          description: Changes when a value does. It is salted.
                      required:
                        - secretName
                        - keys
                        - digest
                      description: Where the outputs named in spec.secretOutputs are.
                    appliedInput:
                      type: string
                      description: The digest of the input that is in effect. Absent after a failure halfway.
                    attemptedInput:
                      type: string
                      description: The digest of the input of the last provision that was started.
                    checkedGeneration:
                      type: integer
                      description: The last generation that passed its dry run.
                    owesTeardown:
                      type: boolean
                      description: Something may have been provisioned.
                    inherited:
                      type: boolean
                      description: Restored or taken over, so a failure never tears it down.
                    dependencies:
                      type: array
                      items:
                        type: string
                      description: The AppDeployments that must outlast this one.
                    dependants:
                      type: object
                      additionalProperties:
                        type: boolean
                      description: The AppDeployments that have claimed this one.
                  default:
                    observedGeneration: -1
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: operations.controller.azure.github.com
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: controller.azure.github.com
      scope: Namespaced
      names:
        kind: Operation
        listKind: OperationList
        plural: operations
        singular: operation
        categories:
          - windlass
      versions:
        - name: v1alpha1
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
            - name: Apps
              type: string
              jsonPath: .status.ready
            - name: Expires
              type: string
              jsonPath: .status.expiresAt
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
          schema:
            openAPIV3Schema:
              type: object
              description: "A whole environment: applications that are provisioned, undone, expired and torn down together."
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    applications:
                      minItems: 1
                      maxItems: 100
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            maxLength: 220
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            description: Its AppDeployment is `<operationId>-<name>`, and keeps that name for good.
                          previousNames:
                            description: Renames it. Neither of its Jobs runs.
                            maxItems: 8
                            type: array
                            items:
                              type: string
                              maxLength: 220
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          provision:
                            description: The JobSpec that creates or updates the thing. It must tolerate running twice.
                            type: object
                            properties:
                              activeDeadlineSeconds:
                                type: integer
                                minimum: 0
                              completions:
                                type: integer
                                minimum: 0
                              ttlSecondsAfterFinished:
                                type: integer
                                minimum: 0
                              template:
                                type: object
                                properties:
                                  metadata:
                                    type: object
                                    properties:
                                      labels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      annotations:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      finalizers:
                                        type: array
                                        items:
                                          type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                  spec:
                                    type: object
                                    properties:
                                      containers:
                                        minItems: 1
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              minLength: 1
                                            image:
                                              type: string
                                              minLength: 1
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                  - name
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                            - name
                                            - image
                                          x-kubernetes-preserve-unknown-fields: true
                                      initContainers:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              minLength: 1
                                            image:
                                              type: string
                                              minLength: 1
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                  - name
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                            - name
                                            - image
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - containers
                                    x-kubernetes-preserve-unknown-fields: true
                                required:
                                  - spec
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                              - template
                            x-kubernetes-preserve-unknown-fields: true
                          teardown:
                            description: The JobSpec that removes it, also after a provision that got halfway.
                            type: object
                            properties:
                              activeDeadlineSeconds:
                                type: integer
                                minimum: 0
                              completions:
                                type: integer
                                minimum: 0
                              ttlSecondsAfterFinished:
                                type: integer
                                minimum: 0
                              template:
                                type: object
                                properties:
                                  metadata:
                                    type: object
                                    properties:
                                      labels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      annotations:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      finalizers:
                                        type: array
                                        items:
                                          type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                  spec:
                                    type: object
                                    properties:
                                      containers:
                                        minItems: 1
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              minLength: 1
                                            image:
                                              type: string
                                              minLength: 1
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                  - name
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                            - name
                                            - image
                                          x-kubernetes-preserve-unknown-fields: true
                                      initContainers:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              minLength: 1
                                            image:
                                              type: string
                                              minLength: 1
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                  - name
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                            - name
                                            - image
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - containers
                                    x-kubernetes-preserve-unknown-fields: true
                                required:
                                  - spec
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                              - template
                            x-kubernetes-preserve-unknown-fields: true
                          manifests:
                            description: Kubernetes objects to keep in place, instead of a provision Job.
                            type: object
                            properties:
                              serviceAccountName:
                                description: The account that applies, watches and deletes the objects. The default is `default`.
                                type: string
                                maxLength: 253
                                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              objects:
                                minItems: 1
                                maxItems: 100
                                type: array
                                items:
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                      minLength: 1
                                    kind:
                                      type: string
                                      minLength: 1
                                  required:
                                    - apiVersion
                                    - kind
                                  x-kubernetes-preserve-unknown-fields: true
                                description: They are applied in this order, and deleted in reverse. Strings may have `$(…)$` references.
                              outputs:
                                description: Where each output is read from.
                                type: object
                                additionalProperties:
                                  type: object
                                  properties:
                                    object:
                                      type: string
                                      maxLength: 512
                                      description: One of the objects, as Kind/name.
                                    path:
                                      type: string
                                      maxLength: 1024
                                      description: A JSONPath, such as .spec.clusterIP.
                                  required:
                                    - object
                                    - path
                              params:
                                description: The values of `$(params.NAME)$`.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                              - objects
                          workflow:
                            description: A Temporal workflow of your own to run, instead of a provision Job.
                            type: object
                            properties:
                              target:
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                                description: One of the workflow targets that an administrator has defined.
                              provision:
                                type: string
                                minLength: 1
                                maxLength: 255
                                description: The workflow type that creates or updates the thing.
                              teardown:
                                description: The workflow type that removes it.
                                type: string
                                minLength: 1
                                maxLength: 255
                              input:
                                description: Given to both workflows as `input`. Strings may have `$(…)$` references.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              params:
                                description: The values of `$(params.NAME)$`.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                              - target
                              - provision
                          secretOutputs:
                            description: Output keys to keep in a Secret instead of status.
                            maxItems: 256
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$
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
                            default: 1h
                            description: How long one attempt may take.
                            type: string
                            maxLength: 32
                            x-kubernetes-validations:
                              - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                                  duration('8760h')
                                message: must be a duration from 1s to 8760h, such as 90s or 1h30m
                          onFailure:
                            description: Keep spares it, and what it depends on, from being torn down by an undo. By default the Operation's.
                            type: string
                            enum:
                              - Compensate
                              - Keep
                          plan:
                            description: The JobSpec that says what the provision would change, and changes nothing.
                            type: object
                            properties:
                              activeDeadlineSeconds:
                                type: integer
                                minimum: 0
                              completions:
                                type: integer
                                minimum: 0
                              ttlSecondsAfterFinished:
                                type: integer
                                minimum: 0
                              template:
                                type: object
                                properties:
                                  metadata:
                                    type: object
                                    properties:
                                      labels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      annotations:
                                        type: object
                                        additionalProperties:
                                          type: string
                                      finalizers:
                                        type: array
                                        items:
                                          type: string
                                    x-kubernetes-preserve-unknown-fields: true
                                  spec:
                                    type: object
                                    properties:
                                      containers:
                                        minItems: 1
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              minLength: 1
                                            image:
                                              type: string
                                              minLength: 1
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                  - name
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                            - name
                                            - image
                                          x-kubernetes-preserve-unknown-fields: true
                                      initContainers:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              minLength: 1
                                            image:
                                              type: string
                                              minLength: 1
                                            env:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                required:
                                                  - name
                                                x-kubernetes-preserve-unknown-fields: true
                                          required:
                                            - name
                                            - image
                                          x-kubernetes-preserve-unknown-fields: true
                                    required:
                                      - containers
                                    x-kubernetes-preserve-unknown-fields: true
                                required:
                                  - spec
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                              - template
                            x-kubernetes-preserve-unknown-fields: true
                          approval:
                            description: Which provisions wait for a person. By default none does.
                            type: string
                            enum:
                              - Never
                              - Updates
                              - Always
                          drift:
                            type: object
                            properties:
                              every:
                                type: string
                                maxLength: 32
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('5s') && duration(self) <=
                                      duration('8760h')
                                    message: must be a duration from 5s to 8760h, such as 90s or 1h30m
                                description: How often a Ready object runs its plan.
                              action:
                                description: Repair provisions again. The default is Report.
                                type: string
                                enum:
                                  - Report
                                  - Repair
                            required:
                              - every
                          rerunOn:
                            description: It is provisioned again when the data of these changes.
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              properties:
                                configMap:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                secret:
                                  type: string
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              x-kubernetes-validations:
                                - rule: has(self.configMap) != has(self.secret)
                                  message: must name one configMap or one secret
                          deletionPolicy:
                            description: Retain lets it go without teardown, and Protect refuses its removal. The default is Teardown.
                            type: string
                            enum:
                              - Teardown
                              - Retain
                              - Protect
                          concurrency:
                            type: object
                            properties:
                              group:
                                type: string
                                maxLength: 63
                                pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                              limit:
                                type: integer
                                minimum: 1
                                maximum: 100
                                description: How many members of the group may have a Job. The lowest counts.
                            required:
                              - group
                              - limit
                          revisionHistoryLimit:
                            description: How many revisions status.history keeps. The default is 10.
                            type: integer
                            minimum: 0
                            maximum: 100
                          dependencies:
                            description: Applications of this Operation that must be Ready first.
                            maxItems: 256
                            type: array
                            items:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        required:
                          - name
                        x-kubernetes-validations:
                          - rule: "!has(self.drift) || has(self.plan)"
                            message: drift needs plan, the Job that finds it
                            fieldPath: .drift
                          - rule: "(has(self.provision) ? 1 : 0) + (has(self.manifests) ? 1 : 0) + (has(self.workflow) ? 1 : 0) == 1"
                            message: must have exactly one of provision, manifests and workflow
                          - rule: "!has(self.teardown) || !(has(self.manifests) || has(self.workflow))"
                            message: a teardown Job goes with a provision Job. Manifests are deleted, and a workflow has workflow.teardown
                            fieldPath: .teardown
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                    revisionHistoryLimit:
                      description: How many revisions status.history keeps. The default is 10.
                      type: integer
                      minimum: 0
                      maximum: 100
                    expireAt:
                      description: When it expires.
                      type: string
                      maxLength: 64
                      format: date-time
                    ttl:
                      description: How long after its creation it expires. The earlier one counts.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                            duration('87600h')
                          message: must be a duration from 1s to 87600h, such as 90s or 1h30m
                    onFailure:
                      default: Compensate
                      description: Whether to undo the whole change once an application has failed for good.
                      type: string
                      enum:
                        - Compensate
                        - Keep
                    onExpiry:
                      default: Delete
                      description: Both tear everything down. Keep leaves the Operation, as Expired.
                      type: string
                      enum:
                        - Delete
                        - Keep
                  required:
                    - applications
                status:
                  type: object
                  properties:
                    phase:
                      type: string
                      description: Reconciling, Reconciled, Failed, Expired, Deleting or Deleted.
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
                      description: The ControllerRevision of the last spec that passed its dry run.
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
                    handledRerun:
                      type: string
                      description: The last value of the rerun annotation that was acted on.
                    operationId:
                      type: string
                      description: Given to every Job as OPERATION_ID.
                    cacheKey:
                      type: string
                      description: As the original operator left it. Windlass does not use it.
                    ready:
                      type: string
                      description: How many applications are Ready, as in 3/5.
                    applications:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                          appDeployment:
                            description: Absent while there is none.
                            type: string
                          phase:
                            type: string
                            description: Its AppDeployment's. Without one, Pending, NotStarted, TornDown or Failed.
                          reason:
                            description: Why its teardown has failed or cannot start, or AwaitingApproval.
                            type: string
                          message:
                            description: Why it is not Ready.
                            type: string
                          held:
                            description: Its AppDeployment is held back until the applications before it are done.
                            type: boolean
                          protected:
                            description: It has been Ready, and its deletionPolicy is Protect.
                            type: boolean
                          retained:
                            description: Its removal runs no teardown.
                            type: boolean
                          approval:
                            description: Its AppDeployment's spec.approval.
                            type: string
                          drift:
                            description: What the last check found, while it has drifted.
                            type: string
                          marks:
                            description: Copies of its AppDeployment's annotations.
                            type: object
                            additionalProperties:
                              type: string
                          accepted:
                            description: A copy of its AppDeployment's annotation windlass.dev/accepted.
                            type: string
                          outputs:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          secretOutputs:
                            type: object
                            properties:
                              secretName:
                                type: string
                              keys:
                                type: array
                                items:
                                  type: string
                            required:
                              - secretName
                              - keys
                        required:
                          - name
                          - phase
                    expiresAt:
                      type: string
                      description: The earlier of what expireAt and ttl say.
                    appliedInput:
                      type: string
                      description: The digest of the last set of applications that succeeded.
                    teardowns:
                      type: object
                      additionalProperties:
                        type: string
                      description: The digest of each application's teardown when the step under way began.
                    owesTeardown:
                      type: boolean
                      description: Something may have been provisioned.
                    provisionedBy:
                      type: string
                      description: If it was restored, a copy of its annotation windlass.dev/provisioned-by.
                    inherited:
                      type: boolean
                      description: Restored or taken over, so a failure never tears it down.
                  default:
                    observedGeneration: -1
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: appdeployments-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: appdeployments-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: appdeployments-approval.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: appdeployments-approval.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: appdeployments-protection.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: appdeployments-protection.windlass.dev
      validationActions:
        - Deny
  - apiVersion: rbac.authorization.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: operations-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: operations-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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

            object.spec.applications.exists(now, {'Never': 0, 'Updates': 1, 'Always': 2}[now.?approval.orValue('Never')]
            < {'Never': 0, 'Updates': 1, 'Always': 2}[before.?approval.orValue('Never')] && (now.name == before.name ||
            before.name in now.?previousNames.orValue([]) || !(now.name in variables.listed) && !(before.name in
            variables.wanted) &&

            ((has(now.teardown) && now.?teardown == before.?teardown) || (has(now.workflow) && now.?workflow ==
            before.?workflow))))) ||

            oldObject.?status.?applications.orValue([]).exists(before, has(before.approval) &&

            object.spec.applications.exists(now, {'Never': 0, 'Updates': 1, 'Always': 2}[now.?approval.orValue('Never')]
            < {'Never': 0, 'Updates': 1, 'Always': 2}[before.?approval.orValue('Never')] && (now.name == before.name ||
            before.name in now.?previousNames.orValue([]) || now.name in
            before.?marks[?'windlass.dev/former-names'].orValue('').split(',')) && !(now.name in variables.listed)))) ||
            authorizer.requestResource.check('approve').allowed()
          reason: Forbidden
          messageExpression: request.userInfo.username + ' may not approve ' + request.resource.resource + ' in namespace ' +
            request.namespace + ', which weakening an application\'s approval requires'
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: operations-approval.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: operations-approval.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: operations-renames.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: operations-renames.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: operations-protection.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: operations-protection.windlass.dev
      validationActions:
        - Deny
guard:
  - apiVersion: admissionregistration.k8s.io/v1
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
            params.metadata.?annotations[?'windlass.dev/abandon'].orValue('') == 'true' || !((has(params.spec.teardown)
            || has(params.spec.manifests) || params.spec.?workflow.?teardown.hasValue()) &&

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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
rights:
  watcher:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - appdeployments.controller.azure.github.com
          - operations.controller.azure.github.com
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
          - impersonate
        resources:
          - serviceaccounts
      - apiGroups:
          - batch
        verbs:
          - list
          - watch
        resources:
          - jobs
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - pods
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - events
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - list
          - watch
        resources:
          - appdeployments
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - list
          - watch
        resources:
          - operations
      - apiGroups:
          - ""
        verbs:
          - get
        resources:
          - configmaps
      - apiGroups:
          - ""
        verbs:
          - get
        resources:
          - secrets
    home: []
  worker:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - appdeployments.controller.azure.github.com
          - operations.controller.azure.github.com
        resources:
          - customresourcedefinitions
    namespaced:
      - apiGroups:
          - batch
        verbs:
          - get
          - list
          - create
          - patch
          - delete
        resources:
          - jobs
      - apiGroups:
          - ""
        verbs:
          - list
          - create
          - patch
          - delete
        resources:
          - pods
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
          - create
          - update
          - delete
        resources:
          - secrets
      - apiGroups:
          - apps
        verbs:
          - get
          - list
          - create
          - delete
          - update
        resources:
          - controllerrevisions
      - apiGroups:
          - ""
        verbs:
          - list
          - create
        resources:
          - events
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
          - update
          - approve
        resources:
          - appdeployments
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - update
          - patch
        resources:
          - appdeployments/status
      - apiGroups:
          - ""
        verbs:
          - get
        resources:
          - configmaps
      - apiGroups:
          - ""
        verbs:
          - impersonate
        resources:
          - serviceaccounts
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - operations
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - update
          - patch
        resources:
          - operations/status
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
    home: []
    clusterScopedWrites: []
users:
  view:
    - apiGroups:
        - controller.azure.github.com
      resources:
        - appdeployments
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - controller.azure.github.com
      resources:
        - operations
      verbs:
        - get
        - list
        - watch
  edit:
    - apiGroups:
        - controller.azure.github.com
      resources:
        - appdeployments
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
    - apiGroups:
        - controller.azure.github.com
      resources:
        - operations
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
