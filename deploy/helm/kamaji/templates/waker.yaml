{{- include "kamaji.completeValues" . }}
{{- if .Values.waker.enabled }}
{{- $name := include "kamaji.waker.name" . }}
{{- $labels := include "kamaji.labelsOf" (list . "waker") }}
{{- $selector := set (include "kamaji.selector" . | fromYaml) "app.kubernetes.io/component" "waker" | toYaml }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ .Values.waker.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 100%, maxUnavailable: 0}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
        kamaji.clastix.io/waker: {{ $name }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.waker.drainSeconds 5 }}
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- include "kamaji.fields" (pick .Values "imagePullSecrets" "nodeSelector" "tolerations") | nindent 6 }}
      affinity:
        {{- with (.Values.affinity).nodeAffinity }}
        nodeAffinity: {{- toYaml . | nindent 10 }}
        {{- end }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- $selector | nindent 20 }}
      containers:
        - name: waker
          image: {{ include "kamaji.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - waker
            - -XX:MaxRAM=$(MEMORY_LIMIT)
            {{- range .Values.waker.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: MEMORY_LIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory}
            {{- with .Values.javaOptions }}
            - name: JAVA_TOOL_OPTIONS
              value: {{ quote . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: healthcheck, containerPort: 8081, protocol: TCP}
          startupProbe:
            httpGet: {path: /readyz, port: healthcheck}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          # Patient, because each change of a waker's readiness rewrites an EndpointSlice for every sleeping tenant.
          readinessProbe:
            httpGet: {path: /readyz, port: healthcheck}
            periodSeconds: 10
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: healthcheck}
            periodSeconds: 20
            timeoutSeconds: 5
          {{- include "kamaji.fields" (dict "resources" .Values.waker.resources "securityContext" .Values.securityContext) | nindent 10 }}
          # Keeps serving until the operator has taken this pod out of every sleeping tenant's Service.
          lifecycle:
            preStop:
              sleep: {seconds: {{ .Values.waker.drainSeconds }}}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory}
{{- if gt (int .Values.waker.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
{{- if ne (toString (.Values.networkPolicy).enabled) "false" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    # Each of these ports stands in for the published port of one tenant.
    - ports: [{port: 20000, endPort: 29999, protocol: TCP}]
    - from: {{- include "kamaji.network.scrapers" . | nindent 8 }}
      ports: [{port: 8080, protocol: TCP}, {port: 8081, protocol: TCP}]
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- merge (dict) (.Values.serviceMonitor.labels | default dict) (fromYaml $labels) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  endpoints:
    - {port: metrics, path: /metrics, scheme: http}
{{- end }}
{{- end }}
