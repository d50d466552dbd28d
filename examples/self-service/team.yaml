# A team's namespace, and a developer whose only right is to manage Requirements in it.
apiVersion: v1
kind: Namespace
metadata: { name: team-a, labels: { tier: team } }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: dev, namespace: team-a }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: developers, namespace: team-a }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: windlass-developer }
subjects: [{ kind: ServiceAccount, name: dev, namespace: team-a }]
