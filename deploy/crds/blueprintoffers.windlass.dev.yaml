# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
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
