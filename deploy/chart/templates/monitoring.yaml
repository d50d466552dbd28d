{{- /* Takes (list $ values-of-the-object). */}}
{{- define "windlass.monitoringMetadata" -}}
{{- $metadata := include "windlass.metadata" (list (index . 0) "windlass") | fromYaml }}
{{- merge $metadata (pick (index . 1) "labels") | toYaml }}
{{- end }}

{{- with .Values.monitoring }}
{{- if .podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "windlass.monitoringMetadata" (list $ .podMonitor) | nindent 2 }}
spec:
  # The alert rules and the dashboard look for job="windlass" and the label component.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: { app.kubernetes.io/name: windlass }
  podMetricsEndpoints:
    - port: metrics
      relabelings:
        - { action: replace, sourceLabels: [__meta_kubernetes_pod_container_name], targetLabel: component }
{{- end }}
{{- if .rules.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "windlass.monitoringMetadata" (list $ .rules) | nindent 2 }}
spec:
  {{- $.Files.Get "monitoring/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "windlass.monitoringMetadata" (list $ .dashboard) | nindent 2 }}
data:
  windlass.json: {{ $.Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
{{- end }}
