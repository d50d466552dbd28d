# Generated from api/ by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: systemdeployments.windlass.dev
  labels:
    app.kubernetes.io/managed-by: windlass
    windlass.dev/crd: "true"
spec:
  group: windlass.dev
  scope: Namespaced
  names:
    kind: SystemDeployment
    listKind: SystemDeploymentList
    plural: systemdeployments
    singular: systemdeployment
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
        - name: System
          type: string
          jsonPath: .spec.system
        - name: Version
          type: string
          jsonPath: .spec.version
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
      selectableFields:
        - jsonPath: .spec.system
      schema:
        openAPIV3Schema:
          type: object
          description: "One version of a System: its apps, their components and their adapters."
          required:
            - spec
          properties:
            spec:
              type: object
              properties:
                system:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                  description: The System, in this namespace.
                version:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                deprecated:
                  default: false
                  description: Drains it and answers 410. The only field that can change.
                  type: boolean
                apps:
                  type: object
                  additionalProperties:
                    type: object
                    properties:
                      components:
                        type: object
                        additionalProperties:
                          type: object
                          properties:
                            image:
                              type: string
                              minLength: 1
                            port:
                              default: 8080
                              description: Where it serves HTTP. It is also given as $PORT.
                              type: integer
                              minimum: 1
                              maximum: 65535
                            replicas:
                              default: 1
                              description: The highest count among the live versions wins.
                              type: integer
                              minimum: 1
                              maximum: 2147483647
                            command:
                              type: array
                              items:
                                type: string
                            args:
                              type: array
                              items:
                                type: string
                            workingDir:
                              type: string
                            imagePullPolicy:
                              type: string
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
                            envFrom:
                              type: array
                              items:
                                type: object
                                properties: {}
                                x-kubernetes-preserve-unknown-fields: true
                            resources:
                              type: object
                              properties: {}
                              x-kubernetes-preserve-unknown-fields: true
                            readinessProbe:
                              description: By default, that the port accepts connections.
                              type: object
                              properties: {}
                              x-kubernetes-preserve-unknown-fields: true
                            livenessProbe:
                              type: object
                              properties: {}
                              x-kubernetes-preserve-unknown-fields: true
                            startupProbe:
                              type: object
                              properties: {}
                              x-kubernetes-preserve-unknown-fields: true
                            securityContext:
                              type: object
                              properties: {}
                              x-kubernetes-preserve-unknown-fields: true
                            volumeMounts:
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
                            volumes:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                required:
                                  - name
                                x-kubernetes-preserve-unknown-fields: true
                            imagePullSecrets:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                required:
                                  - name
                                x-kubernetes-preserve-unknown-fields: true
                            serviceAccountName:
                              type: string
                            nodeSelector:
                              type: object
                              additionalProperties:
                                type: string
                            tolerations:
                              type: array
                              items:
                                type: object
                                properties: {}
                                x-kubernetes-preserve-unknown-fields: true
                          required:
                            - image
                        minProperties: 1
                        maxProperties: 500
                      adapters:
                        type: object
                        properties:
                          http:
                            maxItems: 500
                            type: array
                            items:
                              type: object
                              properties:
                                pathPrefix:
                                  default: /
                                  description: Whole segments. The longest match wins, and the path is passed on whole.
                                  type: string
                                  maxLength: 1024
                                component:
                                  type: string
                                  maxLength: 63
                              required:
                                - component
                          cron:
                            maxItems: 100
                            type: array
                            items:
                              type: object
                              properties:
                                schedule:
                                  type: string
                                  maxLength: 256
                                  description: Five cron fields, or six with seconds first.
                                timeZone:
                                  description: An IANA name. By default UTC.
                                  type: string
                                  maxLength: 64
                                component:
                                  type: string
                                  maxLength: 63
                                path:
                                  default: /
                                  description: Where the POST goes.
                                  type: string
                                  maxLength: 1024
                                timeout:
                                  default: 5m
                                  description: How long one call may take.
                                  type: string
                                  maxLength: 32
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^([0-9]{1,6}(\.[0-9]{1,6})?(ms|s|m|h))+$') && duration(self) >= duration('1s') && duration(self) <=
                                        duration('1h')
                                      message: must be a duration from 1s to 1h, such as 90s or 1h30m
                              required:
                                - schedule
                                - component
                          stateStore:
                            type: object
                            properties:
                              scope:
                                default: App
                                description: App shares state across versions.
                                type: string
                                enum:
                                  - App
                                  - Version
                    required:
                      - components
                  minProperties: 1
                  maxProperties: 200
              required:
                - system
                - version
                - apps
              x-kubernetes-validations:
                - rule: self.system == oldSelf.system
                  message: cannot be changed. Create a SystemDeployment with a new version
                  fieldPath: .system
                - rule: self.version == oldSelf.version
                  message: cannot be changed. Create a SystemDeployment with a new version
                  fieldPath: .version
                - rule: self.apps == oldSelf.apps
                  message: cannot be changed. Create a SystemDeployment with a new version
                  fieldPath: .apps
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
                handledRetry:
                  type: string
                  description: The last value of the retry annotation that was acted on.
                phase:
                  type: string
                  description: Pending, Deploying, Ready, Degraded, Draining, Deprecated, Suspended or Failed.
                deployed:
                  type: array
                  items:
                    type: string
                  description: The components that this version brought.
                reused:
                  type: array
                  items:
                    type: string
                  description: The components that another version brought.
                apps:
                  type: object
                  additionalProperties:
                    type: string
                  description: For each app, the version that last changed it.
                comparedWith:
                  type: string
                  description: The UID of the version before it, from which `apps` follows.
                url:
                  type: string
              default:
                observedGeneration: -1
