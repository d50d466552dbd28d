# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterdeliveries.carto.run
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: carto.run
  scope: Cluster
  names:
    kind: ClusterDelivery
    listKind: ClusterDeliveryList
    plural: clusterdeliveries
    singular: clusterdelivery
    shortNames:
      - cd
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
          description: The steps and gates that the Deliverables which it selects go through.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                selector:
                  type: object
                  additionalProperties:
                    type: string
                selectorMatchExpressions:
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
                selectorMatchFields:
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
                params:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                      value:
                        description: The owner cannot override this.
                        x-kubernetes-preserve-unknown-fields: true
                      default:
                        description: The owner can override this.
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                serviceAccountRef:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                    namespace:
                      type: string
                  required:
                    - name
                resources:
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                      templateRef:
                        type: object
                        properties:
                          kind:
                            type: string
                            enum:
                              - ClusterSourceTemplate
                              - ClusterConfigTemplate
                              - ClusterDeploymentTemplate
                              - ClusterTemplate
                          name:
                            type: string
                            minLength: 1
                          options:
                            minItems: 2
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                passThrough:
                                  type: string
                                  minLength: 1
                                selector:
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
                                    matchFields:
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
                              required:
                                - selector
                              x-kubernetes-validations:
                                - rule: "(has(self.name) ? 1 : 0) + (has(self.passThrough) ? 1 : 0) == 1"
                                  message: must have exactly one of name, passThrough
                        required:
                          - kind
                        x-kubernetes-validations:
                          - rule: "(has(self.name) ? 1 : 0) + (has(self.options) ? 1 : 0) == 1"
                            message: must have exactly one of name, options
                      params:
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                            value:
                              description: The owner cannot override this.
                              x-kubernetes-preserve-unknown-fields: true
                            default:
                              description: The owner can override this.
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                            - name
                      sources:
                        maxItems: 64
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                            resource:
                              type: string
                              minLength: 1
                            component:
                              type: string
                              minLength: 1
                          required:
                            - name
                          x-kubernetes-validations:
                            - rule: "(has(self.resource) ? 1 : 0) + (has(self.component) ? 1 : 0) == 1"
                              message: must have exactly one of resource, component
                      configs:
                        maxItems: 64
                        type: array
                        items:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                            resource:
                              type: string
                              minLength: 1
                            component:
                              type: string
                              minLength: 1
                          required:
                            - name
                          x-kubernetes-validations:
                            - rule: "(has(self.resource) ? 1 : 0) + (has(self.component) ? 1 : 0) == 1"
                              message: must have exactly one of resource, component
                      deployment:
                        description: The source or the gate whose revision it deploys.
                        type: object
                        properties:
                          resource:
                            type: string
                            minLength: 1
                        required:
                          - resource
                    required:
                      - name
                      - templateRef
                  description: The steps.
              required:
                - resources
              x-kubernetes-validations:
                - rule: (has(self.selector) && size(self.selector) > 0) || (has(self.selectorMatchExpressions) &&
                    size(self.selectorMatchExpressions) > 0) || (has(self.selectorMatchFields) &&
                    size(self.selectorMatchFields) > 0)
                  message: must have a selector, selectorMatchExpressions or selectorMatchFields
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
              default:
                observedGeneration: -1
