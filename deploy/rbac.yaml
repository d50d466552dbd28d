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
      - clusterproviders.openmcp.cloud
      - serviceproviders.openmcp.cloud
      - platformservices.openmcp.cloud
    verbs:
      - get
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    resourceNames:
      - windlass-provider-leader-election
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
      - ""
    resources:
      - serviceaccounts
    verbs:
      - impersonate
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
  name: windlass
  namespace: kube-system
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
      - windlass-temporal
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: windlass
  namespace: kube-system
  labels:
    app.kubernetes.io/managed-by: windlass
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: windlass
subjects:
  - kind: ServiceAccount
    namespace: windlass
    name: windlass
