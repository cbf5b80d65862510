# An administrator allows one namespace to use a bucket. Create the two Secrets first:
#   kubectl -n kamaji-system create secret generic s3 --from-literal=AWS_ACCESS_KEY_ID=… --from-literal=AWS_SECRET_ACCESS_KEY=…
#   openssl rand -base64 32 | kubectl create secret generic backup-key --from-file=key=/dev/stdin
apiVersion: kamaji.clastix.io/v1alpha1
kind: BackupLocation
metadata:
  name: offsite
spec:
  namespaces: [default]
  s3:
    endpoint: https://s3.example.com
    region: eu-west-1
    bucket: kamaji
    credentialsSecret: {namespace: kamaji-system, name: s3}
---
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantBackupSchedule
metadata:
  name: nightly
spec:
  tenant: example
  schedule: "30 2 * * *"
  keep: 14
  location: offsite
  keySecret: {name: backup-key}
---
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantBackup
metadata:
  name: first
spec:
  tenant: example
  location: offsite
  keySecret: {name: backup-key}
