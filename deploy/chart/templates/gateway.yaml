{{- if .Values.families.systems }}
{{- $gateway := .Values.gateway }}

{{- /* One Service for each listener, so that a load balancer for the public one exposes no other. */}}
{{- range $listener, $name := dict "public" "windlass-gateway" "preview" "windlass-gateway-preview" "internal" "windlass-gateway-internal" }}
{{- $service := eq $listener "public" | ternary $gateway.service dict }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "windlass.metadata" (list $ $name) | nindent 2 }}
  {{- with $service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $service.type | default "ClusterIP" }}
  selector: {{- include "windlass.selector" "gateway" | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: {{ $listener }} }
{{- end }}

{{- range $name, $ingress := dict "windlass-gateway" $gateway.ingress "windlass-gateway-preview" $gateway.previewIngress }}
{{- if $ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "windlass.metadata" (list $ $name) | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tls }}
  tls: {{ toJson . }}
  {{- end }}
  rules:
    {{- range $ingress.hosts | default (list "") }}
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}, port: { name: http } } }
      {{- with . }}
      host: {{ quote . }}
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
