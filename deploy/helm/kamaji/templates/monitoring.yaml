{{- if (.Values.prometheusRule).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "kamaji.fullname" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) (.Values.prometheusRule.labels | default dict) (include "kamaji.labels" . | fromYaml) | toYaml | nindent 4 }}
spec: {{- include "kamaji.file" (list . "monitoring/alerts.yaml") | nindent 2 }}
{{- end }}
{{- if (.Values.grafanaDashboard).enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kamaji.fullname" . }}-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) (.Values.grafanaDashboard.labels | default (dict "grafana_dashboard" "1")) (include "kamaji.labels" . | fromYaml) | toYaml | nindent 4 }}
data:
  kamaji.json: {{ include "kamaji.file" (list . "monitoring/dashboard.json") | quote }}
{{- end }}
