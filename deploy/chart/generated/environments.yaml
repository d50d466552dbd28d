# Generated from api/ by `npm run generate`.
kept:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: blueprints.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: windlass.dev
      scope: Namespaced
      names:
        kind: Blueprint
        listKind: BlueprintList
        plural: blueprints
        singular: blueprint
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
            - name: Revision
              type: integer
              jsonPath: .status.latestRevision
            - name: Environments
              type: integer
              jsonPath: .status.environments
            - name: Pool
              type: string
              jsonPath: .status.pool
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
              description: A recipe for environments, which people can order without the right to run Jobs.
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    description:
                      type: string
                      maxLength: 1000
                    parameters:
                      description: An OpenAPI v3 object schema, as in a CRD.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    template:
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
                              parameters:
                                description: Those that it gets, as PARAM_<NAME>.
                                maxItems: 64
                                type: array
                                items:
                                  type: string
                                  maxLength: 63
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
                      description: An Operation's spec. Its ttl is for orders that give none.
                    outputs:
                      description: What an order gets, each as <application>.<key>.
                      type: object
                      additionalProperties:
                        type: string
                    namespaceSelector:
                      description: The namespaces that may order it. Without it, only its own.
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                        matchExpressions:
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                minLength: 1
                              operator:
                                type: string
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                              values:
                                type: array
                                items:
                                  type: string
                            required:
                              - key
                              - operator
                    limits:
                      type: object
                      properties:
                        ttl:
                          type: string
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                                duration('87600h')
                              message: must be a duration from 1s to 87600h, such as 90s or 1h30m
                          description: The longest that an environment may live.
                        perNamespace:
                          type: integer
                          minimum: 0
                          description: How many environments one namespace may have.
                        minRevision:
                          type: integer
                          minimum: 1
                          description: The oldest revision that an order may name.
                    pool:
                      type: object
                      properties:
                        size:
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
                      required:
                        - size
                    rollout:
                      type: object
                      properties:
                        strategy:
                          default: Manual
                          type: string
                          enum:
                            - Manual
                            - Progressive
                        maxParallel:
                          default: 1
                          type: integer
                          minimum: 1
                          maximum: 100
                  required:
                    - template
                status:
                  type: object
                  properties:
                    phase:
                      type: string
                      description: Ready, RollingOut, Failed, Deleting or Deleted.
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
                    latestRevision:
                      type: integer
                    defaultRevision:
                      type: integer
                      description: For new orders. It is the latest, unless the rollout of that has halted.
                    revisions:
                      type: array
                      items:
                        type: object
                        properties:
                          number:
                            type: integer
                          name:
                            type: string
                          environments:
                            type: integer
                        required:
                          - number
                          - name
                          - environments
                    rollout:
                      type: object
                      properties:
                        revision:
                          type: integer
                        state:
                          type: string
                          enum:
                            - Progressing
                            - Halted
                            - Complete
                        attempt:
                          type: string
                          description: The retry that it answers.
                        moving:
                          type: array
                          items:
                            type: string
                          description: The Requirements that have been told to move.
                        left:
                          type: integer
                          description: How many have yet to reach it.
                        message:
                          type: string
                      required:
                        - revision
                        - state
                        - attempt
                        - moving
                        - left
                    orders:
                      type: object
                      additionalProperties:
                        type: boolean
                      description: The Requirements that have an environment. Each writes itself in.
                    environments:
                      type: integer
                    namespaces:
                      type: array
                      items:
                        type: string
                      description: Those that may order it.
                    pool:
                      type: string
                      description: How many members of its pool are available, as in 1/2.
                  default:
                    observedGeneration: -1
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: requirements.controller.azure.github.com
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: controller.azure.github.com
      scope: Namespaced
      names:
        kind: Requirement
        listKind: RequirementList
        plural: requirements
        singular: requirement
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
            - name: OperationId
              type: string
              jsonPath: .status.operationId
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
              description: An order for an environment, from a Blueprint or from a template of its own.
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    blueprint:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        namespace:
                          description: By default the Requirement's.
                          type: string
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                        revision:
                          description: Keeps it on this revision.
                          type: integer
                          minimum: 1
                      required:
                        - name
                      x-kubernetes-validations:
                        - rule: 'self.name == oldSelf.name && (has(self.__namespace__) ? self.__namespace__ : "") == (has(oldSelf.__namespace__) ?
                            oldSelf.__namespace__ : "")'
                          message: its name and namespace cannot be changed
                    parameters:
                      description: Values for the Blueprint's parameters.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    template:
                      description: In place of a Blueprint, the Operation to make in this namespace.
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
                    enableCache:
                      description: "With template: take a member of a pool, and make the pool if need be."
                      type: boolean
                    cacheSize:
                      description: The size of a pool that is made so. The default is 5.
                      type: integer
                      minimum: 0
                      maximum: 100
                    ttl:
                      description: How long after its creation it expires.
                      type: string
                      maxLength: 32
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                            duration('87600h')
                          message: must be a duration from 1s to 87600h, such as 90s or 1h30m
                    expireAt:
                      description: When it expires.
                      type: string
                      maxLength: 64
                      format: date-time
                    readers:
                      description: Who is given the right to read the Secret of its outputs.
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        properties:
                          kind:
                            type: string
                            enum:
                              - User
                              - Group
                          name:
                            type: string
                            minLength: 1
                            maxLength: 512
                        required:
                          - kind
                          - name
                  x-kubernetes-validations:
                    - rule: "(has(self.blueprint) ? 1 : 0) + (has(self.template) ? 1 : 0) == 1"
                      message: must have exactly one of blueprint, template
                    - rule: has(self.blueprint) == has(oldSelf.blueprint)
                      message: blueprint cannot be added or removed
                    - rule: has(self.blueprint) || !has(self.parameters)
                      message: parameters need a blueprint
                      fieldPath: .parameters
                status:
                  type: object
                  properties:
                    phase:
                      type: string
                      description: Pending, Operating, Ready, Failed, Expired, Deleting or Deleted.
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
                    operationName:
                      type: string
                      description: Its Operation. It is recorded before that is claimed or created.
                    operationUid:
                      type: string
                      description: Set once the Operation is its own.
                    operationId:
                      type: string
                    originalCacheKey:
                      type: string
                      description: The original operator's key of the template.
                    fromPool:
                      type: boolean
                      description: Whether its Operation is a member of a pool.
                    order:
                      type: string
                      description: A digest of the template or parameters that its Operation was last given.
                    blueprintRevision:
                      type: integer
                      description: The revision that it is on.
                    failedRevision:
                      type: object
                      properties:
                        number:
                          type: integer
                        attempt:
                          type: string
                        message:
                          type: string
                      required:
                        - number
                        - attempt
                        - message
                      description: The revision that a rollout has failed to move it to.
                    applications:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                          phase:
                            type: string
                          reason:
                            type: string
                          message:
                            type: string
                          dependencies:
                            type: array
                            items:
                              type: string
                        required:
                          - name
                          - phase
                    ready:
                      type: string
                      description: How many applications are Ready, as in 3/5.
                    outputs:
                      type: object
                      description: What its Blueprint exports.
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
                      description: Where the secret ones are.
                    hasReaders:
                      type: boolean
                      description: A Role and its binding may exist for spec.readers.
                    expiresAt:
                      type: string
                    defaultExpiresAt:
                      type: string
                      description: When it expires if it asks for no time itself. It is fixed when it is ordered.
                    owesTeardown:
                      type: boolean
                      description: Something may have been provisioned from this namespace.
                  default:
                    observedGeneration: -1
  - apiVersion: apiextensions.k8s.io/v1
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
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: blueprintoffers.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: windlass.dev
      scope: Cluster
      names:
        kind: BlueprintOffer
        listKind: BlueprintOfferList
        plural: blueprintoffers
        singular: blueprintoffer
        categories:
          - windlass
      versions:
        - name: v1alpha1
          served: true
          storage: true
          additionalPrinterColumns:
            - name: Description
              type: string
              jsonPath: .spec.description
            - name: Age
              type: date
              jsonPath: .metadata.creationTimestamp
          schema:
            openAPIV3Schema:
              type: object
              description: What it takes to order a Blueprint, without its Jobs. Windlass writes it, and every user may read it.
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    blueprint:
                      type: object
                      properties:
                        namespace:
                          type: string
                        name:
                          type: string
                      required:
                        - namespace
                        - name
                    description:
                      type: string
                      maxLength: 1000
                    revision:
                      type: integer
                    parameters:
                      description: An OpenAPI v3 object schema, as in a CRD.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    limits:
                      type: object
                      properties:
                        ttl:
                          type: string
                          maxLength: 32
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                                duration('87600h')
                              message: must be a duration from 1s to 87600h, such as 90s or 1h30m
                          description: The longest that an environment may live.
                        perNamespace:
                          type: integer
                          minimum: 0
                          description: How many environments one namespace may have.
                        minRevision:
                          type: integer
                          minimum: 1
                          description: The oldest revision that an order may name.
                    namespaces:
                      type: array
                      items:
                        type: string
                      description: Those that may order it.
                  required:
                    - blueprint
                    - revision
                    - namespaces
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: blueprints-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: blueprints-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: requirements-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: requirements-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: rbac.authorization.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: caches-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: caches-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: rbac.authorization.k8s.io/v1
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
  - apiVersion: rbac.authorization.k8s.io/v1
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
guard:
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
  - apiVersion: admissionregistration.k8s.io/v1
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
rights:
  watcher:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - blueprints.windlass.dev
          - requirements.controller.azure.github.com
          - caches.controller.azure.github.com
          - blueprintoffers.windlass.dev
        resources:
          - customresourcedefinitions
      - apiGroups:
          - ""
        verbs:
          - list
          - watch
        resources:
          - namespaces
      - apiGroups:
          - windlass.dev
        verbs:
          - list
          - watch
        resources:
          - blueprintoffers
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
          - windlass.dev
        verbs:
          - list
          - watch
        resources:
          - blueprints
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - list
          - watch
        resources:
          - operations
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - list
          - watch
        resources:
          - requirements
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - list
          - watch
        resources:
          - caches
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
          - blueprints.windlass.dev
          - requirements.controller.azure.github.com
          - caches.controller.azure.github.com
          - blueprintoffers.windlass.dev
        resources:
          - customresourcedefinitions
      - apiGroups:
          - ""
        verbs:
          - list
        resources:
          - namespaces
      - apiGroups:
          - windlass.dev
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - blueprintoffers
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
          - windlass.dev
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - blueprints
      - apiGroups:
          - windlass.dev
        verbs:
          - update
          - patch
        resources:
          - blueprints/status
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - get
          - list
          - create
          - update
          - patch
          - delete
        resources:
          - operations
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
          - requirements
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - update
          - patch
        resources:
          - requirements/status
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
          - rbac.authorization.k8s.io
        verbs:
          - get
          - create
          - update
          - delete
        resources:
          - roles
      - apiGroups:
          - rbac.authorization.k8s.io
        verbs:
          - get
          - create
          - update
          - delete
        resources:
          - rolebindings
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
          - caches
      - apiGroups:
          - controller.azure.github.com
        verbs:
          - update
          - patch
        resources:
          - caches/status
      - apiGroups:
          - ""
        verbs:
          - get
        resources:
          - configmaps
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
        - windlass.dev
      resources:
        - blueprints
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - controller.azure.github.com
      resources:
        - requirements
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - controller.azure.github.com
      resources:
        - caches
      verbs:
        - get
        - list
        - watch
  edit:
    - apiGroups:
        - windlass.dev
      resources:
        - blueprints
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
    - apiGroups:
        - controller.azure.github.com
      resources:
        - requirements
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
    - apiGroups:
        - controller.azure.github.com
      resources:
        - caches
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
