{{/* Names are fixed, because CRDs and admission policies allow a cluster only one release. */}}

{{- define "windlass.labels" -}}
app.kubernetes.io/name: windlass
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the name of a part. */}}
{{- define "windlass.selector" -}}
app.kubernetes.io/name: windlass
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes (list $ name), for an object in the release's namespace. */}}
{{- define "windlass.metadata" -}}
{{- $ := index . 0 -}}
name: {{ index . 1 }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "windlass.labels" $ | nindent 2 }}
{{- end }}

{{/* The families that are on, joined by commas. */}}
{{- define "windlass.families" -}}
{{- $on := list -}}
{{- range $name, $enabled := .Values.families }}{{ if $enabled }}{{ $on = append $on $name }}{{ end }}{{ end -}}
{{- if not .Values.families.appDeployments }}{{ $on = without $on "environments" }}{{ end -}}
{{- join "," $on | required "Switch on at least one of `families`." -}}
{{- end }}

{{/* The processes that run, joined by commas. */}}
{{- define "windlass.parts" -}}
watcher,worker{{ if .Values.families.systems }},gateway{{ end }}
{{- end }}

{{- define "windlass.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end -}}
{{- end }}

{{- define "windlass.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: { drop: [ALL] }
{{- end }}

{{/* Takes (list $ values-of-a-part). */}}
{{- define "windlass.podBasics" -}}
{{- $ := index . 0 -}}
{{- $own := pick (index . 1) "nodeSelector" "tolerations" "affinity" "priorityClassName" -}}
{{- /* A Service's variables would be taken for settings: windlass-gateway gives WINDLASS_GATEWAY_PORT. */ -}}
enableServiceLinks: false
securityContext: {{ toJson $.Values.podSecurityContext }}
{{- range $name, $value := merge $own (pick $.Values "imagePullSecrets") }}
{{- if $value }}
{{ $name }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}
