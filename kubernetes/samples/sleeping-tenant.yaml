# A tenant that has no pods at night, at weekends, or after half an hour without use.
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantControlPlane
metadata:
  name: sleepy
spec:
  sleep:
    afterIdle: 30m
    schedule: {sleep: "0 20 * * 1-5", wake: "0 7 * * 1-5", timeZone: Europe/Berlin}
  controlPlane:
    deployment: {replicas: 1}
    service: {serviceType: LoadBalancer}
  kubernetes:
    version: v1.34.3
