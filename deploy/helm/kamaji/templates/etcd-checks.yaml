{{- /* Renders nothing. An upgrade that would put a second, empty etcd behind the DataStore stops here. */}}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- if and $etcd.deploy (not (include "kamaji.kept.statefulSet" .)) }}
{{- $query := dict "root" . "apiVersion" "apps/v1" "kind" "StatefulSet" "namespace" .Release.Namespace }}
{{- range (include "kamaji.releaseObjects" $query | fromJson).items }}
{{- $set := . }}
{{- range (first .spec.template.spec.containers).args }}
{{- if hasPrefix "--initial-cluster=" . }}
{{- $members := splitList "," . | len }}
{{- if ne $set.metadata.name (include "kamaji.etcd.fullname" $) }}
{{- fail (printf "kamaji-etcd.fullnameOverride: this release's etcd is named %s, and under another name it would start empty" $set.metadata.name) }}
{{- end }}
{{- if not (contains (printf ".%s:" (include "kamaji.etcd.domain" $)) .) }}
{{- fail (printf "kamaji-etcd.clusterDomain: the members of %s know each other under another domain, which cannot be changed" $set.metadata.name) }}
{{- end }}
{{- /* A StatefulSet that has been scaled to the new size is one whose members someone has changed by hand. */}}
{{- if not (has (int $etcd.replicas) (list $members (int $set.spec.replicas))) }}
{{- fail (printf "kamaji-etcd.replicas: the chart neither adds nor removes members, and new ones would form a second, empty etcd; set it back to %d. For another size, migrate the tenants to a new DataStore" $members) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
