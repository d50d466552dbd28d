# Objects are stamped, and runs are created, as the service account `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: storefront-delivery
rules:
  - apiGroups: ['']
    resources: [configmaps]
    verbs: &all [get, list, watch, create, patch, delete]
  - apiGroups: [carto.run]
    resources: [runnables]
    verbs: *all
  - apiGroups: [batch]
    resources: [jobs]
    verbs: *all
  - apiGroups: [apps]
    resources: [deployments]
    verbs: *all
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: storefront-delivery
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: storefront-delivery }
subjects: [{ kind: ServiceAccount, name: default }]
