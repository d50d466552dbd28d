{{- /*
CRDs are templates, because Helm never upgrades those in crds/. They outlast the release, since deleting one deletes its
objects. So do the policies that check authors, or an object could be written unchecked before the next install, and
the roles of what Windlass has left running.
*/}}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
{{- $_ := set $keep "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{- $labels := include "windlass.labels" . | fromYaml }}

{{- range $family := include "windlass.families" . | splitList "," }}
{{- $data := $.Files.Get (printf "generated/%s.yaml" $family) | fromYaml }}

{{- range $data.kept }}
{{- if eq .kind "CustomResourceDefinition" }}
{{- /* A Windlass that is started by hand reads here where the release has its Lease. */}}
{{- $_ := mergeOverwrite .metadata (dict "annotations" (dict "windlass.dev/lease-namespace" $.Release.Namespace)) }}
{{- end }}
---
{{ mergeOverwrite . (dict "metadata" (dict "labels" $labels "annotations" $keep)) | toYaml }}
{{- end }}

{{- /* These are not kept, or switching the setting off would not remove them. */}}
{{- if $.Values.supplyChains.checkAuthors }}
{{- range $data.authors }}
---
{{ mergeOverwrite . (dict "metadata" (dict "labels" $labels)) | toYaml }}
{{- end }}
{{- end }}

{{- if $.Values.namespaceGuard }}
{{- range $data.guard }}
{{- if and $.Values.namespaces (eq .kind "ValidatingAdmissionPolicyBinding") }}
{{- $served := dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" $.Values.namespaces }}
{{- $_ := set .spec "matchResources" (dict "namespaceSelector" (dict "matchExpressions" (list $served))) }}
{{- end }}
---
{{ mergeOverwrite . (dict "metadata" (dict "labels" $labels)) | toYaml }}
{{- end }}
{{- end }}
{{- end }}
