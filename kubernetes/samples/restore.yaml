# A copy of the tenant in backup.yaml. With "tenant: example" and "overwrite: true" it would replace that tenant's data instead.
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantRestore
metadata:
  name: copy
spec:
  tenant: example-copy
  backup: first
  keySecret: {name: backup-key}
