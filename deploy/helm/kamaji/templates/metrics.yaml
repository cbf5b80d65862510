{{- if include "kamaji.port" .Values.metricsBindAddress }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "kamaji.fullname" . }}-metrics-service
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.labels" . | nindent 4 }}
spec:
  selector: {{- include "kamaji.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}
{{- end }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "kamaji.fullname" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) (.Values.serviceMonitor.labels | default dict) (include "kamaji.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "kamaji.selector" . | nindent 6 }}
  endpoints:
    - {port: metrics, path: /metrics, scheme: http}
{{- end }}
