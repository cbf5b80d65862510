{{/* The number in the title of a CRD's schema; empty for Kamaji's, and for those of release 0.1.0. */}}
{{- define "kamaji-crds.revision" -}}
{{- regexFind "[0-9]+" (dig "schema" "openAPIV3Schema" "title" "" (first .spec.versions)) }}
{{- end }}
