{{- include "kamaji.completeValues" . }}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- if and $etcd.deploy (not (include "kamaji.kept.statefulSet" .)) }}
{{- $name := include "kamaji.etcd.fullname" . }}
{{- $labels := include "kamaji.etcd.labels" . | fromYaml }}
{{- $monitor := $etcd.serviceMonitor | default dict }}
{{- if $monitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ $monitor.namespace | default .Release.Namespace | quote }}
  labels: {{- merge (dict) ($monitor.labels | default dict) $labels | toYaml | nindent 4 }}
  {{- include "kamaji.fields" (pick $monitor "annotations") | nindent 2 }}
spec:
  namespaceSelector:
    matchNames: [{{ .Release.Namespace | quote }}]
  selector:
    matchLabels: {{- $monitor.matchLabels | default (include "kamaji.etcd.selector" . | fromYaml) | toYaml | nindent 6 }}
  {{- include "kamaji.fields" (pick $monitor "targetLabels") | nindent 2 }}
  endpoints:
    - port: metrics
      path: /metrics
      scheme: http
      {{- include "kamaji.fields" (pick ($monitor.endpoint | default dict) "interval" "scrapeTimeout" "metricRelabelings" "relabelings") | nindent 6 }}
{{- if ($monitor.serviceAccount).name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-discovery
  namespace: {{ .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [services, endpoints, pods]
    verbs: [get, list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-discovery
  namespace: {{ .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-discovery}
subjects:
  - kind: ServiceAccount
    name: {{ quote $monitor.serviceAccount.name }}
    namespace: {{ $monitor.serviceAccount.namespace | default .Release.Namespace | quote }}
{{- end }}
{{- end }}
{{- $alerts := $etcd.alerts | default dict }}
{{- if $alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ $alerts.namespace | default .Release.Namespace | quote }}
  labels: {{- merge (dict) ($alerts.labels | default dict) $labels | toYaml | nindent 4 }}
  {{- include "kamaji.fields" (pick $alerts "annotations") | nindent 2 }}
spec:
  {{- if $alerts.rules }}
  groups:
    - name: kamaji-etcd
      rules: {{- toYaml $alerts.rules | nindent 8 }}
  {{- else }}
  {{- include "kamaji.file" (list . "monitoring/etcd-alerts.yaml") | replace "kamaji-etcd-client" (printf "%s-client" $name) | nindent 2 }}
  {{- end }}
{{- end }}
{{- end }}
