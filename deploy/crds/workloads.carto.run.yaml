# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workloads.carto.run
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: carto.run
  scope: Namespaced
  names:
    kind: Workload
    listKind: WorkloadList
    plural: workloads
    singular: workload
    shortNames:
      - wld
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
        - name: SupplyChain
          type: string
          jsonPath: .status.supplyChainRef.name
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
          description: An application, which is taken through the steps of the supply chain that selects it.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                params:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      value:
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - value
                source:
                  type: object
                  properties:
                    git:
                      type: object
                      properties:
                        url:
                          type: string
                        ref:
                          type: object
                          properties:
                            branch:
                              type: string
                            tag:
                              type: string
                            commit:
                              type: string
                    image:
                      type: string
                      description: An image that holds the source code.
                    subPath:
                      type: string
                serviceAccountName:
                  type: string
                  description: Whom objects are stamped as. By default the chain's account, else `default`.
                image:
                  type: string
                  description: An image that is already built.
                env:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      value:
                        type: string
                      valueFrom:
                        type: object
                        properties: {}
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                build:
                  type: object
                  properties:
                    env:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                          value:
                            type: string
                          valueFrom:
                            type: object
                            properties: {}
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                          - name
                resources:
                  type: object
                  properties:
                    limits:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                    requests:
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                    claims:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                        required:
                          - name
                serviceClaims:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      ref:
                        type: object
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                        required:
                          - apiVersion
                          - kind
                          - name
                    required:
                      - name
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
                phase:
                  description: Progressing, Waiting, Ready, Failed, Expired or Suspended.
                  type: string
                resources:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                      templateRef:
                        type: object
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                      stampedRef:
                        type: object
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          namespace:
                            type: string
                          name:
                            type: string
                          resource:
                            type: string
                        required:
                          - apiVersion
                          - kind
                          - name
                      uid:
                        description: That of its object, by which it is known if it loses its labels and owner.
                        type: string
                      inputs:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                          required:
                            - name
                      outputs:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                            preview:
                              type: string
                            digest:
                              type: string
                            lastTransitionTime:
                              type: string
                          required:
                            - name
                            - preview
                            - digest
                            - lastTransitionTime
                      conditions:
                        type: array
                        items:
                          type: object
                          properties:
                            status:
                              type: string
                            reason:
                              type: string
                            message:
                              type: string
                            type:
                              type: string
                            lastTransitionTime:
                              type: string
                          required:
                            - status
                            - reason
                            - message
                            - type
                            - lastTransitionTime
                      applied:
                        description: Digests of what was last applied, and of the object as that left it.
                        type: object
                        properties:
                          digest:
                            type: string
                          fingerprint:
                            type: string
                          replicas:
                            type: integer
                          expiresAt:
                            description: When the object deletes itself, after which it is not put back.
                            type: string
                        required:
                          - digest
                          - fingerprint
                      run:
                        description: The run of an immutable step's present input.
                        type: object
                        properties:
                          input:
                            type: string
                            description: The digest of what was rendered.
                          name:
                            type: string
                          attempt:
                            type: integer
                          sequence:
                            description: Its number among the step's runs.
                            type: integer
                          retry:
                            description: The last value of the retry annotation that this step has answered.
                            type: string
                          result:
                            description: How it ended, which outlasts its deletion.
                            type: object
                            properties:
                              status:
                                type: string
                              reason:
                                type: string
                              message:
                                type: string
                            required:
                              - status
                              - reason
                              - message
                        required:
                          - input
                          - name
                          - attempt
                      inherited:
                        description: A run of Cartographer's that was adopted.
                        type: object
                        properties:
                          input:
                            type: string
                          name:
                            type: string
                        required:
                          - input
                          - name
                      passed:
                        description: The run whose outputs are passed on, and a copy of them that outlasts it.
                        type: object
                        properties:
                          name:
                            type: string
                          values:
                            type: object
                            additionalProperties:
                              x-kubernetes-preserve-unknown-fields: true
                          sequence:
                            description: Only a run with a higher number can take its place.
                            type: integer
                        required:
                          - name
                      seen:
                        description: A digest of all that matters about its objects. Another one wakes the owner.
                        type: string
                      reconciling:
                        description: Its object is not ready, and is still being worked on.
                        type: boolean
                      unwatched:
                        description: The service account may not watch its objects, so they are polled.
                        type: boolean
                    required:
                      - name
                strays:
                  description: "Objects that no step refers to: about to be created, or still to be deleted."
                  type: array
                  items:
                    type: object
                    properties:
                      step:
                        type: string
                      ref:
                        type: object
                        properties:
                          apiVersion:
                            type: string
                          kind:
                            type: string
                          namespace:
                            type: string
                          name:
                            type: string
                          resource:
                            type: string
                        required:
                          - apiVersion
                          - kind
                          - name
                      runs:
                        type: boolean
                    required:
                      - step
                      - ref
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
                basis:
                  description: A digest of the object, its templates and its account, as status answers them.
                  type: string
                following:
                  description: Its workflow stays open, to wait or to try again.
                  type: boolean
                supplyChainRef:
                  type: object
                  properties:
                    kind:
                      type: string
                    name:
                      type: string
              default:
                observedGeneration: -1
