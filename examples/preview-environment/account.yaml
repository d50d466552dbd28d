# The account as which the environment's Deployment and Service are applied. It must outlast the environment.
apiVersion: v1
kind: ServiceAccount
metadata: { name: preview-deployer }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: preview-deployer }
rules:
  - apiGroups: ['', apps]
    resources: [services, deployments]
    verbs: [get, list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: preview-deployer }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: preview-deployer }
subjects: [{ kind: ServiceAccount, name: preview-deployer }]
