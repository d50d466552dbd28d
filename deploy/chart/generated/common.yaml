# Generated from api/ by `npm run generate`.
binding:
  cluster:
    - apiGroups:
        - ""
      resources:
        - namespaces
      resourceNames:
        - kube-system
      verbs:
        - get
    - apiGroups:
        - coordination.k8s.io
      resources:
        - leases
      resourceNames:
        - windlass-temporal
      verbs:
        - get
        - update
  home:
    - apiGroups:
        - coordination.k8s.io
      resources:
        - leases
      verbs:
        - create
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
