# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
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
