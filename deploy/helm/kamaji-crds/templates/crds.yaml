{{- /* Helm deletes what an upgrade omits, so a chart that was fetched in part must not render. */}}
{{- range list "archivelistings" "backuplocations" "datastores" "kubeconfiggenerators" "tenantbackups" "tenantbackupschedules" "tenantclasses" "tenantcontrolplanes" "tenantrestores" }}
{{- $path := printf "definitions/%s.kamaji.clastix.io.yaml" . }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- if not $crd.spec }}
{{- fail (printf "%s is missing from this copy of the chart, or damaged: fetch the chart again" $path) }}
{{- end }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" $crd.metadata.name }}
{{- if gt (include "kamaji-crds.revision" . | atoi) (include "kamaji-crds.revision" $crd | atoi) }}
{{- fail (printf "the cluster's CRD %s is newer than this chart's, which would prune fields from every stored object: keep this release at the newer chart" $crd.metadata.name) }}
{{- end }}
{{- end }}
---
{{ toYaml $crd }}
{{- end }}
