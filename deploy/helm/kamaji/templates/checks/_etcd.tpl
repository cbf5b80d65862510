{{/* The values for etcd, and upgrades that would put a second, empty etcd behind a DataStore. */}}

{{/* The values of Kamaji's chart 1.0.0 describe what that chart has made, and can make nothing new. */}}
{{- define "kamaji.check.singleChartValues" -}}
{{- $deploys := (index .Values "kamaji-etcd").deploy }}
{{- if and $deploys (eq (toString (.Values.etcd).deploy) "false") }}
etcd.deploy has another name in this chart: to run without an etcd, set kamaji-etcd.deploy=false
{{- if include "kamaji.hasStatefulSet" . }}; to keep this release's, set etcd.deploy=null{{ end }}
{{- end }}
{{- if not (or (include "kamaji.kept.statefulSet" .) (and .Release.IsUpgrade (not $deploys))) }}
{{- range omit (.Values.etcd | default dict) "deploy" | keys | sortAlpha }}
etcd.{{ . }} is a value of Kamaji's chart 1.0.0: describe a new etcd under kamaji-etcd, and one of your own in a DataStore; see docs/reference/chart.md
{{- end }}
{{- if .Values.datastore }}
datastore is a value of Kamaji's chart 1.0.0: for a store of your own, apply a DataStore, name it in defaultDatastoreName, and set kamaji-etcd.deploy=false
{{- end }}
{{- include "kamaji.check.unknown" (list "" (pick .Values "cfssl")) }}
{{- end }}
{{- end }}

{{- define "kamaji.check.etcdValues" -}}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- if $etcd.deploy }}
{{- if eq (toString $etcd.enabled) "false" }}
kamaji-etcd.enabled is not this chart's switch: to run without an etcd, set kamaji-etcd.deploy=false
{{- end }}
{{- include "kamaji.check.unknown" (list "kamaji-etcd." (omit $etcd "enabled" "global"
  "affinity" "alerts" "autoCompactionMode" "autoCompactionRetention" "certManager"
  "clientPort" "clusterDomain" "datastore" "deploy" "extraArgs" "fullnameOverride" "image"
  "imagePullSecrets" "jobs" "livenessProbe" "metricsPort" "nameOverride" "nodeSelector" "peerApiPort"
  "persistentVolumeClaim" "podAnnotations" "podLabels" "podSecurityContext" "priorityClassName"
  "quotaBackendBytes" "replicas" "resources" "securityContext" "selfSignedCertificates" "serviceAccount"
  "serviceMonitor" "snapshotCount" "tolerations" "topologySpreadConstraints")) }}
{{- if and ($etcd.certManager).enabled ($etcd.selfSignedCertificates).enabled }}
kamaji-etcd.certManager.enabled and kamaji-etcd.selfSignedCertificates.enabled exclude each other; set one to false
{{- end }}
{{- if lt (int $etcd.replicas) 1 }}
kamaji-etcd.replicas must be at least 1; set kamaji-etcd.deploy=false to run without it
{{- end }}
{{- /* These describe an etcd that Kamaji's chart made, and can make no new one. */}}
{{- if not (include "kamaji.kept.statefulSet" .) }}
{{- if not (hasKey $etcd "persistentVolumeClaim") }}
kamaji-etcd lacks the defaults for a new etcd: upgrade with --reset-then-reuse-values in place of --reuse-values
{{- end }}
{{- if $etcd.jobs }}
kamaji-etcd.jobs is not a value for a new etcd, which needs no Job: remove it
{{- end }}
{{- range list "certManager" "selfSignedCertificates" }}
{{- if (index $etcd .).enabled }}
kamaji-etcd.{{ . }}.enabled: the operator issues and renews etcd's certificates itself; set it to false. To take over an etcd, Helm must see it: use helm upgrade, or --dry-run=server
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "kamaji.check.runningEtcd" -}}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- if and $etcd.deploy (not (include "kamaji.kept.statefulSet" .)) }}
{{- $query := dict "root" . "apiVersion" "apps/v1" "kind" "StatefulSet" "namespace" .Release.Namespace }}
{{- range $set := (include "kamaji.releaseObjects" $query | fromJson).items }}
{{- $name := $set.metadata.name }}
{{- range (first $set.spec.template.spec.containers).args }}
{{- if hasPrefix "--initial-advertise-peer-urls=" . }}
{{- if ne $name (include "kamaji.etcd.fullname" $) }}
kamaji-etcd.fullnameOverride: this release's etcd is named {{ $name }}, and under another name it would start empty
{{- end }}
{{- if not (contains (printf ".svc.%v:" $etcd.clusterDomain) .) }}
kamaji-etcd.clusterDomain: the members of {{ $name }} know each other under another domain, which cannot be changed
{{- end }}
{{- if lt (int $etcd.replicas) (int $set.spec.replicas) }}
kamaji-etcd.replicas: etcd cannot shrink, since stopping members could cost its quorum; set it back to {{ $set.spec.replicas }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- range (include "kamaji.hookDataStores" . | fromJson).items }}
{{- if and ($etcd.datastore).enabled (eq .metadata.name ($etcd.datastore.name | default (include "kamaji.etcd.fullname" $))) }}
DataStore {{ .metadata.name }} came from Kamaji's chart, and would be pointed at a new, empty etcd: set kamaji-etcd.deploy=false, or give the new one another name in kamaji-etcd.datastore.name
{{- end }}
{{- end }}
{{- end }}
{{- end }}
