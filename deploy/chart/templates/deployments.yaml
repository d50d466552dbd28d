{{- range $part := include "windlass.parts" . | splitList "," }}
{{- $own := index $.Values $part }}
{{- $name := print "windlass-" $part }}
{{- $selector := include "windlass.selector" $part | fromYaml }}
{{- $secrets := include "windlass.secretFolders" (list $ $part) | fromYaml }}
{{- $ytt := and (eq $part "worker") $.Values.families.supplyChains $.Values.supplyChains.ytt.image }}
{{- $probed := eq $part "gateway" | ternary "internal" "metrics" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "windlass.metadata" (list $ $name) | nindent 2 }}
  {{- with $own.serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "windlass.metadata" (list $ $name) | nindent 2 }}
spec:
  maxUnavailable: 1
  # While Temporal is away no pod is ready, which must not hold up the drain of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{ toJson $selector }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "windlass.metadata" (list $ $name) | nindent 2 }}
    app.kubernetes.io/component: {{ $part }}
spec:
  {{- if hasKey $own "replicas" }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ merge (include "windlass.labels" $ | fromYaml) $selector ($own.podLabels | default dict) | toJson }}
      {{- with $own.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "windlass.podBasics" (list $ $own) | nindent 6 }}
      # Node.js is then not process 1, which ignores a SIGTERM that comes before its handler, and inherits orphans.
      shareProcessNamespace: true
      terminationGracePeriodSeconds: {{ eq $part "gateway" | ternary 60 30 }}
      topologySpreadConstraints:
        {{- range $own.topologySpreadConstraints }}
        - {{ merge (deepCopy .) (dict "labelSelector" (dict "matchLabels" $selector)) | toJson }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{ toJson $selector }}
        {{- end }}
        {{- end }}
      {{- if $ytt }}
      initContainers:
        - name: ytt
          image: {{ quote $ytt }}
          # It runs again after a reboot of the node, and then finds a copy that may be read-only.
          command: [cp, -f, {{ quote $.Values.supplyChains.ytt.path }}, /mnt/ytt]
          securityContext: {{- include "windlass.containerSecurity" $ | nindent 12 }}
          resources: {{ toJson $own.resources }}
          volumeMounts:
            - { name: ytt, mountPath: /mnt }
      {{- end }}
      containers:
        - name: {{ $part }}
          image: {{ include "windlass.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args: [{{ $part }}]
          env:
            {{- include "windlass.env" (list $ $part) | trim | nindent 12 }}
          ports:
            - { name: metrics, containerPort: 9090 }
            {{- if eq $part "gateway" }}
            - { name: public, containerPort: 8080 }
            - { name: preview, containerPort: 8081 }
            - { name: internal, containerPort: 8082 }
            {{- end }}
          startupProbe:
            httpGet: { path: /healthz, port: {{ $probed }} }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /healthz, port: {{ $probed }} }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: {{ $probed }} }
            periodSeconds: 3
            timeoutSeconds: 3
          {{- if eq $part "gateway" }}
          lifecycle:
            # Proxies hear that a pod is going only after it does.
            preStop: { sleep: { seconds: 5 } }
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext: {{- include "windlass.containerSecurity" $ | nindent 12 }}
          resources: {{ toJson $own.resources }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- range $folder, $_ := $secrets }}
            - { name: {{ $folder }}, mountPath: /etc/windlass/{{ $folder }}, readOnly: true }
            {{- end }}
            {{- if $ytt }}
            - { name: ytt, mountPath: /opt/ytt, readOnly: true }
            {{- end }}
            {{- range $own.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- range $folder, $secret := $secrets }}
        - { name: {{ $folder }}, secret: { secretName: {{ quote $secret }} } }
        {{- end }}
        {{- if $ytt }}
        - { name: ytt, emptyDir: {} }
        {{- end }}
        {{- range $own.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
