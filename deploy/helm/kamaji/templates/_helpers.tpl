{{/* Names and selectors equal Kamaji's, because a selector cannot be changed on a live workload. */}}

{{- define "kamaji.fullnameOf" -}}
{{- $name := .values.nameOverride | default .chart }}
{{- $derived := ternary .release (printf "%s-%s" .release $name) (contains $name .release) }}
{{- .values.fullnameOverride | default $derived | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "kamaji.releaseLabels" -}}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "kamaji.fullname" -}}
{{- include "kamaji.fullnameOf" (dict "values" .Values "chart" .Chart.Name "release" .Release.Name) }}
{{- end }}

{{- define "kamaji.selector" -}}
app.kubernetes.io/name: {{ .Values.nameOverride | default .Chart.Name | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: controller-manager
{{- end }}

{{- define "kamaji.labels" -}}
{{ include "kamaji.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{ include "kamaji.releaseLabels" . }}
{{- end }}

{{/* Takes the root and a component. Kamaji's chart gives some objects their own, and people select by it. */}}
{{- define "kamaji.labelsOf" -}}
{{- set (include "kamaji.labels" (first .) | fromYaml) "app.kubernetes.io/component" (last .) | toYaml }}
{{- end }}

{{- define "kamaji.serviceAccountName" -}}
{{- .Values.serviceAccount.name | default (ternary (include "kamaji.fullname" .) "default" .Values.serviceAccount.create) }}
{{- end }}

{{- define "kamaji.waker.name" -}}
{{ include "kamaji.fullname" . | trunc 57 | trimSuffix "-" }}-waker
{{- end }}

{{- define "kamaji.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Takes the root and a path. Helm itself gives an empty text for a file that is missing. */}}
{{- define "kamaji.file" -}}
{{- (first .).Files.Get (last .) | required (printf "%s is missing from this copy of the chart: fetch the chart again" (last .)) }}
{{- end }}

{{/* The port of a bind address; empty for "0". */}}
{{- define "kamaji.port" -}}
{{- regexFind ":[1-9][0-9]*$" (toString .) | trimPrefix ":" }}
{{- end }}

{{/* The non-empty entries of a dict, as YAML. */}}
{{- define "kamaji.fields" -}}
{{- $fields := dict }}
{{- range $key, $value := . }}{{ if $value }}{{ $_ := set $fields $key $value }}{{ end }}{{ end }}
{{- if $fields }}{{ toYaml $fields }}{{ end }}
{{- end }}

{{/* With these, finalizers can be removed, and objects deleted, while no operator answers. */}}
{{- define "kamaji.onlySpecChanges" -}}
matchConditions:
  - name: not-being-deleted
    expression: "oldObject == null || !has(oldObject.metadata.deletionTimestamp)"
  - name: spec-changed
    expression: "oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec"
{{- end }}

{{- define "kamaji.etcd.fullname" -}}
{{- include "kamaji.fullnameOf" (dict "values" (index .Values "kamaji-etcd") "chart" "kamaji-etcd" "release" .Release.Name) }}
{{- end }}

{{- define "kamaji.etcd.selector" -}}
app.kubernetes.io/name: {{ (index .Values "kamaji-etcd").nameOverride | default "kamaji-etcd" | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "kamaji.etcd.labels" -}}
{{ include "kamaji.etcd.selector" . }}
{{ include "kamaji.releaseLabels" . }}
{{- end }}

{{- define "kamaji.etcd.serviceAccountName" -}}
{{- $account := (index .Values "kamaji-etcd").serviceAccount }}
{{- $account.name | default (ternary (include "kamaji.etcd.fullname" .) "default" $account.create) }}
{{- end }}

{{/* Two fifths of the volume by default: a defragmentation writes a second copy, and the log needs room too. */}}
{{- define "kamaji.etcd.quota" -}}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- $size := toString $etcd.persistentVolumeClaim.size }}
{{- $units := dict "Ti" 1099511627776 "Gi" 1073741824 "Mi" 1048576 "T" 1000000000000 "G" 1000000000 "M" 1000000 }}
{{- $unit := regexFind "[A-Za-z]*$" $size }}
{{- if $etcd.quotaBackendBytes }}
{{- int64 $etcd.quotaBackendBytes }}
{{- else if hasKey $units $unit }}
{{- min 8589934592 (mulf (trimSuffix $unit $size | float64) (index $units $unit) 0.4 | int64) }}
{{- else }}
{{- fail "kamaji-etcd.persistentVolumeClaim.size must be a size such as 8Gi" }}
{{- end }}
{{- end }}

{{/* What follows a member's name in its DNS name. */}}
{{- define "kamaji.etcd.domain" -}}
{{ include "kamaji.etcd.fullname" . }}.{{ .Release.Namespace }}.svc.{{ (index .Values "kamaji-etcd").clusterDomain }}
{{- end }}

{{/*
After --reuse-values Helm reads the earlier chart's defaults in place of values.yaml, on that upgrade and on later ones.
This puts back what they lack, and replaces resources that nobody chose. ChartIT holds it equal to values.yaml.
*/}}
{{- define "kamaji.completeValues" -}}
{{- $api := .Values.clusterApi | default dict }}
{{- range $key, $value := dict "enabled" true "featureGates" dict "dynamicInfrastructureClusters" list "leaseNamespace" ""
  "kubeadmBootstrapAccount" "capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager" }}
{{- if kindIs "invalid" (index $api $key) }}{{ $_ := set $api $key $value }}{{ end }}
{{- end }}
{{- $_ := set .Values "clusterApi" $api }}
{{- $waker := .Values.waker | default dict }}
{{- range $key, $value := dict "enabled" true "replicas" 2 "drainSeconds" 30 "extraArgs" list
  "resources" (fromYaml "{requests: {cpu: 50m, memory: 96Mi}, limits: {memory: 512Mi}}") }}
{{- if kindIs "invalid" (index $waker $key) }}{{ $_ := set $waker $key $value }}{{ end }}
{{- end }}
{{- $_ := set .Values "waker" $waker }}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- $current := and (hasKey ($etcd.alerts | default dict) "annotations") (hasKey ($etcd.serviceMonitor | default dict) "targetLabels") }}
{{- if and (hasKey $etcd "persistentVolumeClaim") (hasKey $etcd "podSecurityContext") (not $current) }}
{{- /* Release 0.1.0's quota filled its whole volume, and its probe killed a member that was defragmenting. */}}
{{- if eq (toString $etcd.quotaBackendBytes) "8589934592" }}
{{- $_ := set $etcd "quotaBackendBytes" "" }}
{{- end }}
{{- if deepEqual $etcd.livenessProbe (fromYaml "{httpGet: {path: /livez, port: metrics}, periodSeconds: 10, timeoutSeconds: 15, failureThreshold: 3}") }}
{{- $_ := set $etcd.livenessProbe "failureThreshold" 60 }}
{{- end }}
{{- end }}
{{- include "kamaji.singleChart.translate" . }}
{{- if not (and (hasKey .Values "installCRDs") (hasKey .Values "webhook")) }}
{{- $defaults := dict
  "installCRDs" true
  "webhook" (dict "existingSecret" "")
  "javaOptions" "-XX:MaxRAMPercentage=50 -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError"
  "startupProbe" (fromYaml "{httpGet: {path: /healthz, port: healthcheck}, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 180}") }}
{{- range $key, $value := $defaults }}
{{- if not (hasKey $.Values $key) }}{{ $_ := set $.Values $key $value }}{{ end }}
{{- end }}
{{- if deepEqual .Values.resources (fromYaml "{requests: {cpu: 100m, memory: 20Mi}, limits: {cpu: 200m, memory: 100Mi}}") }}
{{- $_ := set .Values "resources" (fromYaml "{requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}") }}
{{- end }}
{{- end }}
{{- end }}
