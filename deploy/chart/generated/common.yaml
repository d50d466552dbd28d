# Generated from api/ by `npm run generate`.
binding:
  namespace: kube-system
  rules:
    - apiGroups:
        - ""
      resources:
        - namespaces
      verbs:
        - get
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
election:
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
componentLabel: windlass.dev/component
searchAttributes:
  - WindlassKind
  - WindlassNamespace
  - WindlassName
