{{/* Values that would be ignored, or could not work in any cluster. */}}

{{/* Also empties each value of the wrong kind, so that the other checks can go on. */}}
{{- define "kamaji.check.shapes" -}}
{{- $words := dict "map" "a map" "slice" "a list, as in {one,two}" "bool" "true or false" }}
{{- $empty := dict "slice" list "bool" false }}
{{- range $kind, $paths := dict
  "map" (list "affinity" "clusterApi" "clusterApi.featureGates" "datastore" "etcd" "grafanaDashboard" "image" "loggingDevel"
    "networkPolicy" "nodeSelector" "podAnnotations" "podSecurityContext" "prometheusRule" "resources" "resources.limits"
    "securityContext" "serviceAccount" "serviceMonitor" "telemetry" "waker" "waker.resources"
    "sharedAddress" "sharedAddress.gateway" "sharedAddress.routeLabels" "sharedAddress.routeAnnotations"
    "webhook" "etcd.image"
    "kamaji-etcd" "kamaji-etcd.alerts" "kamaji-etcd.certManager" "kamaji-etcd.datastore" "kamaji-etcd.image"
    "kamaji-etcd.persistentVolumeClaim" "kamaji-etcd.podSecurityContext" "kamaji-etcd.selfSignedCertificates"
    "kamaji-etcd.serviceAccount" "kamaji-etcd.serviceMonitor")
  "slice" (list "clusterApi.dynamicInfrastructureClusters" "extraArgs" "imagePullSecrets" "tolerations" "waker.extraArgs" "kamaji-etcd.extraArgs"
    "networkPolicy.etcdClientsFrom" "networkPolicy.managementCidrs" "networkPolicy.metricsFrom")
  "bool" (list "hostNetwork" "openShift" "waker.enabled" "kamaji-etcd.deploy" "kamaji-etcd.datastore.sharedByTrustedParties") }}
{{- range $path := $paths }}
{{- $parent := $.Values }}
{{- range initial (splitList "." $path) }}
{{- $parent = ternary (index $parent .) dict (kindIs "map" (index $parent .)) }}
{{- end }}
{{- $key := last (splitList "." $path) }}
{{- $value := index $parent $key }}
{{- /* An empty text is how --set leaves a value out. */}}
{{- if not (or (kindIs $kind $value) (kindIs "invalid" $value) (and (eq (toString $value) "") (ne $kind "map"))) }}
{{ $path }} must be {{ get $words $kind }}
{{- $_ := set $parent $key (ternary dict (get $empty $kind) (eq $kind "map")) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes a prefix, and the entries under it that are not known. Null is how an inherited value is taken back. */}}
{{- define "kamaji.check.unknown" -}}
{{- range $key, $value := last . }}
{{- if not (kindIs "invalid" $value) }}
{{ first $ }}{{ $key }} is not a value of this chart: remove it
{{- end }}
{{- end }}
{{- end }}

{{/* A parent chart hands down "global", and its switch for this one, which by custom is "enabled". */}}
{{- define "kamaji.check.names" -}}
{{- include "kamaji.check.unknown" (list "" (omit .Values "enabled" "global" "cfssl" "datastore" "etcd"
  "affinity" "clusterApi" "defaultDatastoreName" "extraArgs" "fullnameOverride" "grafanaDashboard"
  "healthProbeBindAddress" "hostNetwork" "image" "imagePullSecrets" "installCRDs" "javaOptions" "kamaji-etcd"
  "kineImage" "kubeconfigGenerator" "livenessProbe" "loggingDevel" "metricsBindAddress" "nameOverride" "networkPolicy"
  "nodeSelector" "openShift" "podAnnotations" "podSecurityContext" "prometheusRule" "readinessProbe" "replicaCount"
  "resources" "securityContext" "serviceAccount" "serviceMonitor" "sharedAddress" "startupProbe" "telemetry" "temporaryDirectoryPath"
  "tolerations" "waker" "webhook")) }}
{{- include "kamaji.check.unknown" (list "waker." (omit .Values.waker "drainSeconds" "enabled" "extraArgs" "replicas" "resources")) }}
{{- $shared := .Values.sharedAddress | default dict }}
{{- include "kamaji.check.unknown" (list "sharedAddress." (omit $shared "domain" "gateway" "image" "port" "routeAnnotations" "routeLabels")) }}
{{- include "kamaji.check.unknown" (list "sharedAddress.gateway." (omit ($shared.gateway | default dict) "listener" "name" "namespace")) }}
{{- include "kamaji.check.unknown" (list "webhook." (omit .Values.webhook "existingSecret" "port")) }}
{{- include "kamaji.check.unknown" (list "networkPolicy." (omit (.Values.networkPolicy | default dict)
  "enabled" "etcdClientsFrom" "managementCidrs" "metricsFrom")) }}
{{- include "kamaji.check.unknown" (list "clusterApi." (omit .Values.clusterApi
  "dynamicInfrastructureClusters" "enabled" "featureGates" "kubeadmBootstrapAccount" "leaseNamespace")) }}
{{- end }}

{{- define "kamaji.namesGoImage" -}}
{{- if regexMatch "(^|/)clastix/kamaji$" (toString .Values.image.repository) }}true{{ end }}
{{- end }}

{{- define "kamaji.check.operator" -}}
{{- if include "kamaji.namesGoImage" . }}
image.repository names the image of the Go operator, which this chart cannot run: build one with hack/image, and set image.repository and image.tag
{{- end }}
{{- range $key := list "replicas" "drainSeconds" }}
{{- if not (regexMatch "^[1-9][0-9]*$" (toString (index $.Values.waker $key))) }}
waker.{{ $key }} must be a number above 0
{{- end }}
{{- end }}
{{- $shared := .Values.sharedAddress | default dict }}
{{- if or $shared.domain ($shared.gateway).name }}
{{- if not (regexMatch "^([a-z0-9]([-a-z0-9]*[a-z0-9])?[.])*[a-z0-9]([-a-z0-9]*[a-z0-9])?$" (toString ($shared.domain | default ""))) }}
sharedAddress.domain must be a lower-case DNS name without a wildcard, as in k8s.example.com
{{- end }}
{{- if not (and ($shared.gateway).name ($shared.gateway).namespace) }}
sharedAddress.gateway needs a name and a namespace
{{- end }}
{{- end }}
{{- /* The operator peaks at 174 MiB with a hundred tenants. */}}
{{- $limit := ((.Values.resources).limits).memory | toString }}
{{- $number := regexFind "^[0-9.]+(e[+]?[0-9]+)?" $limit }}
{{- $units := dict "" 1 "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 }}
{{- $unit := get $units (trimPrefix $number $limit) }}
{{- if and $number $unit (lt (mulf $number $unit) (mulf 180 $units.Mi)) }}
resources.limits.memory: {{ $limit }} is too little for this operator; give it at least 180Mi, or 1Gi for a thousand tenants
{{- end }}
{{- end }}

{{- define "kamaji.check.ports" -}}
{{- $health := include "kamaji.port" .Values.healthProbeBindAddress }}
{{- $metrics := include "kamaji.port" .Values.metricsBindAddress }}
{{- $webhook := include "kamaji.webhookPort" . }}
{{- if not $health }}
healthProbeBindAddress needs a port for the probes, as in :8081
{{- end }}
{{- if and (not $metrics) (ne (toString .Values.metricsBindAddress) "0") }}
metricsBindAddress needs a port, as in :8080, or 0 to turn metrics off
{{- else if and (not $metrics) (.Values.serviceMonitor).enabled }}
serviceMonitor.enabled needs metrics: give metricsBindAddress a port
{{- end }}
{{- if not (and (regexMatch "^[1-9][0-9]*$" $webhook) (ge (atoi $webhook) 1024) (le (atoi $webhook) 65535)) }}
webhook.port must be a number from 1024 to 65535, since the operator does not run as root
{{- end }}
{{- $taken := ternary (dict "10250" "the kubelet, in the node's network") dict (not (empty .Values.hostNetwork)) }}
{{- range $name, $port := dict "healthProbeBindAddress" $health "metricsBindAddress" $metrics "webhook.port" $webhook }}
{{- if and $port (hasKey $taken $port) }}
{{ $name }}: port {{ $port }} is taken by {{ get $taken $port }}; choose another
{{- end }}
{{- $_ := set $taken $port $name }}
{{- end }}
{{- end }}

{{- define "kamaji.check.clusterApi" -}}
{{- $api := .Values.clusterApi }}
{{- $gates := include "kamaji.clusterApi.gates" . | splitList " " }}
{{- range $gate, $on := $api.featureGates }}
{{- if not (and (has $gate $gates) (kindIs "bool" $on)) }}
clusterApi.featureGates.{{ $gate }}: the gates are {{ join ", " $gates }}, each true or false
{{- end }}
{{- end }}
{{- range $api.dynamicInfrastructureClusters }}
{{- if not (regexMatch "^[A-Z][A-Za-z0-9]*$" (toString .)) }}
clusterApi.dynamicInfrastructureClusters: {{ . }} is not a kind, such as DockerCluster
{{- end }}
{{- end }}
{{- if and $api.dynamicInfrastructureClusters (not $api.featureGates.DynamicInfrastructureClusterPatch) }}
clusterApi.dynamicInfrastructureClusters needs clusterApi.featureGates.DynamicInfrastructureClusterPatch=true
{{- end }}
{{- if not (regexMatch "^([a-z0-9-]+:[a-z0-9.-]+)?$" (toString $api.kubeadmBootstrapAccount)) }}
clusterApi.kubeadmBootstrapAccount must have the form NAMESPACE:NAME, or be empty
{{- end }}
{{- end }}
