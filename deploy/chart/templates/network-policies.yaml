{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
{{- $peer := dict }}
{{- range list "watcher" "worker" "gateway" "temporal" }}
{{- $_ := set $peer . (dict "podSelector" (dict "matchLabels" (include "windlass.selector" . | fromYaml))) }}
{{- end }}
{{- $common := .Files.Get "generated/common.yaml" | fromYaml }}
{{- $isComponent := dict "matchExpressions" (list (dict "key" $common.componentLabel "operator" "Exists")) }}
{{- $components := dict "namespaceSelector" dict "podSelector" $isComponent }}

{{- range $part := include "windlass.parts" . | splitList "," }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "windlass.metadata" (list $ (print "windlass-" $part)) | nindent 2 }}
spec:
  podSelector: {{ toJson (get $peer $part).podSelector }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  {{- /* A rule with an empty `from` would let anybody in. */}}
  ingress:
    {{- with $policy.metricsFrom }}
    - ports: [{ port: 9090 }]
      from: {{ toJson . }}
    {{- end }}
    {{- if eq $part "gateway" }}
    - ports: [{ port: 8080 }]
      {{- with $policy.publicFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- with $policy.previewFrom }}
    - ports: [{ port: 8081 }]
      from: {{ toJson . }}
    {{- end }}
    - ports: [{ port: 8082 }]
      from: {{ list $peer.worker $components | toJson }}
    {{- end }}
  {{- if $policy.egress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- if eq $part "gateway" }}
    - to: {{ list $components | toJson }}
    {{- else if $.Values.temporal.evaluation.enabled }}
    - ports: [{ port: 7233 }]
      to: {{ list $peer.temporal | toJson }}
    {{- end }}
    {{- if and (eq $part "worker") $.Values.families.systems }}
    - ports: [{ port: 8082 }]
      to: {{ list $peer.gateway | toJson }}
    {{- end }}
    {{- range $policy.egress }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if .Values.temporal.evaluation.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "windlass.metadata" (list $ "windlass-temporal") | nindent 2 }}
spec:
  podSelector: {{ toJson $peer.temporal.podSelector }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 7233 }]
      from: {{ list $peer.watcher $peer.worker | toJson }}
    {{- with $policy.temporalFrom }}
    - ports: [{ port: 7233 }, { port: 8233 }]
      from: {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
