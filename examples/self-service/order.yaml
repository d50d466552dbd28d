apiVersion: controller.azure.github.com/v1alpha1
kind: Requirement
metadata: { name: pr-43, namespace: team-a }
spec:
  blueprint: { name: preview, namespace: platform }
  parameters: { branch: new-search }
  ttl: 3h
  readers: [{ kind: User, name: 'system:serviceaccount:team-a:dev' }]
