# A cluster with a hosted control plane and workers on OpenStack. docs/tasks/cluster-api.md says what to fill in.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KamajiControlPlane, name: shop}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackCluster, name: shop}
  clusterNetwork:
    pods: {cidrBlocks: [10.246.0.0/16]}
    services: {cidrBlocks: [10.98.0.0/16]}
---
apiVersion: controlplane.cluster.x-k8s.io/v1alpha2
kind: KamajiControlPlane
metadata:
  name: shop
spec:
  version: v1.34.3
  replicas: 2
  admissionControllers: [NodeRestriction]
  network:
    serviceType: LoadBalancer
  controllerManager:
    extraArgs: [--cloud-provider=external]
  # The control plane cannot dial workers on their private network, so they dial it.
  addons: {coreDNS: {}, kubeProxy: {}, konnectivity: {}}
  kubelet:
    preferredAddressTypes: [InternalIP, Hostname]
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-openstack
  labels: {clusterctl.cluster.x-k8s.io/move: "true"}
stringData:
  clouds.yaml: |
    clouds:
      openstack:
        region_name: RegionOne
        auth_type: v3applicationcredential
        auth:
          auth_url: https://keystone.example.com:5000/v3
          application_credential_id: CREDENTIAL_ID
          application_credential_secret: CREDENTIAL_SECRET
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata:
  name: shop
spec:
  # The operator fills in apiServerFixedIP and apiServerPort; leave both out.
  apiServerLoadBalancer: {enabled: false}
  disableAPIServerFloatingIP: true
  identityRef: {name: shop-openstack, cloudName: openstack}
  externalNetwork:
    filter: {name: public}
  managedSubnets:
    - {cidr: 10.6.0.0/24, dnsNameservers: [192.0.2.53]}
  managedSecurityGroups: {allowAllInClusterTraffic: true}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata:
  name: shop-v1-34-3
spec:
  template:
    spec:
      flavor: m1.medium
      # An image with cloud-init, containerd, and this version's kubeadm and kubelet.
      image:
        filter: {name: kubernetes-v1.34.3}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata:
  name: shop
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ local_hostname }}"
          kubeletExtraArgs:
            - {name: cloud-provider, value: external}
            - {name: provider-id, value: "openstack:///'{{ instance_id }}'"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: shop
  # With these, Cluster API starts at the minimum and leaves the count to the autoscaler.
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "10"
spec:
  clusterName: shop
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: shop}
  template:
    spec:
      clusterName: shop
      version: v1.34.3
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: shop}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: OpenStackMachineTemplate, name: shop-v1-34-3}
