{{- /* Takes (list $ part name namespace rules): a Role and its binding, or without a namespace a ClusterRole. */}}
{{- define "windlass.grant" }}
{{- $ := index . 0 }}
{{- $namespace := index . 3 }}
{{- $kind := empty $namespace | ternary "ClusterRole" "Role" }}
{{- $metadata := dict "name" (printf "windlass-%s-%s" (index . 1) (index . 2)) "labels" (include "windlass.labels" $ | fromYaml) }}
{{- if $namespace }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
{{- if index . 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  {{- range index . 4 }}
  - {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $metadata.name }} }
subjects:
  - { kind: ServiceAccount, namespace: {{ quote $.Release.Namespace }}, name: windlass-{{ index . 1 }} }
{{- end }}
{{- end }}

{{- $common := .Files.Get "generated/common.yaml" | fromYaml }}
{{- range $part := list "watcher" "worker" }}
{{- include "windlass.grant" (list $ $part "binding" "" $common.binding.cluster) }}
{{- include "windlass.grant" (list $ $part "binding" $.Release.Namespace $common.binding.home) }}
{{- end }}
{{- include "windlass.grant" (list $ "watcher" "election" .Release.Namespace $common.election) }}

{{- with .Values.notifications.receivers }}
{{- $names := list }}
{{- range . }}{{ $names = append $names .urlSecret.name }}{{ end }}
{{- $rule := dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (uniq $names) "verbs" (list "get") }}
{{- include "windlass.grant" (list $ "worker" "receivers" $.Release.Namespace (list $rule)) }}
{{- end }}

{{- range $family := include "windlass.families" . | splitList "," }}
{{- $data := $.Files.Get (printf "generated/%s.yaml" $family) | fromYaml }}
{{- $name := kebabcase $family }}

{{- range $part, $rights := $data.rights }}
{{- $cluster := $rights.cluster }}
{{- if $.Values.allowClusterScoped }}{{ $cluster = concat $cluster ($rights.clusterScopedWrites | default list) }}{{ end }}
{{- if and (eq $family "providers") (eq $part "worker") $.Values.providers.clusterRole }}
{{- $bind := dict "apiGroups" (list "rbac.authorization.k8s.io") "resources" (list "clusterroles") "verbs" (list "bind") }}
{{- $cluster = append $cluster (set $bind "resourceNames" (list $.Values.providers.clusterRole)) }}
{{- end }}
{{- if not $.Values.namespaces }}
{{- $cluster = concat $cluster $rights.namespaced }}
{{- end }}
{{- include "windlass.grant" (list $ $part $name "" $cluster) }}
{{- range $.Values.namespaces }}
{{- include "windlass.grant" (list $ $part $name . $rights.namespaced) }}
{{- end }}
{{- include "windlass.grant" (list $ $part (print $name "-leases") $.Release.Namespace $rights.home) }}
{{- end }}

{{- range $role, $rules := $data.users }}
{{- if and $.Values.aggregateRoles $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: windlass-{{ $name }}-{{ $role }}
  labels:
    {{- include "windlass.labels" $ | nindent 4 }}
    {{- /* view is itself a part of edit, and edit of admin. */}}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: 'true'
rules:
  {{- range $rules }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
