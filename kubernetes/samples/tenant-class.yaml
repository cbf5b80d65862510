# The default class of the namespaces with the label fleet=production. It needs the BackupLocation "offsite" of
# backup.yaml, and a CNI's manifests:
#   kubectl -n kamaji-system create configmap cni-1 --from-file=cni.yaml
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantClass
metadata:
  name: production
  annotations:
    kamaji.clastix.io/is-default-class: "true"
spec:
  namespaceSelector:
    matchLabels: {fleet: production}
  template:
    controlPlane:
      deployment: {replicas: 3}
      service: {serviceType: LoadBalancer}
    dataStoreDeletionPolicy: Retain
    encryption: {enabled: true}
    audit: {level: Metadata}
    metrics: {enabled: true}
    backup: {schedule: "@daily", location: offsite, keep: 14}
    addons:
      coreDNS: {}
      kubeProxy: {}
      konnectivity: {}
      manifests:
        - {name: cni, namespace: kamaji-system, configMap: cni-1}
  rollout:
    stages:
      - name: canary
        tenantSelector:
          matchLabels: {ring: canary}
    afterStage: 1h
    window: {start: "0 9 * * 1-4", duration: 6h, timeZone: Europe/Berlin}
