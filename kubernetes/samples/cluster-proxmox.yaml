# A cluster with a hosted control plane and workers on Proxmox VE. docs/tasks/cluster-api.md says what to fill in.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: lab
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.245.0.0/16]}
    services: {cidrBlocks: [10.97.0.0/16]}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KamajiControlPlane, name: lab}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ProxmoxCluster, name: lab}
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha2
kind: KamajiControlPlane
metadata:
  name: lab
spec:
  version: v1.34.3
  replicas: 2
  admissionControllers: [NodeRestriction]
  network:
    serviceType: LoadBalancer
    # A free address of the management cluster's load balancer. Leave it out to be given any.
    serviceAddress: 192.0.2.10
  kubelet:
    preferredAddressTypes: [InternalIP]
  addons: {coreDNS: {}, kubeProxy: {}}
---
apiVersion: v1
kind: Secret
metadata:
  name: lab-proxmox
  labels: {platform.ionos.com/secret-type: proxmox-credentials}
stringData:
  url: https://pve.example.com:8006
  token: USER@pve!TOKEN_NAME
  secret: TOKEN_SECRET
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: ProxmoxCluster
metadata:
  name: lab
spec:
  # The operator fills in controlPlaneEndpoint.
  externalManagedControlPlane: true
  credentialsRef: {name: lab-proxmox}
  allowedNodes: [pve1, pve2]
  dnsServers: [192.0.2.53]
  ipv4Config: {addresses: [192.0.2.100-192.0.2.150], prefix: 24, gateway: 192.0.2.1}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: ProxmoxMachineTemplate
metadata:
  name: lab-v1-34-3
spec:
  template:
    spec:
      # A VM template with cloud-init, containerd, and this version's kubeadm and kubelet.
      sourceNode: pve1
      templateID: 9000
      full: true
      numSockets: 1
      numCores: 2
      memoryMiB: 4096
      disks:
        bootVolume: {disk: scsi0, sizeGb: 40}
      network:
        default: {bridge: vmbr0, model: virtio}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: lab
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            - {name: provider-id, value: "proxmox://'{{ ds.meta_data.instance_id }}'"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: lab
spec:
  clusterName: lab
  replicas: 2
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: lab}
  template:
    spec:
      clusterName: lab
      version: v1.34.3
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: lab}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: ProxmoxMachineTemplate, name: lab-v1-34-3}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineHealthCheck
metadata:
  name: lab
spec:
  clusterName: lab
  selector:
    matchLabels: {cluster.x-k8s.io/deployment-name: lab}
  checks:
    nodeStartupTimeoutSeconds: 900
    unhealthyNodeConditions:
      - {type: Ready, status: Unknown, timeoutSeconds: 300}
  remediation:
    # Many silent workers at once point at the network or the control plane, which new machines do not mend.
    triggerIf: {unhealthyLessThanOrEqualTo: 50%}
