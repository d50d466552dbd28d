# One release serves one cluster. docs/production.md is the guide to these values.

image:
  # No image is published. Build deploy/Dockerfile, push it, and name it here.
  repository: windlass
  # By default the chart's appVersion. A digest takes its place.
  tag: ''
  digest: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Set the three IDs to null where the platform assigns them, as OpenShift does.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: { type: RuntimeDefault }

logLevel: info

# A family that is off has no rights and no watches, and none of its CRDs is installed.
families:
  # AppDeployment and Operation.
  appDeployments: true
  # Blueprint, Requirement and Cache. They make Operations, so this is off whenever appDeployments is.
  environments: true
  # ClusterProvider, ServiceProvider and PlatformService.
  providers: true
  # System and SystemDeployment, and the gateway.
  systems: true
  # Workload, Deliverable, Runnable, and their chains, deliveries and templates.
  supplyChains: true
  # App.
  apps: true

# Serve only these namespaces, with Roles in each. They must exist. Empty means all, with ClusterRoles.
namespaces: []

# Refuse to delete a namespace while something in it owes a teardown.
namespaceGuard: true

# Add the namespaced kinds to the built-in roles view, edit and admin.
aggregateRoles: true

# Let the workflows applyResource and deleteResource write cluster-scoped kinds.
allowClusterScoped: false

temporal:
  # host:port. Required, unless evaluation is enabled.
  address: ''
  # It must exist, and serve no other cluster.
  namespace: default
  # The URL of Temporal's UI, for the link to each run in status.
  ui: ''
  # A Secret in the release's namespace, like every Secret below. An API key implies TLS.
  apiKey: { secret: '', key: api-key }
  tls:
    # Any of the settings below implies it.
    enabled: false
    serverName: ''
    # For mTLS: a Secret with tls.crt and tls.key.
    clientSecret: ''
    # The authority of the server's certificate, if it is not a public one.
    ca: { secret: '', key: ca.crt }
  # Temporal's development server on one volume, without authentication. Not for production.
  evaluation:
    enabled: false
    image: temporalio/temporal:1.7.0
    storage: { size: 2Gi, className: '' }
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 1Gi }
    nodeSelector: {}
    tolerations: []
    priorityClassName: ''

# One watcher leads, and the others stand by.
watcher:
  replicas: 2
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }
  # The worker and the gateway take these too.
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # By default, replicas prefer different nodes and zones.
  topologySpreadConstraints: []
  priorityClassName: ''
  podLabels: {}
  podAnnotations: {}
  serviceAccountAnnotations: {}
  env: []
  volumes: []
  volumeMounts: []

worker:
  replicas: 2
  # Provisioners and ytt run inside this limit.
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1536Mi }

gateway:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }
  # How people reach released versions, such as https://apps.example.com. A System's default host is
  # <name>.<namespace>.sys.<that domain>. Empty fits `kubectl port-forward service/windlass-gateway 8080:80`.
  url: ''
  # The scheme and port at which they reach unreleased versions.
  previewUrl: ''
  # A redis:// or rediss:// URL of Valkey or Redis, for the state of components.
  stateStore: { secret: '', key: url }
  # Of the public listener only.
  service: { type: ClusterIP, annotations: {} }
  # Without hosts it takes every request of its class, since a wildcard host covers only one label.
  ingress: { enabled: false, className: '', annotations: {}, hosts: [], tls: [] }
  # Unreleased versions have the same hosts. Give them a class of their own that only your people can reach.
  previewIngress: { enabled: false, className: '', annotations: {}, hosts: [], tls: [] }

providers:
  # Passed to every provider.
  environment: default
  # Where providers run. It must be among `namespaces`, if those are limited.
  namespace: windlass-system
  # A ClusterRole to give every provider, beyond leader election.
  clusterRole: ''

supplyChains:
  # Let only those who may create Jobs in a namespace write its Workloads, Deliverables and Runnables.
  checkAuthors: false
  # For templates with spec.ytt: an image that has the program at this path, statically linked, and `cp`.
  ytt: { image: '', path: /usr/local/bin/ytt }

apps:
  # Packages that may run besides the bundled ones: name, name@range or @scope/*.
  allowedProvisioners: []
  # By default the public npm registry.
  registry: ''
  # An .npmrc with that registry's credentials.
  npmrc: { secret: '', key: .npmrc }
  provisionerMemoryMib: 512

# The task queues that workflow steps may use, and the Kubernetes namespaces that may use each.
#   - { name: inventory, temporalNamespace: platform, taskQueue: inventory, namespaces: [shop] }
workflowTargets: []

notifications:
  # Who is told when an object needs a person. Each URL is in a Secret of the release's namespace.
  #   - { name: platform, format: slack, urlSecret: { name: slack-webhook, key: url }, namespaces: [production] }
  receivers: []

# Each `…From` is a list of NetworkPolicy peers.
networkPolicy:
  enabled: true
  # Who may read /metrics. Empty means nobody.
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
  # Who may reach released versions. Empty means anybody.
  publicFrom: []
  # Who may reach unreleased versions. Empty means nobody.
  previewFrom: []
  # Who may reach the evaluation Temporal and its UI, besides Windlass. Empty means nobody.
  temporalFrom: []
  # NetworkPolicy egress rules for the API server, Temporal, the state store and the npm registry. If there are any,
  # nothing else is allowed but DNS and the traffic between Windlass's own parts and to the components of Systems.
  egress: []

monitoring:
  # These two need the Prometheus Operator.
  podMonitor: { enabled: false, labels: {} }
  rules: { enabled: false, labels: {} }
  # A ConfigMap for Grafana's sidecar.
  dashboard: { enabled: false, labels: { grafana_dashboard: '1' } }
