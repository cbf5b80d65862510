{{- include "kamaji.completeValues" . }}
{{- $name := include "kamaji.fullname" . }}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- $webhookPort := include "kamaji.webhookPort" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  {{- if .Values.hostNetwork }}
  # A new pod cannot start on a node while the old one holds the ports, and there may be no other node.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels: {{- include "kamaji.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "kamaji.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "kamaji.serviceAccountName" . }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      terminationGracePeriodSeconds: 10
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- include "kamaji.fields" (pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity") | nindent 6 }}
      containers:
        - name: manager
          image: {{ include "kamaji.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - manager
            # The native executable takes a share of this as its heap.
            - -XX:MaxRAM=$(MEMORY_LIMIT)
            - --leader-elect
            - --health-probe-bind-address={{ .Values.healthProbeBindAddress }}
            - --metrics-bind-address={{ .Values.metricsBindAddress }}
            - --tmp-directory={{ .Values.temporaryDirectoryPath }}
            - --image={{ include "kamaji.image" . }}
            {{- if .Values.waker.enabled }}
            - --waker={{ include "kamaji.waker.name" . }}
            {{- end }}
            {{- with .Values.sharedAddress }}
            {{- if .domain }}
            - --shared-domain={{ .domain }}
            - --shared-gateway={{ list (.gateway).namespace (.gateway).name (.gateway).listener | compact | join "/" }}
            - --shared-port={{ .port | default 443 }}
            {{- range $key, $value := .routeLabels | default dict }}
            - {{ printf "--shared-route-label=%s=%v" $key $value | quote }}
            {{- end }}
            {{- range $key, $value := .routeAnnotations | default dict }}
            - {{ printf "--shared-route-annotation=%s=%v" $key $value | quote }}
            {{- end }}
            {{- end }}
            {{- with .image }}
            - --tunnel-image={{ . }}
            {{- end }}
            {{- end }}
            - --install-crds={{ .Values.installCRDs }}
            - --webhook-service-name={{ $name }}-webhook-service
            - --webhook-secret-name={{ $name }}-webhook-certificate
            {{- if ne $webhookPort "9443" }}
            - --webhook-bind-address=:{{ $webhookPort }}
            {{- end }}
            {{- if .Values.hostNetwork }}
            - --host-network
            {{- end }}
            {{- if include "kamaji.isOpenShift" . }}
            - --openshift
            {{- end }}
            {{- with .Values.defaultDatastoreName }}
            - --datastore={{ . }}
            {{- end }}
            {{- with (.Values.networkPolicy).managementCidrs }}
            - {{ printf "--management-cidrs=%s" (join "," .) | quote }}
            {{- end }}
            {{- with .Values.kineImage }}
            - --kine-image={{ . }}
            {{- end }}
            {{- if $etcd.deploy }}
            - --bundled-etcd={{ include "kamaji.etcd.fullname" . }}
            - --bundled-etcd-cluster-domain={{ $etcd.clusterDomain }}
            {{- with include "kamaji.kept.statefulSet" . }}
            {{- $secrets := include "kamaji.kept.secrets" $ | fromJson }}
            - --bundled-etcd-replicas={{ max 1 (fromJson .).spec.replicas }}
            - --bundled-etcd-layout={{ $secrets.layout }}
            {{- range $role, $secret := $secrets.names }}
            - --bundled-etcd-secret={{ $role }}={{ $secret }}
            {{- end }}
            {{- else }}
            - --bundled-etcd-replicas={{ $etcd.replicas }}
            - --bundled-etcd-client-port={{ $etcd.clientPort }}
            - --bundled-etcd-peer-port={{ $etcd.peerApiPort }}
            {{- end }}
            {{- end }}
            {{- if .Values.clusterApi.enabled }}
            {{- $gates := list }}
            {{- range $gate, $on := .Values.clusterApi.featureGates }}{{ $gates = append $gates (printf "%s=%v" $gate $on) }}{{ end }}
            {{- with $gates }}
            - --feature-gates={{ join "," . }}
            {{- end }}
            {{- with .Values.clusterApi.dynamicInfrastructureClusters }}
            - --dynamic-infrastructure-clusters={{ join "," . }}
            {{- end }}
            {{- with include "kamaji.clusterApi.leaseNamespace" . }}
            - --provider-lease-namespace={{ . }}
            {{- end }}
            {{- else }}
            - --cluster-api=false
            {{- end }}
            {{- if .Values.loggingDevel.enable }}
            - --zap-devel
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
            - name: MEMORY_LIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory}
            {{- if .Values.hostNetwork }}
            # Otherwise the node's name. The lease, and the plugin's way to this pod, need the pod's.
            - name: HOSTNAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            {{- end }}
            {{- with .Values.javaOptions }}
            - name: JAVA_TOOL_OPTIONS
              value: {{ quote . }}
            {{- end }}
          ports:
            - {name: webhook-server, containerPort: {{ $webhookPort }}, protocol: TCP}
            {{- with include "kamaji.port" .Values.metricsBindAddress }}
            - {name: metrics, containerPort: {{ . }}, protocol: TCP}
            {{- end }}
            - {name: healthcheck, containerPort: {{ include "kamaji.port" .Values.healthProbeBindAddress }}, protocol: TCP}
          {{- include "kamaji.fields" (pick .Values "startupProbe" "livenessProbe" "readinessProbe" "resources" "securityContext") | nindent 10 }}
          # Keeps answering webhook calls until the Service has dropped this pod.
          lifecycle:
            preStop:
              sleep: {seconds: 2}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if ne (clean .Values.temporaryDirectoryPath) "/tmp" }}
            - {name: archives, mountPath: {{ quote .Values.temporaryDirectoryPath }}}
            {{- end }}
            {{- if .Values.webhook.existingSecret }}
            - {name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {medium: Memory}
        # On disk, since an archive can be larger than the pod's memory. It is encrypted.
        - name: archives
          emptyDir: {}
        {{- with .Values.webhook.existingSecret }}
        - name: cert
          secret: {secretName: {{ quote . }}}
        {{- end }}
