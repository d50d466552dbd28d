# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterdeploymenttemplates.carto.run
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: carto.run
  scope: Cluster
  names:
    kind: ClusterDeploymentTemplate
    listKind: ClusterDeploymentTemplateList
    plural: clusterdeploymenttemplates
    singular: clusterdeploymenttemplate
    shortNames:
      - cdt
    categories:
      - windlass
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Lifecycle
          type: string
          jsonPath: .spec.lifecycle
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: What a gate of a delivery stamps. Once the object has succeeded, later steps get the same url and revision.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                template:
                  description: The object to stamp. Its strings may hold $(path)$ tags.
                  type: object
                  properties: {}
                  x-kubernetes-preserve-unknown-fields: true
                ytt:
                  description: A ytt program that prints the object to stamp.
                  type: string
                params:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                      default:
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - default
                healthRule:
                  type: object
                  properties:
                    alwaysHealthy:
                      type: object
                      properties: {}
                    singleConditionType:
                      type: string
                      minLength: 1
                    multiMatch:
                      type: object
                      properties:
                        healthy:
                          type: object
                          properties:
                            matchConditions:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    minLength: 1
                                  status:
                                    type: string
                                    minLength: 1
                                required:
                                  - type
                                  - status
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
                                  messagePath:
                                    type: string
                                required:
                                  - key
                                  - operator
                          x-kubernetes-validations:
                            - rule: (has(self.matchConditions) && size(self.matchConditions) > 0) || (has(self.matchFields) && size(self.matchFields)
                                > 0)
                              message: must have a condition or a field to match
                        unhealthy:
                          type: object
                          properties:
                            matchConditions:
                              type: array
                              items:
                                type: object
                                properties:
                                  type:
                                    type: string
                                    minLength: 1
                                  status:
                                    type: string
                                    minLength: 1
                                required:
                                  - type
                                  - status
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
                                  messagePath:
                                    type: string
                                required:
                                  - key
                                  - operator
                          x-kubernetes-validations:
                            - rule: (has(self.matchConditions) && size(self.matchConditions) > 0) || (has(self.matchFields) && size(self.matchFields)
                                > 0)
                              message: must have a condition or a field to match
                      required:
                        - healthy
                        - unhealthy
                  x-kubernetes-validations:
                    - rule: "(has(self.alwaysHealthy) ? 1 : 0) + (has(self.singleConditionType) ? 1 : 0) + (has(self.multiMatch) ? 1 : 0) ==
                        1"
                      message: must have exactly one of alwaysHealthy, singleConditionType, multiMatch
                lifecycle:
                  default: mutable
                  description: Whether one object is updated, or a new one is made for each input.
                  type: string
                  enum:
                    - mutable
                    - immutable
                    - tekton
                retentionPolicy:
                  description: How many finished runs are kept. By default 10 of each.
                  type: object
                  properties:
                    maxFailedRuns:
                      type: integer
                      minimum: 1
                    maxSuccessfulRuns:
                      type: integer
                      minimum: 1
                  required:
                    - maxFailedRuns
                    - maxSuccessfulRuns
                observedMatches:
                  description: The gate opens when both paths of each pair hold the same value.
                  type: array
                  items:
                    type: object
                    properties:
                      input:
                        type: string
                        minLength: 1
                      output:
                        type: string
                        minLength: 1
                    required:
                      - input
                      - output
                observedCompletion:
                  description: The gate opens when the object reports success for its present generation.
                  type: object
                  properties:
                    succeeded:
                      type: object
                      properties:
                        key:
                          type: string
                          minLength: 1
                          description: A JSONPath in the stamped object.
                        value:
                          type: string
                      required:
                        - key
                        - value
                    failed:
                      type: object
                      properties:
                        key:
                          type: string
                          minLength: 1
                          description: A JSONPath in the stamped object.
                        value:
                          type: string
                      required:
                        - key
                        - value
                  required:
                    - succeeded
              x-kubernetes-validations:
                - rule: "(has(self.template) ? 1 : 0) + (has(self.ytt) ? 1 : 0) == 1"
                  message: must have exactly one of template, ytt
                - rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'"
                  message: a retentionPolicy needs the lifecycle immutable or tekton
                - rule: "!has(self.observedMatches) || !has(self.observedCompletion)"
                  message: must not have both observedMatches and observedCompletion
