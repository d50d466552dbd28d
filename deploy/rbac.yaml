# Generated from api/ by `npm run generate`.
apiVersion: v1
kind: Namespace
metadata:
  name: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
---
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: windlass
  name: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - list
      - watch
      - create
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    resourceNames:
      - appdeployments.controller.azure.github.com
      - operations.controller.azure.github.com
      - blueprints.windlass.dev
      - requirements.controller.azure.github.com
      - caches.controller.azure.github.com
      - clusterproviders.openmcp.cloud
      - serviceproviders.openmcp.cloud
      - platformservices.openmcp.cloud
      - systems.windlass.dev
      - workloads.carto.run
      - clustersupplychains.carto.run
      - deliverables.carto.run
      - clusterdeliveries.carto.run
      - runnables.carto.run
      - apps.system.codezero.io
      - blueprintoffers.windlass.dev
      - systemdeployments.windlass.dev
      - clustersourcetemplates.carto.run
      - clusterimagetemplates.carto.run
      - clusterconfigtemplates.carto.run
      - clustertemplates.carto.run
      - clusterdeploymenttemplates.carto.run
      - clusterruntemplates.carto.run
    verbs:
      - get
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    resourceNames:
      - windlass-provider-leader-election
      - windlass-app
    verbs:
      - bind
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
  - apiGroups:
      - apps
    resources:
      - controllerrevisions
    verbs:
      - get
      - list
      - create
      - delete
  - apiGroups:
      - ""
    resources:
      - resourcequotas
      - serviceaccounts
    verbs:
      - list
      - watch
  - apiGroups:
      - controller.azure.github.com
    resources:
      - appdeployments
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - controller.azure.github.com
    resources:
      - appdeployments/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
      - update
      - delete
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - impersonate
  - apiGroups:
      - apps
    resources:
      - controllerrevisions
    verbs:
      - update
  - apiGroups:
      - controller.azure.github.com
    resources:
      - operations
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - controller.azure.github.com
    resources:
      - operations/status
    verbs:
      - update
      - patch
  - apiGroups:
      - controller.azure.github.com
    resources:
      - appdeployments
    verbs:
      - update
      - approve
  - apiGroups:
      - windlass.dev
    resources:
      - blueprints
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - windlass.dev
    resources:
      - blueprints/status
    verbs:
      - update
      - patch
  - apiGroups:
      - controller.azure.github.com
    resources:
      - operations
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  - apiGroups:
      - controller.azure.github.com
    resources:
      - requirements
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - controller.azure.github.com
    resources:
      - requirements/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
      - create
      - update
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
      - rolebindings
    verbs:
      - get
      - create
      - update
      - delete
  - apiGroups:
      - apps
    resources:
      - controllerrevisions
    verbs:
      - get
  - apiGroups:
      - controller.azure.github.com
    resources:
      - caches
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - controller.azure.github.com
    resources:
      - caches/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - configmaps
      - secrets
    verbs:
      - get
  - apiGroups:
      - openmcp.cloud
    resources:
      - clusterproviders
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - openmcp.cloud
    resources:
      - clusterproviders/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - create
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
      - clusterrolebindings
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    verbs:
      - get
      - delete
  - apiGroups:
      - openmcp.cloud
    resources:
      - serviceproviders
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - openmcp.cloud
    resources:
      - serviceproviders/status
    verbs:
      - update
      - patch
  - apiGroups:
      - openmcp.cloud
    resources:
      - platformservices
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - openmcp.cloud
    resources:
      - platformservices/status
    verbs:
      - update
      - patch
  - apiGroups:
      - windlass.dev
    resources:
      - systems
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - windlass.dev
    resources:
      - systems/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
      - create
      - delete
  - apiGroups:
      - ""
    resources:
      - pods/log
    verbs:
      - get
  - apiGroups:
      - carto.run
    resources:
      - workloads
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - workloads/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
      - impersonate
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - list
      - watch
  - apiGroups:
      - carto.run
    resources:
      - clustersupplychains
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clustersupplychains/status
    verbs:
      - update
      - patch
  - apiGroups:
      - carto.run
    resources:
      - deliverables
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - deliverables/status
    verbs:
      - update
      - patch
  - apiGroups:
      - carto.run
    resources:
      - clusterdeliveries
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clusterdeliveries/status
    verbs:
      - update
      - patch
  - apiGroups:
      - carto.run
    resources:
      - runnables
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - runnables/status
    verbs:
      - update
      - patch
  - apiGroups:
      - system.codezero.io
    resources:
      - apps
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - system.codezero.io
    resources:
      - apps/status
    verbs:
      - update
      - patch
  - apiGroups:
      - ""
    resources:
      - serviceaccounts
    verbs:
      - get
      - create
      - delete
      - impersonate
  - apiGroups:
      - ""
    resources:
      - serviceaccounts/token
    verbs:
      - create
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    verbs:
      - get
      - create
      - delete
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
      - delete
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - windlass.dev
    resources:
      - blueprintoffers
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - windlass.dev
    resources:
      - systemdeployments
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - windlass.dev
    resources:
      - systemdeployments/status
    verbs:
      - update
      - patch
  - apiGroups:
      - carto.run
    resources:
      - clustersourcetemplates
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clusterimagetemplates
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clusterconfigtemplates
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clustertemplates
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clusterdeploymenttemplates
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - carto.run
    resources:
      - clusterruntemplates
    verbs:
      - get
      - list
      - watch
      - patch
      - create
      - delete
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - windlass-temporal
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: windlass
subjects:
  - kind: ServiceAccount
    namespace: windlass
    name: windlass
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-watcher
  namespace: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - windlass-watcher
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-watcher
  namespace: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: windlass-watcher
subjects:
  - kind: ServiceAccount
    namespace: windlass
    name: windlass
---
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: windlass
  name: windlass-gateway
  labels:
    app.kubernetes.io/managed-by: windlass
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-gateway
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - windlass.dev
    resources:
      - systems
      - systemdeployments
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: windlass-gateway
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: windlass-gateway
subjects:
  - kind: ServiceAccount
    namespace: windlass
    name: windlass-gateway
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-gateway
  namespace: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-gateway
  namespace: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: windlass-gateway
subjects:
  - kind: ServiceAccount
    namespace: windlass
    name: windlass-gateway
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: windlass-gateway-roster
  namespace: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - list
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass-gateway-roster
  namespace: windlass
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: windlass-gateway-roster
subjects:
  - kind: ServiceAccount
    namespace: windlass
    name: windlass
