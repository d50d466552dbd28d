# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: platformservices.openmcp.cloud
  labels:
    openmcp.cloud/cluster: platform
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: openmcp.cloud
  scope: Cluster
  names:
    kind: PlatformService
    listKind: PlatformServiceList
    plural: platformservices
    singular: platformservice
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
        - name: Serving
          type: string
          jsonPath: .status.serving.image
        - name: Stalled
          type: string
          jsonPath: .status.conditions[?(@.type=="Stalled")].reason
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
        - jsonPath: .status.phase
      schema:
        openAPIV3Schema:
          type: object
          description: "A controller of the platform itself: initialised, then run."
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                image:
                  type: string
                  minLength: 1
                  description: Run once with `init`, and then kept running with `run`.
                imagePullSecrets:
                  description: Secrets in the provider namespace.
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                initCommand:
                  description: The first arguments of the init Job, instead of `init`.
                  type: array
                  items:
                    type: string
                runCommand:
                  description: The first arguments of the Deployment, instead of `run`.
                  type: array
                  items:
                    type: string
                env:
                  maxItems: 1000
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        x-kubernetes-validations:
                          - rule: '!(self in ["POD_NAME","POD_NAMESPACE","POD_IP","POD_SERVICE_ACCOUNT_NAME"])'
                            message: Windlass sets POD_NAME, POD_NAMESPACE, POD_IP, POD_SERVICE_ACCOUNT_NAME
                      value:
                        type: string
                    required:
                      - name
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                verbosity:
                  default: INFO
                  type: string
                  enum:
                    - DEBUG
                    - INFO
                    - ERROR
                    - debug
                    - info
                    - error
                extraVolumes:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                    required:
                      - name
                    x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                extraVolumeMounts:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      mountPath:
                        type: string
                    required:
                      - name
                      - mountPath
                    x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - mountPath
                runReplicas:
                  default: 1
                  description: Above one, the provider gets --leader-elect=true.
                  type: integer
                  minimum: 1
                  maximum: 2147483647
                topologySpreadConstraints:
                  description: Their label selectors are set to match the provider's pods.
                  type: array
                  items:
                    type: object
                    properties:
                      topologyKey:
                        type: string
                    required:
                      - topologyKey
                    x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - topologyKey
                metrics:
                  description: When present and not disabled, adds the metrics flags and a Service.
                  type: object
                  properties:
                    disabled:
                      default: false
                      type: boolean
                    path:
                      description: By default /metrics.
                      type: string
                    port:
                      description: By default 8080.
                      type: integer
                      minimum: 0
                      maximum: 65535
                resources:
                  description: For both containers.
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                securityContext:
                  description: For both containers.
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                readinessProbe:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                livenessProbe:
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                minReadySeconds:
                  default: 5
                  description: How long a new pod must stay up to count as available.
                  type: integer
                  minimum: 0
                  maximum: 300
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
              required:
                - image
            status:
              type: object
              properties:
                phase:
                  type: string
                  description: Progressing, Ready or Uninstalling.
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
                namespace:
                  type: string
                  description: Where a cluster-scoped object's Jobs and other objects are.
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
                serving:
                  type: object
                  properties:
                    image:
                      type: string
                    generation:
                      type: integer
                  required:
                    - image
                  description: The last version that became available.
                settings:
                  type: object
                  properties:
                    environment:
                      type: string
                    namespace:
                      type: string
                    clusterRole:
                      type: string
                  required:
                    - environment
                    - namespace
                  description: The settings of the worker that was started last.
                inherited:
                  type: boolean
                  description: Its Deployment was found running, so a failure never removes it.
                initInput:
                  type: string
                  description: The digest of what the last successful init saw.
                appliedInput:
                  type: string
                  description: The digest of the version that is serving.
                webhookSecret:
                  type: object
                  properties:
                    candidates:
                      type: array
                      items:
                        type: string
                    found:
                      type: string
                  required:
                    - candidates
                  description: The Secrets that are mounted for a webhook if they exist, and the first that does.
                metrics:
                  type: object
                  properties:
                    serviceRef:
                      type: object
                      properties:
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                        - name
                        - namespace
                resources:
                  type: array
                  items:
                    type: object
                    properties:
                      group:
                        type: string
                      version:
                        type: string
                      kind:
                        type: string
                    required:
                      - group
                      - version
                      - kind
                  description: The kinds that a ServiceProvider serves. The provider itself writes this.
              default:
                observedGeneration: -1
