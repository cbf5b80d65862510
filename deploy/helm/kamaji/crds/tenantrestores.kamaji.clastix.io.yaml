# sha256: b3fc412c981121a21fef2cc0bbfbc55de2b2c1ca1c6eb3f2696ffe107a8fca2f
# Generated from the Java types by hack/generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: keep
  name: tenantrestores.kamaji.clastix.io
spec:
  conversion:
    strategy: None
  group: kamaji.clastix.io
  names:
    kind: TenantRestore
    categories:
    - kamaji
    listKind: TenantRestoreList
    plural: tenantrestores
    singular: tenantrestore
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.tenant"
      name: Tenant
      type: string
    - jsonPath: ".status.phase"
      name: Phase
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    - jsonPath: ".status.message"
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Checks an archive, then puts it into a tenant of this namespace, once."
        properties:
          spec:
            description: "What is wanted."
            properties:
              acceptWatcherRestart:
                description: "If the store's revision cannot be raised, skips the 90 seconds in which watchers are told to list again. Kubelets and other watchers must then be restarted."
                type: boolean
              archive:
                description: "The archive in this namespace's folder there, as TENANT/NAME."
                type: string
                x-kubernetes-validations:
                - message: "archive must be TENANT/NAME, as kubectl kamaji archives lists it"
                  rule: "self.matches('^[a-z0-9][a-z0-9.-]*/[a-z0-9][a-z0-9.-]*$')"
              backup:
                description: "Name of a TenantBackup in this namespace."
                type: string
                x-kubernetes-validations:
                - message: "backup must be a name of lower-case letters, digits, '-' and '.'"
                  rule: "self.matches('^[a-z0-9][a-z0-9.-]*$')"
              dataStore:
                description: "The DataStore of a tenant that is created. Defaults to the archive's."
                type: string
                x-kubernetes-validations:
                - message: "dataStore must be a name of lower-case letters, digits, '-' and '.'"
                  rule: "self.matches('^[a-z0-9][a-z0-9.-]*$')"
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
              fromNamespace:
                description: "For a copy of another namespace's tenant: the namespace of the key, the TenantBackup and the folder. The restore waits until the key's Secret there has the annotation copy.kamaji.clastix.io/UID, with this restore's UID."
                type: string
                x-kubernetes-validations:
                - message: "fromNamespace must be the name of a namespace"
                  rule: "self.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')"
              keySecret:
                description: "The key that encrypts and authenticates the archive. Without it, nothing can be restored."
                properties:
                  key:
                    default: key
                    description: "Its entry, which holds at least 32 random characters, as from: openssl rand -base64 32"
                    type: string
                  name:
                    description: "Name of a Secret in this namespace."
                    type: string
                    x-kubernetes-validations:
                    - message: "keySecret.name must be a name of lower-case letters, digits, '-' and '.'"
                      rule: "self.matches('^[a-z0-9][a-z0-9.-]*$')"
                required:
                - name
                type: object
              keysOnly:
                description: "Puts back only the key Secrets that the tenant has lost. Its data and its pods are left alone."
                type: boolean
              location:
                description: "Name of a BackupLocation, for an archive whose TenantBackup is gone."
                type: string
                x-kubernetes-validations:
                - message: "location must be a name of lower-case letters, digits, '-' and '.'"
                  rule: "self.matches('^[a-z0-9][a-z0-9.-]*$')"
              newPKI:
                description: "Leaves out the archive's PKI, as is done unasked while the original lives in this namespace."
                type: boolean
              overwrite:
                description: "Needed if the tenant exists, since all its data is replaced."
                type: boolean
              tenant:
                description: "Name of a TenantControlPlane in this namespace. If there is none, it is created from the archive's spec."
                type: string
                x-kubernetes-validations:
                - message: "tenant must be a name of lower-case letters, digits, '-' and '.'"
                  rule: "self.matches('^[a-z0-9][a-z0-9.-]*$')"
            required:
            - keySecret
            - tenant
            type: object
            x-kubernetes-validations:
            - message: "a restore cannot be changed; create another"
              rule: "self == oldSelf"
            - message: "give either backup, or location and archive"
              rule: "[has(self.backup), has(self.archive), has(self.file)].filter(given, given).size() == 1"
            - message: "location and archive go together"
              rule: "has(self.location) == has(self.archive)"
            - message: "keysOnly cannot go with dataStore, fromNamespace or newPKI"
              rule: "!(has(self.keysOnly) && self.keysOnly) || !(has(self.dataStore) || has(self.fromNamespace) || has(self.newPKI) && self.newPKI)"
          status:
            description: "What the operator last saw and did."
            properties:
              clients:
                description: "What the original's clients may notice, once the data is written."
                properties:
                  addressRequested:
                    description: "Whether the restore has set loadBalancerIP to ask for that address."
                    type: boolean
                  previousEndpoint:
                    description: "The original's address, if the archive has it."
                    type: string
                  watchersNeedRestart:
                    description: "Whether kubelets and other watchers may miss events until they are restarted."
                    type: boolean
                type: object
              filePath:
                description: "The path on the API server to which kubectl kamaji sends the file."
                type: string
              found:
                description: "The state of the tenant before this restore held it."
                enum:
                - Absent
                - Incomplete
                - Whole
                type: string
              message:
                description: "What it is doing or waiting for, or why it failed."
                type: string
              phase:
                description: "The present step, or how it ended. Before Stopping, nothing has been changed."
                enum:
                - Completed
                - Failed
                - Importing
                - Starting
                - Stopping
                - Verifying
                type: string
              pki:
                description: "Whose CAs and service-account key the tenant ends up with."
                enum:
                - Archived
                - Kept
                - New
                type: string
              tenantUID:
                description: "UID of the tenant, once it is held."
                type: string
            required:
            - phase
            type: object
        required:
        - spec
        title: "Revision 5"
        type: object
    served: true
    storage: true
    subresources:
      status: {}
