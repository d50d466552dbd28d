# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: systems.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: windlass.dev
  scope: Namespaced
  names:
    kind: System
    listKind: SystemList
    plural: systems
    singular: system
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
        - name: Release
          type: string
          jsonPath: .status.release
        - name: Latest
          type: string
          jsonPath: .status.latestVersion
        - name: URL
          type: string
          jsonPath: .status.url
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
          description: Apps that are deployed in versions, which share their unchanged components, and released at once.
          required:
            - spec
          properties:
            spec:
              default: {}
              type: object
              properties:
                release:
                  description: The version that gets default traffic. Without it, none does.
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                host:
                  description: A host of its own, besides the default one. Versions are beneath it.
                  type: string
                  maxLength: 189
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                keepVersions:
                  description: Retires all but this many of the newest versions, and the current and previous release.
                  type: integer
                  minimum: 1
                  maximum: 2147483647
                exposeVersions:
                  default: false
                  description: Lets unreleased versions answer on the public listener.
                  type: boolean
                timeout:
                  default: 10m
                  description: How long a version's components have to become available.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                        duration('24h')
                      message: must be a duration from 1s to 24h, such as 90s or 1h30m
                drainTimeout:
                  default: 30s
                  description: How long requests under way may keep a deprecated version running.
                  type: string
                  maxLength: 32
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('0s') && duration(self) <=
                        duration('24h')
                      message: must be a duration from 0s to 24h, such as 90s or 1h30m
            status:
              type: object
              properties:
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
                phase:
                  type: string
                  description: Progressing, Ready, Degraded, Failed, Suspended or Removing.
                url:
                  type: string
                release:
                  type: string
                  description: The version that has the default traffic.
                releases:
                  type: array
                  items:
                    type: object
                    properties:
                      version:
                        type: string
                      at:
                        type: string
                    required:
                      - version
                      - at
                  description: The last ten, newest first.
                latestVersion:
                  type: string
                  description: The newest version that is Ready.
                components:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      version:
                        type: string
                        description: The version that brought it.
                      since:
                        type: string
                        description: When that version was created.
                      deployment:
                        type: string
                    required:
                      - name
                      - version
                      - since
                      - deployment
                versions:
                  type: array
                  items:
                    type: object
                    properties:
                      version:
                        type: string
                      uid:
                        type: string
                        description: Of its SystemDeployment.
                      state:
                        type: string
                        enum:
                          - Deploying
                          - Publishing
                          - Ready
                          - Draining
                          - Drained
                          - Deprecated
                          - Retired
                          - Failed
                      digest:
                        description: Of its apps.
                        type: string
                      since:
                        description: When its deadline began to run.
                        type: string
                      retiring:
                        description: It drains because of keepVersions.
                        type: boolean
                      retry:
                        description: Stands for the retry annotations that have been acted on.
                        type: string
                      failure:
                        type: object
                        properties:
                          reason:
                            type: string
                            enum:
                              - InvalidSpec
                              - DeployFailed
                              - Cancelled
                          message:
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
                          - reason
                          - message
                    required:
                      - version
                      - uid
                      - state
                  description: What the gateways route by.
                defaultHost:
                  type: string
                host:
                  type: string
                  description: The host that it has been granted.
                claiming:
                  type: string
                  description: The host that it is about to take, unless another System is too.
                tokenDigests:
                  type: array
                  items:
                    type: string
                  description: Of the token of its components, and of those that it replaces.
                routes:
                  type: object
                  properties:
                    revision:
                      type: integer
                    digest:
                      type: string
                    confirmed:
                      type: boolean
                      description: Every live gateway has this revision.
                  required:
                    - revision
                    - digest
                    - confirmed
                schedules:
                  type: array
                  items:
                    type: string
                  description: Its Temporal Schedules. Each is recorded before it is created.
                scheduled:
                  type: boolean
                  description: Exactly those Schedules exist.
                settings:
                  type: object
                  properties:
                    gatewayUrl:
                      type: string
                    gatewayPreviewUrl:
                      type: string
                    gatewayInternalUrl:
                      type: string
                  required:
                    - gatewayUrl
                    - gatewayPreviewUrl
                    - gatewayInternalUrl
                  description: The settings of the worker that was started last.
              default:
                observedGeneration: -1
