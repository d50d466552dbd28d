# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterruntemplates.carto.run
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: carto.run
  scope: Cluster
  names:
    kind: ClusterRunTemplate
    listKind: ClusterRunTemplateList
    plural: clusterruntemplates
    singular: clusterruntemplate
    shortNames:
      - crt
    categories:
      - windlass
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: What a Runnable creates for each new input.
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                template:
                  type: object
                  properties: {}
                  description: The run. Its strings may hold $(path)$ tags.
                  x-kubernetes-preserve-unknown-fields: true
                outputs:
                  description: The JSONPath of each output in a successful run.
                  type: object
                  additionalProperties:
                    type: string
              required:
                - template
