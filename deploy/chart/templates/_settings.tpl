{{/* The environment of each process, and the files that it names. */}}

{{/* Takes a dict, and leaves out what is empty. Kubernetes would expand $(NAME) in a value. */}}
{{- define "windlass.variables" -}}
{{- range $name, $value := . }}
{{- if $value }}
- { name: {{ $name }}, value: {{ toString $value | replace "$" "$$" | quote }} }
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list name { secret, key }). */}}
{{- define "windlass.secretVariable" -}}
{{- $from := index . 1 }}
{{- if $from.secret }}
- name: {{ index . 0 }}
  valueFrom: { secretKeyRef: { name: {{ quote $from.secret }}, key: {{ quote $from.key }} } }
{{- end }}
{{- end }}

{{- define "windlass.env.common" -}}
- { name: WINDLASS_HEALTH_ADDRESS, value: '0.0.0.0:9090' }
{{- include "windlass.variables" (dict
  "WINDLASS_LOG_LEVEL" .Values.logLevel
  "WINDLASS_NAMESPACES" (join "," .Values.namespaces)
  "WINDLASS_LEASE_NAMESPACE" .Release.Namespace) }}
{{- end }}

{{- define "windlass.env.temporal" -}}
{{- with .Values.temporal }}
{{- include "windlass.variables" (dict
  "WINDLASS_FAMILIES" (include "windlass.families" $)
  "TEMPORAL_ADDRESS" (.address | default (printf "windlass-temporal.%s.svc:7233" $.Release.Namespace))
  "TEMPORAL_NAMESPACE" .namespace
  "TEMPORAL_API_KEY_PATH" (and .apiKey.secret (print "/etc/windlass/temporal-api-key/" .apiKey.key))
  "TEMPORAL_TLS" .tls.enabled
  "TEMPORAL_TLS_SERVER_NAME" .tls.serverName
  "TEMPORAL_TLS_CLIENT_CERT_PATH" (and .tls.clientSecret "/etc/windlass/temporal-client/tls.crt")
  "TEMPORAL_TLS_CLIENT_KEY_PATH" (and .tls.clientSecret "/etc/windlass/temporal-client/tls.key")
  "TEMPORAL_TLS_SERVER_CA_CERT_PATH" (and .tls.ca.secret (print "/etc/windlass/temporal-ca/" .tls.ca.key))) }}
{{- end }}
{{- end }}

{{- define "windlass.env.watcher" -}}
{{- include "windlass.env.temporal" . }}
- { name: WINDLASS_LEADER_ELECTION, value: 'true' }
{{- end }}

{{- define "windlass.env.worker" -}}
{{- include "windlass.env.temporal" . }}
{{- with .Values }}
{{- include "windlass.variables" (dict
  "WINDLASS_TEMPORAL_UI" .temporal.ui
  "WINDLASS_ALLOW_CLUSTER_SCOPED" .allowClusterScoped
  "WINDLASS_RECEIVERS" (and .notifications.receivers (toJson .notifications.receivers))
  "WINDLASS_WORKFLOW_TARGETS" (and .workflowTargets (toJson .workflowTargets))
  "WINDLASS_ENVIRONMENT" .providers.environment
  "WINDLASS_PROVIDER_NAMESPACE" .providers.namespace
  "WINDLASS_PROVIDER_CLUSTER_ROLE" .providers.clusterRole
  "WINDLASS_GATEWAY_URL" .gateway.url
  "WINDLASS_GATEWAY_PREVIEW_URL" .gateway.previewUrl
  "WINDLASS_GATEWAY_INTERNAL_URL" (printf "http://windlass-gateway-internal.%s.svc" $.Release.Namespace)
  "WINDLASS_ALLOW_PROVISIONERS" (join "," .apps.allowedProvisioners)
  "WINDLASS_PROVISIONER_REGISTRY" .apps.registry
  "WINDLASS_PROVISIONER_NPMRC" (and .apps.npmrc.secret (print "/etc/windlass/npm/" .apps.npmrc.key))
  "WINDLASS_PROVISIONER_MEMORY" (int .apps.provisionerMemoryMib)
  "PATH" (and .supplyChains.ytt.image "/usr/local/bin:/usr/bin:/bin:/opt/ytt")) }}
{{- end }}
{{- end }}

{{- define "windlass.env.gateway" }}
- { name: WINDLASS_GATEWAY_BIND, value: 0.0.0.0 }
- name: WINDLASS_GATEWAY_ADVERTISE
  valueFrom: { fieldRef: { fieldPath: status.podIP } }
{{- include "windlass.secretVariable" (list "WINDLASS_STATE_STORE_URL" .Values.gateway.stateStore) }}
{{- end }}

{{/* Takes (list $ part). A variable in the part's own `env` takes the place of the chart's. */}}
{{- define "windlass.env" -}}
{{- $ := index . 0 }}
{{- $own := (index $.Values (index . 1)).env | default list }}
{{- $given := dict }}
{{- range $own }}{{ $_ := set $given .name true }}{{ end }}
{{- range print (include "windlass.env.common" $) (include (print "windlass.env." (index . 1)) $) | fromYamlArray }}
{{- if not (hasKey $given .name) }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- range $own }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{/* Takes (list $ part). Gives the Secret for each folder in /etc/windlass. */}}
{{- define "windlass.secretFolders" -}}
{{- $values := (index . 0).Values }}
{{- $part := index . 1 }}
{{- if ne $part "gateway" }}
{{ with $values.temporal.apiKey.secret }}temporal-api-key: {{ quote . }}{{ end }}
{{ with $values.temporal.tls.clientSecret }}temporal-client: {{ quote . }}{{ end }}
{{ with $values.temporal.tls.ca.secret }}temporal-ca: {{ quote . }}{{ end }}
{{- end }}
{{- if eq $part "worker" }}
{{ with $values.apps.npmrc.secret }}npm: {{ quote . }}{{ end }}
{{- end }}
{{- end }}
