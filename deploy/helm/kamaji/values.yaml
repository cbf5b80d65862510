# Every value is described in docs/reference/chart.md.

replicaCount: 1
image:
  # No public image exists: hack/image builds one to load or push.
  repository: localhost/kamaji-java
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
nameOverride: ""
fullnameOverride: ""

# Helm never upgrades crds/, so the operator applies its own CRDs when it starts.
installCRDs: true
# The DataStore of tenants that name none.
defaultDatastoreName: default
# For tenants on SQL or NATS that run no kine yet. Empty means the operator's default.
kineImage: ""
healthProbeBindAddress: ":8081"
# "0" turns metrics off.
metricsBindAddress: ":8080"
temporaryDirectoryPath: /tmp/kamaji
loggingDevel:
  enable: false
# Nothing is sent either way.
telemetry:
  disabled: false
extraArgs: []

webhook:
  # A Secret with tls.crt, tls.key and ca.crt to serve in place of the operator's own certificate.
  existingSecret: ""
  # Null means 9443, or on GKE 10250, which the firewall of a private cluster lets through.
  port: null
# For a cluster whose API server cannot reach pods. The webhook, metrics and health ports are then the node's.
hostNetwork: false
# Whether pods take their ids from their namespace's range. Null means if the cluster is OpenShift.
openShift: null

networkPolicy:
  # Guards the ports of the operator and of etcd. Each tenant has a policy of its own.
  enabled: true
  # NetworkPolicy peers that may scrape. Empty means every pod that is no tenant's.
  metricsFrom: []
  # Peers that may use etcd, besides the tenants and the pods of this namespace.
  etcdClientsFrom: []
  # Ranges that tenants are kept out of, besides the Nodes' addresses and pod ranges, and the ServiceCIDRs.
  managementCidrs: []

# With a domain and a Gateway, a tenant that names no type of Service is reached at NAME.NAMESPACE.DOMAIN.
sharedAddress:
  domain: ""
  # Its listener must pass TLS through. An empty listener means any that matches.
  gateway: {namespace: "", name: "", listener: ""}
  # The port that clients dial.
  port: 443
  routeLabels: {}
  routeAnnotations: {}
  # HAProxy, for both ends of the tunnel from a tenant's pods. Empty means the operator's default.
  image: ""

# Wakers take the connections of sleeping tenants. Without them, no tenant falls asleep.
waker:
  enabled: true
  replicas: 2
  # How long a stopping waker serves on, while the operator takes it out of the tenants' Services.
  drainSeconds: 30
  extraArgs: []
  resources:
    requests:
      cpu: 50m
      memory: 96Mi
    limits:
      memory: 512Mi

clusterApi:
  # False leaves KamajiControlPlanes to another provider.
  enabled: true
  # Such as {ExternalClusterReference: true}.
  featureGates: {}
  # Further infrastructure kinds to give the endpoint to. Needs the gate DynamicInfrastructureClusterPatch.
  dynamicInfrastructureClusters: []
  # Empty means where Helm finds Kamaji's provider, or else kamaji-system.
  leaseNamespace: ""
  # NAMESPACE:NAME of the kubeadm bootstrap manager's ServiceAccount. Empty grants it nothing.
  kubeadmBootstrapAccount: capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager

# Only for the JVM image. The native executable sizes its heap from the memory limit by itself.
javaOptions: -XX:MaxRAMPercentage=50 -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError
# Measured; docs/reference/performance.md has the sizes for larger fleets.
resources:
  requests:
    cpu: 100m
    memory: 128Mi
  # No CPU limit, which would only slow the making of keys.
  limits:
    memory: 1Gi

startupProbe:
  httpGet: {path: /healthz, port: healthcheck}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 180
livenessProbe:
  httpGet: {path: /healthz, port: healthcheck}
  periodSeconds: 20
  timeoutSeconds: 5
readinessProbe:
  httpGet: {path: /readyz, port: healthcheck}
  periodSeconds: 3
  timeoutSeconds: 5

serviceAccount:
  create: true
  name: kamaji-controller-manager
  annotations: {}
podAnnotations: {}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
nodeSelector: {}
tolerations: []
affinity: {}

serviceMonitor:
  enabled: false
  # For a Prometheus that selects by label, such as {release: kube-prometheus-stack}.
  labels: {}

prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap that Grafana's sidecar finds by these labels.
grafanaDashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

kamaji-etcd:
  deploy: true
  nameOverride: ""
  fullnameOverride: kamaji-etcd
  # Can be raised later, but not lowered.
  replicas: 3
  image:
    repository: quay.io/coreos/etcd
    # Empty means v3.6.17, or for an etcd taken over from Kamaji the version that it runs.
    tag: ""
    pullPolicy: IfNotPresent
  imagePullSecrets: []
  clusterDomain: cluster.local
  clientPort: 2379
  peerApiPort: 2380
  metricsPort: 2381
  autoCompactionMode: periodic
  autoCompactionRetention: 5m
  snapshotCount: "10000"
  # Empty means two fifths of the volume, and at most 8 GiB.
  quotaBackendBytes: ""
  extraArgs: []

  datastore:
    enabled: true
    name: default
    # One endpoint for each member; false gives the one client Service.
    headless: true
    annotations: {}
    # Whether tenants of several namespaces may share an etcd that is too old to keep them apart. A takeover asks for it.
    sharedByTrustedParties: null

  persistentVolumeClaim:
    size: 8Gi
    storageClassName: ""
    accessModes: [ReadWriteOnce]
    customAnnotations: {}
    retentionPolicyWhenDeleted: Retain

  resources:
    requests:
      cpu: 100m
      memory: 256Mi
  livenessProbe:
    httpGet: {path: /livez, port: metrics}
    periodSeconds: 10
    timeoutSeconds: 15
    # A member answers no probe while it is defragmented, which may take minutes.
    failureThreshold: 60

  # Both need the Prometheus Operator's CRDs. An empty namespace means the release's.
  serviceMonitor:
    enabled: false
    namespace: ""
    labels: {}
    annotations: {}
    # Empty selects etcd's client Service.
    matchLabels: {}
    targetLabels: []
    # If named, Prometheus' account may look for targets in this namespace.
    serviceAccount: {name: "", namespace: ""}
    endpoint: {interval: 15s, scrapeTimeout: "", metricRelabelings: [], relabelings: []}
  alerts:
    enabled: false
    namespace: ""
    labels: {}
    annotations: {}
    # Empty means those in monitoring/etcd-alerts.yaml.
    rules: []

  serviceAccount:
    create: true
    # Empty means the full name.
    name: ""
  podLabels:
    application: kamaji-etcd
  podAnnotations: {}
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
  priorityClassName: system-cluster-critical
  nodeSelector:
    kubernetes.io/os: linux
  tolerations: []
  # Empty prefers one member on each node.
  affinity: {}
  topologySpreadConstraints: []
