# Generated from api/ by `npm run generate`.
apiVersion: v1
kind: Namespace
metadata:
  name: windlass-system
  labels:
    app.kubernetes.io/managed-by: windlass
---
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: windlass-system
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
    verbs:
      - get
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
      - create
      - update
      - delete
  - apiGroups:
      - apps
    resources:
      - controllerrevisions
    verbs:
      - get
      - list
      - create
      - delete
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
    namespace: windlass-system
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
    namespace: windlass-system
    name: windlass
