# Objects are stamped as the Workload's service account, which here is `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: micropets
rules:
  - apiGroups: [source.toolkit.fluxcd.io]
    resources: [gitrepositories]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kpack.io]
    resources: [images]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kappctrl.k14s.io]
    resources: [apps]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: micropets
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: micropets }
subjects: [{ kind: ServiceAccount, name: default }]
