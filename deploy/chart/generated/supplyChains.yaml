# Generated from api/ by `npm run generate`.
kept:
  - apiVersion: apiextensions.k8s.io/v1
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
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clustersupplychains.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Cluster
      names:
        kind: ClusterSupplyChain
        listKind: ClusterSupplyChainList
        plural: clustersupplychains
        singular: clustersupplychain
        shortNames:
          - csc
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
              description: The steps that the Workloads which it selects go through.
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
                      description: The steps.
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
                                  - ClusterImageTemplate
                                  - ClusterConfigTemplate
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
                          images:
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
                        required:
                          - name
                          - templateRef
                    components:
                      description: The steps, in the dialect of 2021.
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
                                  - ClusterImageTemplate
                                  - ClusterConfigTemplate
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
                          images:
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
                        required:
                          - name
                          - templateRef
                  x-kubernetes-validations:
                    - rule: "(has(self.resources) ? 1 : 0) + (has(self.components) ? 1 : 0) == 1"
                      message: must have exactly one of resources, components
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
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: deliverables.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Namespaced
      names:
        kind: Deliverable
        listKind: DeliverableList
        plural: deliverables
        singular: deliverable
        shortNames:
          - dlv
        categories:
          - windlass
          - all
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
            - name: Delivery
              type: string
              jsonPath: .status.deliveryRef.name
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
              description: Something to deploy, which is taken through the steps of the delivery that selects it.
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
                    deliveryRef:
                      type: object
                      properties:
                        kind:
                          type: string
                        name:
                          type: string
                  default:
                    observedGeneration: -1
  - apiVersion: apiextensions.k8s.io/v1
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
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: runnables.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Namespaced
      names:
        kind: Runnable
        listKind: RunnableList
        plural: runnables
        singular: runnable
        shortNames:
          - run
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
            - name: Run
              type: string
              jsonPath: .status.resources[0].stampedRef.name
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
              description: Creates a run from its template, once for each input, and reports the outputs of the latest success.
              required:
                - spec
              properties:
                spec:
                  type: object
                  properties:
                    runTemplateRef:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                        kind:
                          description: Ignored.
                          type: string
                      required:
                        - name
                    inputs:
                      description: Any values, for the template to read.
                      type: object
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    selector:
                      description: Finds the one object that the template reads as `selected`.
                      type: object
                      properties:
                        resource:
                          type: object
                          properties:
                            apiVersion:
                              type: string
                            kind:
                              type: string
                        matchingLabels:
                          type: object
                          additionalProperties:
                            type: string
                      required:
                        - resource
                        - matchingLabels
                    serviceAccountName:
                      description: Whom runs are created as. By default `default`.
                      type: string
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
                  required:
                    - runTemplateRef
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
                    outputs:
                      description: Those of the latest run that has succeeded.
                      type: object
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    outputsFrom:
                      description: The name of that run.
                      type: string
                    selection:
                      type: object
                      properties:
                        resource:
                          type: object
                          properties:
                            apiVersion:
                              type: string
                            kind:
                              type: string
                            plural:
                              type: string
                            scope:
                              type: string
                              enum:
                                - Namespaced
                                - Cluster
                          required:
                            - apiVersion
                            - kind
                            - plural
                            - scope
                        seen:
                          type: string
                          description: A digest of what the selector found. Another one wakes the Runnable.
                        unwatched:
                          description: The service account may not watch the kind, so it is polled.
                          type: boolean
                      required:
                        - resource
                        - seen
                  default:
                    observedGeneration: -1
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clustersourcetemplates.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Cluster
      names:
        kind: ClusterSourceTemplate
        listKind: ClusterSourceTemplateList
        plural: clustersourcetemplates
        singular: clustersourcetemplate
        shortNames:
          - cst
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
              description: What a step of a supply chain stamps. It gives later steps url and revision.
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
                    urlPath:
                      type: string
                      minLength: 1
                      description: The JSONPath of the url.
                    revisionPath:
                      type: string
                      minLength: 1
                      description: The JSONPath of the revision.
                  required:
                    - urlPath
                    - revisionPath
                  x-kubernetes-validations:
                    - rule: "(has(self.template) ? 1 : 0) + (has(self.ytt) ? 1 : 0) == 1"
                      message: must have exactly one of template, ytt
                    - rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'"
                      message: a retentionPolicy needs the lifecycle immutable or tekton
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clusterimagetemplates.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Cluster
      names:
        kind: ClusterImageTemplate
        listKind: ClusterImageTemplateList
        plural: clusterimagetemplates
        singular: clusterimagetemplate
        shortNames:
          - cit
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
              description: What a step of a supply chain stamps. It gives later steps image.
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
                    imagePath:
                      type: string
                      minLength: 1
                      description: The JSONPath of the image.
                  required:
                    - imagePath
                  x-kubernetes-validations:
                    - rule: "(has(self.template) ? 1 : 0) + (has(self.ytt) ? 1 : 0) == 1"
                      message: must have exactly one of template, ytt
                    - rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'"
                      message: a retentionPolicy needs the lifecycle immutable or tekton
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clusterconfigtemplates.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Cluster
      names:
        kind: ClusterConfigTemplate
        listKind: ClusterConfigTemplateList
        plural: clusterconfigtemplates
        singular: clusterconfigtemplate
        shortNames:
          - cct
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
              description: What a step of a supply chain stamps. It gives later steps config.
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
                    configPath:
                      type: string
                      minLength: 1
                      description: The JSONPath of the config.
                  required:
                    - configPath
                  x-kubernetes-validations:
                    - rule: "(has(self.template) ? 1 : 0) + (has(self.ytt) ? 1 : 0) == 1"
                      message: must have exactly one of template, ytt
                    - rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'"
                      message: a retentionPolicy needs the lifecycle immutable or tekton
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: clustertemplates.carto.run
      labels:
        app.kubernetes.io/managed-by: windlass
        windlass.dev/crd: "true"
    spec:
      group: carto.run
      scope: Cluster
      names:
        kind: ClusterTemplate
        listKind: ClusterTemplateList
        plural: clustertemplates
        singular: clustertemplate
        shortNames:
          - ct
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
              description: What a step of a supply chain stamps. It gives later steps nothing.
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
                  x-kubernetes-validations:
                    - rule: "(has(self.template) ? 1 : 0) + (has(self.ytt) ? 1 : 0) == 1"
                      message: must have exactly one of template, ytt
                    - rule: "!has(self.retentionPolicy) || self.lifecycle != 'mutable'"
                      message: a retentionPolicy needs the lifecycle immutable or tekton
  - apiVersion: apiextensions.k8s.io/v1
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
  - apiVersion: apiextensions.k8s.io/v1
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
guard: []
authors:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: workloads-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      failurePolicy: Fail
      matchConstraints:
        resourceRules:
          - apiGroups:
              - carto.run
            apiVersions:
              - "*"
            resources:
              - workloads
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
            writing the spec of this Workload requires'
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: workloads-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: workloads-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: deliverables-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      failurePolicy: Fail
      matchConstraints:
        resourceRules:
          - apiGroups:
              - carto.run
            apiVersions:
              - "*"
            resources:
              - deliverables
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
            writing the spec of this Deliverable requires'
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: deliverables-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: deliverables-author.windlass.dev
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: runnables-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      failurePolicy: Fail
      matchConstraints:
        resourceRules:
          - apiGroups:
              - carto.run
            apiVersions:
              - "*"
            resources:
              - runnables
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
            writing the spec of this Runnable requires'
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: runnables-author.windlass.dev
      labels:
        app.kubernetes.io/managed-by: windlass
    spec:
      policyName: runnables-author.windlass.dev
      validationActions:
        - Deny
rights:
  watcher:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - workloads.carto.run
          - clustersupplychains.carto.run
          - deliverables.carto.run
          - clusterdeliveries.carto.run
          - runnables.carto.run
          - clustersourcetemplates.carto.run
          - clusterimagetemplates.carto.run
          - clusterconfigtemplates.carto.run
          - clustertemplates.carto.run
          - clusterdeploymenttemplates.carto.run
          - clusterruntemplates.carto.run
        resources:
          - customresourcedefinitions
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - list
          - watch
        resources:
          - customresourcedefinitions
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clustersupplychains
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clusterdeliveries
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clustersourcetemplates
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clusterimagetemplates
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clusterconfigtemplates
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clustertemplates
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clusterdeploymenttemplates
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - clusterruntemplates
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
          - impersonate
        resources:
          - serviceaccounts
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - workloads
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - deliverables
      - apiGroups:
          - carto.run
        verbs:
          - list
          - watch
        resources:
          - runnables
    home: []
  worker:
    cluster:
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - get
        resourceNames:
          - workloads.carto.run
          - clustersupplychains.carto.run
          - deliverables.carto.run
          - clusterdeliveries.carto.run
          - runnables.carto.run
          - clustersourcetemplates.carto.run
          - clusterimagetemplates.carto.run
          - clusterconfigtemplates.carto.run
          - clustertemplates.carto.run
          - clusterdeploymenttemplates.carto.run
          - clusterruntemplates.carto.run
        resources:
          - customresourcedefinitions
      - apiGroups:
          - apiextensions.k8s.io
        verbs:
          - list
        resources:
          - customresourcedefinitions
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clustersupplychains
      - apiGroups:
          - carto.run
        verbs:
          - update
          - patch
        resources:
          - clustersupplychains/status
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clusterdeliveries
      - apiGroups:
          - carto.run
        verbs:
          - update
          - patch
        resources:
          - clusterdeliveries/status
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clustersourcetemplates
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clusterimagetemplates
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clusterconfigtemplates
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clustertemplates
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clusterdeploymenttemplates
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
        resources:
          - clusterruntemplates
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
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - workloads
      - apiGroups:
          - carto.run
        verbs:
          - update
          - patch
        resources:
          - workloads/status
      - apiGroups:
          - ""
        verbs:
          - get
          - list
          - impersonate
        resources:
          - serviceaccounts
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - deliverables
      - apiGroups:
          - carto.run
        verbs:
          - update
          - patch
        resources:
          - deliverables/status
      - apiGroups:
          - carto.run
        verbs:
          - get
          - list
          - watch
          - patch
          - create
          - delete
        resources:
          - runnables
      - apiGroups:
          - carto.run
        verbs:
          - update
          - patch
        resources:
          - runnables/status
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
    home: []
    clusterScopedWrites:
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clustersupplychains
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clusterdeliveries
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clustersourcetemplates
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clusterimagetemplates
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clusterconfigtemplates
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clustertemplates
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clusterdeploymenttemplates
      - apiGroups:
          - carto.run
        verbs:
          - create
          - delete
        resources:
          - clusterruntemplates
users:
  view:
    - apiGroups:
        - carto.run
      resources:
        - workloads
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - carto.run
      resources:
        - deliverables
      verbs:
        - get
        - list
        - watch
    - apiGroups:
        - carto.run
      resources:
        - runnables
      verbs:
        - get
        - list
        - watch
  edit:
    - apiGroups:
        - carto.run
      resources:
        - workloads
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
    - apiGroups:
        - carto.run
      resources:
        - deliverables
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
    - apiGroups:
        - carto.run
      resources:
        - runnables
      verbs:
        - create
        - update
        - patch
        - delete
        - deletecollection
