{{- include "kamaji.completeValues" . }}
{{- $etcd := index .Values "kamaji-etcd" }}
{{- if and $etcd.deploy (not (include "kamaji.kept.statefulSet" .)) }}
{{- $name := include "kamaji.etcd.fullname" . }}
{{- $domain := include "kamaji.etcd.domain" . }}
{{- $claim := $etcd.persistentVolumeClaim }}
{{- $tag := $etcd.image.tag | default "v3.6.17" | toString }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.etcd.labels" . | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ $etcd.replicas }}
  # No member is ready before a majority runs.
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: {{ $claim.retentionPolicyWhenDeleted }}
  selector:
    matchLabels: {{- include "kamaji.etcd.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "kamaji.etcd.selector" . | fromYaml) ($etcd.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $etcd.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "kamaji.etcd.serviceAccountName" . }}
      automountServiceAccountToken: false
      # etcd reads every ETCD_* variable, and a Service named etcd would set some.
      enableServiceLinks: false
      securityContext: {{- include "kamaji.etcd.podSecurityContext" . | nindent 8 }}
      {{- include "kamaji.fields" (pick $etcd "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints") | nindent 6 }}
      {{- if not $etcd.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "kamaji.etcd.selector" . | nindent 20 }}
      {{- end }}
      containers:
        - name: etcd
          image: "{{ $etcd.image.repository }}:{{ $tag }}"
          imagePullPolicy: {{ $etcd.image.pullPolicy }}
          command: [etcd]
          args:
            - --name=$(POD_NAME)
            - --data-dir=/var/run/etcd
            # Both are empty until the operator lets a member start without data.
            - --initial-cluster=$(FORMING_CLUSTER)$(JOINING_CLUSTER)
            - --initial-advertise-peer-urls=https://$(POD_NAME).{{ $domain }}:{{ $etcd.peerApiPort }}
            - --advertise-client-urls=https://$(POD_NAME).{{ $domain }}:{{ $etcd.clientPort }}
            - --listen-peer-urls=https://0.0.0.0:{{ $etcd.peerApiPort }}
            - --listen-client-urls=https://0.0.0.0:{{ $etcd.clientPort }}
            - --listen-metrics-urls=http://0.0.0.0:{{ $etcd.metricsPort }}
            - --client-cert-auth=true
            - --trusted-ca-file=/etc/etcd/pki/ca.crt
            - --cert-file=/etc/etcd/pki/server.pem
            - --key-file=/etc/etcd/pki/server-key.pem
            # The peer port has no authorization, so it trusts a CA that signs no tenant's certificate.
            - --peer-client-cert-auth=true
            - --peer-trusted-ca-file=/etc/etcd/pki/peer-ca.crt
            - --peer-cert-file=/etc/etcd/pki/peer.pem
            - --peer-key-file=/etc/etcd/pki/peer-key.pem
            # The gateway would pass requests on under the server's own certificate.
            - --enable-grpc-gateway=false
            - --auto-compaction-mode={{ $etcd.autoCompactionMode }}
            - --auto-compaction-retention={{ $etcd.autoCompactionRetention }}
            - --snapshot-count={{ int64 $etcd.snapshotCount }}
            - --quota-backend-bytes={{ include "kamaji.etcd.quota" . }}
            {{- /* As kubeadm sets them. etcd refuses a setting that is given in both its spellings. */}}
            {{- $old := regexMatch `^v?3\.[45]\.` $tag }}
            {{- if not (regexMatch `(?i)initial-?corrupt-?check` (join " " $etcd.extraArgs)) }}
            - {{ ternary "--experimental-initial-corrupt-check" "--feature-gates=InitialCorruptCheck" $old }}=true
            {{- end }}
            {{- if not (contains "watch-progress-notify-interval" (join " " $etcd.extraArgs)) }}
            - --{{ if $old }}experimental-{{ end }}watch-progress-notify-interval=5s
            {{- end }}
            {{- range $etcd.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: JOINING_CLUSTER
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['kamaji.clastix.io/initial-cluster']"}
            - name: ETCD_INITIAL_CLUSTER_STATE
              valueFrom:
                fieldRef: {fieldPath: "metadata.annotations['kamaji.clastix.io/initial-cluster-state']"}
          # The operator makes this ConfigMap; the pods wait for it.
          envFrom:
            - configMapRef: {name: {{ $name }}-formation}
          # From this the operator learns that a member has lost its data.
          terminationMessagePolicy: FallbackToLogsOnError
          ports:
            - {name: client, containerPort: {{ $etcd.clientPort }}, protocol: TCP}
            - {name: peer, containerPort: {{ $etcd.peerApiPort }}, protocol: TCP}
            - {name: metrics, containerPort: {{ $etcd.metricsPort }}, protocol: TCP}
          # Opening a large database, or waiting for the peers' names, can take minutes.
          startupProbe:
            httpGet: {path: /livez, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 3
            timeoutSeconds: 5
          {{- include "kamaji.fields" (pick $etcd "livenessProbe" "resources" "securityContext") | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /var/run/etcd}
            - {name: certs, mountPath: /etc/etcd/pki, readOnly: true}
      volumes:
        # The operator makes these Secrets; the pods wait for them.
        - name: certs
          projected:
            sources:
              - secret:
                  name: {{ $name }}-server-certs
                  items:
                    - {key: ca.crt, path: ca.crt}
                    - {key: tls.crt, path: server.pem}
                    - {key: tls.key, path: server-key.pem}
              - secret:
                  name: {{ $name }}-peer-certs
                  items:
                    - {key: ca.crt, path: peer-ca.crt}
                    - {key: tls.crt, path: peer.pem}
                    - {key: tls.key, path: peer-key.pem}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
        {{- with $claim.customAnnotations }}
        annotations: {{- toYaml . | nindent 10 }}
        {{- end }}
      spec:
        {{- include "kamaji.fields" (pick $claim "accessModes" "storageClassName") | nindent 8 }}
        resources:
          requests:
            storage: {{ $claim.size }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.etcd.labels" . | nindent 4 }}
spec:
  clusterIP: None
  # Members must find each other before any is ready.
  publishNotReadyAddresses: true
  selector: {{- include "kamaji.etcd.selector" . | nindent 4 }}
  ports:
    - {name: client, port: {{ $etcd.clientPort }}, protocol: TCP}
    - {name: peer, port: {{ $etcd.peerApiPort }}, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-client
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.etcd.labels" . | nindent 4 }}
spec:
  selector: {{- include "kamaji.etcd.selector" . | nindent 4 }}
  ports:
    - {name: client, port: {{ $etcd.clientPort }}, protocol: TCP}
    - {name: metrics, port: {{ $etcd.metricsPort }}, protocol: TCP}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.etcd.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "kamaji.etcd.selector" . | nindent 6 }}
{{- if hasPrefix "system-" (toString $etcd.priorityClassName) }}
---
# Outside kube-system, GKE admits a pod of a system priority only if a quota covers that priority. This one limits nothing.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: {{ $name }}-priority
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.etcd.labels" . | nindent 4 }}
spec:
  hard: {pods: 1G}
  scopeSelector:
    matchExpressions: [{scopeName: PriorityClass, operator: In, values: [{{ $etcd.priorityClassName }}]}]
{{- end }}
{{- if $etcd.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "kamaji.etcd.serviceAccountName" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.etcd.labels" . | nindent 4 }}
{{- end }}
{{- end }}
