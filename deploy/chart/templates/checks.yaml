{{- /* What the schema cannot say in plain words. */}}
{{- with .Values.temporal }}
{{- if not (or .address .evaluation.enabled) }}
{{- fail "Set temporal.address, or temporal.evaluation.enabled=true to try Windlass with a Temporal of its own." }}
{{- end }}
{{- if and .evaluation.enabled (or .address .apiKey.secret .tls.enabled .tls.serverName .tls.clientSecret .tls.ca.secret) }}
{{- fail "temporal.evaluation.enabled takes no temporal.address, temporal.apiKey or temporal.tls." }}
{{- end }}
{{- end }}

{{- if not (regexMatch "^([^@\\s]*/)?[^/:@\\s]+$" (.Values.image.repository | default "")) }}
{{- fail "image.repository takes an image's name alone. Its tag goes in image.tag, or its digest in image.digest." }}
{{- end }}

{{- with .Values }}
{{- if regexMatch "^https?://(\\[|[\\d.]+(:|$))" (.gateway.url | default "") }}
{{- fail "gateway.url needs a domain name, not an address: the Systems' default hosts are beneath it." }}
{{- end }}
{{- if and .namespaces .families.providers (not (has .providers.namespace .namespaces)) }}
{{- fail (printf "Providers run in %s. Add it to `namespaces`, or set families.providers=false." .providers.namespace) }}
{{- end }}
{{- if and .families.providers (eq .providers.namespace $.Release.Namespace) }}
{{- fail "Providers could read Windlass's Secrets and take its Leases. Install it outside providers.namespace." }}
{{- end }}
{{- if and .families.systems .gateway.ingress.enabled (not .gateway.url) }}
{{- fail "gateway.ingress needs gateway.url, beneath whose domain Systems get their hosts." }}
{{- end }}
{{- if and .families.systems .gateway.previewIngress.enabled }}
{{- if or (not .gateway.previewIngress.className) (and .gateway.ingress.enabled (eq .gateway.previewIngress.className .gateway.ingress.className)) }}
{{- fail "gateway.previewIngress needs a className of its own, or unreleased versions would be public." }}
{{- end }}
{{- if and .gateway.ingress.enabled (not .gateway.ingress.className) }}
{{- fail "gateway.previewIngress needs gateway.ingress.className too, since the cluster's default class may be the same." }}
{{- end }}
{{- if and .networkPolicy.enabled (not .networkPolicy.previewFrom) }}
{{- fail "gateway.previewIngress needs networkPolicy.previewFrom, to let its ingress controller in." }}
{{- end }}
{{- end }}
{{- end }}
