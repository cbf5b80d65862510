# A tenant whose replicas follow its API servers' CPU. It needs metrics-server in the management cluster.
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantControlPlane
metadata:
  name: elastic
spec:
  controlPlane:
    # No replicas here, or each apply of this manifest would undo the autoscaler's work.
    deployment:
      resources:
        apiServer:
          requests: {cpu: 250m, memory: 256Mi}
    service: {serviceType: LoadBalancer}
  kubernetes:
    version: v1.34.3
  addons:
    konnectivity: {}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: elastic
spec:
  scaleTargetRef: {apiVersion: kamaji.clastix.io/v1alpha1, kind: TenantControlPlane, name: elastic}
  minReplicas: 1
  maxReplicas: 3
  metrics:
    - type: ContainerResource
      containerResource:
        name: cpu
        container: kube-apiserver
        target: {type: Utilization, averageUtilization: 80}
