# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: caches.controller.azure.github.com
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: controller.azure.github.com
  scope: Namespaced
  names:
    kind: Cache
    listKind: CacheList
    plural: caches
    singular: cache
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
        - name: Available
          type: string
          jsonPath: .status.ready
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
          description: A pool of Operations that are provisioned in advance, for Requirements to claim.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                operationTemplate:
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
                  description: What the members are. They get neither its ttl nor its expireAt.
                size:
                  default: 5
                  description: How many members to keep Ready.
                  type: integer
                  minimum: 0
                  maximum: 100
                maxAge:
                  description: A member is replaced at this age. The default is 24h.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                        duration('8760h')
                      message: must be a duration from 1s to 8760h, such as 90s or 1h30m
                readyWithin:
                  description: A member that takes longer has failed. The default is 2h.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                        duration('8760h')
                      message: must be a duration from 1s to 8760h, such as 90s or 1h30m
                expireTime:
                  description: When the Cache deletes itself.
                  type: string
                  maxLength: 64
                  format: date-time
                strategy:
                  description: Accepted, and not used.
                  type: string
              required:
                - operationTemplate
            status:
              type: object
              properties:
                phase:
                  type: string
                  description: Filling, Ready, Failed, Deleting or Deleted.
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
                basis:
                  type: string
                  description: A digest of the other objects, as they were when this status was written.
                cacheKey:
                  type: string
                  description: The original operator's key of the template.
                keepAlive:
                  type: integer
                  description: A copy of spec.size.
                availableCaches:
                  type: array
                  items:
                    type: string
                  description: The members that can be claimed.
                members:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      phase:
                        type: string
                    required:
                      - name
                      - phase
                ready:
                  type: string
                  description: How many members are available, as in 3/5.
                created:
                  type: integer
                  description: How many names of members it has used.
                madeWith:
                  type: string
                  description: A digest of the versions of the Secrets and ConfigMaps that its template uses.
                since:
                  type: string
                  description: When Windlass first saw it. No member's age counts from before that.
                backoff:
                  type: object
                  properties:
                    failures:
                      type: integer
                    at:
                      type: string
                    until:
                      type: string
                    message:
                      type: string
                    terms:
                      type: string
                      description: Another template, or a retry, ends it.
                  required:
                    - failures
                    - at
                    - until
                    - message
                    - terms
                  description: Set from when a member fails until a later one is Ready.
                owesTeardown:
                  type: boolean
              default:
                observedGeneration: -1
