# sha256: 0180755588ae8da665dd74336905ab7d595af38caa713ea529f3a407ddb5651c
# Generated from the Java types by hack/generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: keep
  name: tenantbackups.kamaji.clastix.io
spec:
  conversion:
    strategy: None
  group: kamaji.clastix.io
  names:
    kind: TenantBackup
    categories:
    - kamaji
    listKind: TenantBackupList
    plural: tenantbackups
    singular: tenantbackup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.tenant"
      name: Tenant
      type: string
    - jsonPath: ".status.phase"
      name: Phase
      type: string
    - jsonPath: ".status.keys"
      name: Keys
      type: integer
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    - jsonPath: ".status.message"
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Writes a tenant's data at one revision, its keys and its spec to an encrypted archive, once. Deleting it leaves the archive."
        properties:
          spec:
            description: "What is wanted."
            properties:
              file:
                description: "Set by kubectl kamaji, for an archive that is a file where it runs."
                properties:
                  tokenSHA256:
                    description: "SHA-256, in hex, of the token that the command will show."
                    pattern: "^[0-9a-f]{64}$"
                    type: string
                required:
                - tokenSHA256
                type: object
              keySecret:
                description: "The key that encrypts and authenticates the archive. Without it, nothing can be restored."
                properties:
                  key:
                    default: key
                    description: "Its entry, which holds at least 32 random characters, as from: openssl rand -base64 32"
                    type: string
                  name:
                    description: "Name of a Secret in this namespace."
                    pattern: "^[a-z0-9][a-z0-9.-]*$"
                    type: string
                required:
                - name
                type: object
              location:
                description: "Name of the BackupLocation."
                pattern: "^[a-z0-9][a-z0-9.-]*$"
                type: string
              tenant:
                description: "Name of a TenantControlPlane in this namespace."
                pattern: "^[a-z0-9][a-z0-9.-]*$"
                type: string
            required:
            - keySecret
            - tenant
            type: object
            x-kubernetes-validations:
            - message: "a backup cannot be changed; create another"
              rule: "self == oldSelf"
            - message: "location is needed, unless kubectl kamaji has set file"
              rule: "has(self.location) != has(self.file)"
          status:
            description: "What the operator last saw and did."
            properties:
              archive:
                description: "The archive's name in this namespace's folder, as a restore gives it."
                type: string
              bytes:
                description: "Size of the archive."
                format: int64
                type: integer
              cluster:
                description: "The cluster that the archive holds: the UID of its Namespace kube-system."
                type: string
              filePath:
                description: "The path on the API server from which kubectl kamaji takes the file."
                type: string
              keyID:
                description: "Identifies the key that opens the archive. It is no secret."
                type: string
              keys:
                description: "Keys written so far."
                format: int64
                type: integer
              message:
                description: "What it is doing or waiting for, or why it failed."
                type: string
              phase:
                description: "The present step, or how it ended."
                enum:
                - AwaitingTransfer
                - Completed
                - Failed
                - Pending
                - Running
                type: string
              sha256:
                description: "SHA-256 of the archive, in hex."
                type: string
              since:
                description: "When the step began."
                type: string
              time:
                description: "When the data was read."
                type: string
            required:
            - phase
            type: object
        required:
        - spec
        title: "Revision 1"
        type: object
    served: true
    storage: true
    subresources:
      status: {}
