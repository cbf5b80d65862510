# sha256: 2490cf83ffd23b3fe972e20aca30696ed6a2eabde4e72e01dee5dbce699fcf84
# Generated from the Java types by hack/generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: keep
  name: datastores.kamaji.clastix.io
spec:
  conversion:
    strategy: None
  group: kamaji.clastix.io
  names:
    kind: DataStore
    listKind: DataStoreList
    plural: datastores
    singular: datastore
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.driver"
      name: Driver
      type: string
    - jsonPath: ".status.ready"
      name: Ready
      type: boolean
    - jsonPath: ".status.summary.tenants"
      name: Tenants
      type: integer
    - jsonPath: ".status.summary.size"
      name: Size
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    - jsonPath: ".status.conditions[?(@.status==\"False\")].reason"
      name: Problem
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"kamaji.clastix.io/DataStoreReachable\")].status"
      name: Reachable
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A store that holds the data of many tenants, each under its own schema and user."
        properties:
          spec:
            description: "What is wanted."
            properties:
              basicAuth:
                description: "The administrator's login. etcd does not use it."
                properties:
                  password:
                    description: "The administrator's password."
                    properties:
                      content:
                        description: "The value, base64-encoded. It wins over secretReference."
                        format: byte
                        type: string
                      secretReference:
                        description: "The Secret that holds the value."
                        properties:
                          keyPath:
                            description: "The key in the Secret's data."
                            minLength: 1
                            type: string
                          name:
                            description: "Name of the Secret."
                            type: string
                          namespace:
                            description: "Namespace of the Secret."
                            type: string
                        required:
                        - keyPath
                        type: object
                    type: object
                  username:
                    description: "The administrator's name."
                    properties:
                      content:
                        description: "The value, base64-encoded. It wins over secretReference."
                        format: byte
                        type: string
                      secretReference:
                        description: "The Secret that holds the value."
                        properties:
                          keyPath:
                            description: "The key in the Secret's data."
                            minLength: 1
                            type: string
                          name:
                            description: "Name of the Secret."
                            type: string
                          namespace:
                            description: "Namespace of the Secret."
                            type: string
                        required:
                        - keyPath
                        type: object
                    type: object
                required:
                - password
                - username
                type: object
              closed:
                description: "Takes no further tenants. Those that it has stay."
                type: boolean
              drain:
                description: "Closes the store, moves its tenants to others, and then removes the copies that they leave behind."
                properties:
                  concurrency:
                    default: 2
                    description: "How many tenants move at a time."
                    format: int32
                    maximum: 20
                    minimum: 1
                    type: integer
                  removeCopiesAfter:
                    default: "24h"
                    description: "How long each tenant's copy stays in this store, such as 90m. It counts from the end of the move, or from the start of the drain if that is later."
                    pattern: "^0$|^([0-9]{1,5}(s|m|h)){1,3}$"
                    type: string
                  selector:
                    description: "The labels that those DataStores must have. Without this and targets, any store with the same driver may take them."
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  targets:
                    description: "The DataStores that may take the tenants."
                    items:
                      type: string
                    type: array
                type: object
              driver:
                description: "The kind of store. Tenants reach etcd directly, and the others through a kine sidecar."
                enum:
                - MySQL
                - NATS
                - PostgreSQL
                - etcd
                type: string
                x-kubernetes-validations:
                - message: "driver cannot be changed"
                  rule: "self == oldSelf"
              endpoints:
                description: "The store's members, each as HOST:PORT with no scheme and IPv6 in brackets."
                items:
                  type: string
                minItems: 1
                type: array
              maxTenants:
                description: "The store takes no further tenant once it has this many. Lowering it moves nobody."
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
              namespaceSelector:
                description: "Takes new tenants only from the namespaces with these labels; if absent, from all. Those that it has stay."
                properties:
                  matchExpressions:
                    items:
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    type: object
                type: object
              tenantCeiling:
                anyOf:
                - type: integer
                - type: string
                description: "The most that one tenant may store in this etcd, and write to it in five minutes, such as 1Gi. 0 sets no limit. Left out, it is a quarter of etcd's quota while the store has several tenants."
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "must be a size such as 1Gi, or 0"
                  rule: "type(self) == int ? self >= 0 : self.matches('^[0-9]{1,18}([.][0-9]{1,9})?([KMGT]i|[kMGT])?$')"
              tlsConfig:
                description: "Certificates for TLS. etcd needs all four entries."
                properties:
                  certificateAuthority:
                    description: "The CA that the store's certificates chain to."
                    properties:
                      certificate:
                        description: "The CA's certificate, as PEM."
                        properties:
                          content:
                            description: "The value, base64-encoded. It wins over secretReference."
                            format: byte
                            type: string
                          secretReference:
                            description: "The Secret that holds the value."
                            properties:
                              keyPath:
                                description: "The key in the Secret's data."
                                minLength: 1
                                type: string
                              name:
                                description: "Name of the Secret."
                                type: string
                              namespace:
                                description: "Namespace of the Secret."
                                type: string
                            required:
                            - keyPath
                            type: object
                        type: object
                      privateKey:
                        description: "The CA's key, as PEM. It signs the tenants' client certificates on etcd, and on an SQL server that lets clientCertificate sign in with no password."
                        properties:
                          content:
                            description: "The value, base64-encoded. It wins over secretReference."
                            format: byte
                            type: string
                          secretReference:
                            description: "The Secret that holds the value."
                            properties:
                              keyPath:
                                description: "The key in the Secret's data."
                                minLength: 1
                                type: string
                              name:
                                description: "Name of the Secret."
                                type: string
                              namespace:
                                description: "Namespace of the Secret."
                                type: string
                            required:
                            - keyPath
                            type: object
                        type: object
                    required:
                    - certificate
                    type: object
                  clientCertificate:
                    description: "The operator's identity. On etcd its common name must be a user with the role root."
                    properties:
                      certificate:
                        description: "The certificate, as PEM."
                        properties:
                          content:
                            description: "The value, base64-encoded. It wins over secretReference."
                            format: byte
                            type: string
                          secretReference:
                            description: "The Secret that holds the value."
                            properties:
                              keyPath:
                                description: "The key in the Secret's data."
                                minLength: 1
                                type: string
                              name:
                                description: "Name of the Secret."
                                type: string
                              namespace:
                                description: "Namespace of the Secret."
                                type: string
                            required:
                            - keyPath
                            type: object
                        type: object
                      privateKey:
                        description: "Its key, as PEM."
                        properties:
                          content:
                            description: "The value, base64-encoded. It wins over secretReference."
                            format: byte
                            type: string
                          secretReference:
                            description: "The Secret that holds the value."
                            properties:
                              keyPath:
                                description: "The key in the Secret's data."
                                minLength: 1
                                type: string
                              name:
                                description: "Name of the Secret."
                                type: string
                              namespace:
                                description: "Namespace of the Secret."
                                type: string
                            required:
                            - keyPath
                            type: object
                        type: object
                    required:
                    - certificate
                    - privateKey
                    type: object
                  sslMode:
                    description: "With verify-full, the default, the server's certificate must be for the endpoint's name. With verify-ca, for PostgreSQL only, any certificate of the CA will do, so that CA must sign for no other server."
                    enum:
                    - verify-ca
                    - verify-full
                    type: string
                required:
                - certificateAuthority
                type: object
              upkeep:
                description: "Whether the operator compacts and defragments this etcd, and clears its alarm NOSPACE. Left out, it does so only for the etcd that the chart installed."
                type: boolean
            required:
            - driver
            - endpoints
            type: object
            x-kubernetes-validations:
            - message: "etcd needs tlsConfig.certificateAuthority.privateKey, as content or a secretReference"
              rule: "(self.driver == \"etcd\") ? (self.tlsConfig != null && (has(self.tlsConfig.certificateAuthority.privateKey.secretReference) || has(self.tlsConfig.certificateAuthority.privateKey.content))) : true"
            - message: "etcd needs tlsConfig.clientCertificate.certificate, as content or a secretReference"
              rule: "(self.driver == \"etcd\") ? (self.tlsConfig != null && (has(self.tlsConfig.clientCertificate.certificate.secretReference) || has(self.tlsConfig.clientCertificate.certificate.content))) : true"
            - message: "etcd needs tlsConfig.clientCertificate.privateKey, as content or a secretReference"
              rule: "(self.driver == \"etcd\") ? (self.tlsConfig != null && (has(self.tlsConfig.clientCertificate.privateKey.secretReference) || has(self.tlsConfig.clientCertificate.privateKey.content))) : true"
            - message: "tlsConfig.clientCertificate.certificate needs content or a secretReference"
              rule: "(self.driver != \"etcd\" && has(self.tlsConfig) && has(self.tlsConfig.clientCertificate)) ? (((has(self.tlsConfig.clientCertificate.certificate.secretReference) || has(self.tlsConfig.clientCertificate.certificate.content)))) : true"
            - message: "basicAuth.username needs content or a secretReference"
              rule: "(self.driver != \"etcd\" && has(self.basicAuth)) ? ((has(self.basicAuth.username.secretReference) || has(self.basicAuth.username.content))) : true"
            - message: "basicAuth.password needs content or a secretReference"
              rule: "(self.driver != \"etcd\" && has(self.basicAuth)) ? ((has(self.basicAuth.password.secretReference) || has(self.basicAuth.password.content))) : true"
            - message: "this driver needs tlsConfig or basicAuth"
              rule: "(self.driver != \"etcd\") ? (has(self.tlsConfig) || has(self.basicAuth)) : true"
            - message: "tlsConfig.sslMode verify-ca needs PostgreSQL, since tenants on other drivers can verify a CA only together with the name"
              rule: "self.driver == \"PostgreSQL\" || !has(self.tlsConfig) || !has(self.tlsConfig.sslMode) || self.tlsConfig.sslMode == \"verify-full\""
            - message: "upkeep and tenantCeiling need etcd, since no other driver has a shared quota"
              rule: "self.driver == \"etcd\" || !(has(self.upkeep) || has(self.tenantCeiling))"
            - message: "a DataStore keeps the driver that it was created with"
              rule: "oldSelf == null || self.driver == oldSelf.driver"
          status:
            description: "What the operator last saw and did."
            properties:
              conditions:
                description: "Whether the store is valid, reachable, writable and supported; for etcd also whether it has auth on, keeps tenants apart, is free of alarms, has room and has healthy members."
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      format: int64
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              drain:
                description: "The progress of spec.drain."
                properties:
                  copies:
                    description: "The tenants that have left, and whose copy is still here."
                    format: int32
                    type: integer
                  moved:
                    description: "The tenants that have left since then."
                    format: int32
                    type: integer
                  moving:
                    description: "The tenants that are moving, as NAMESPACE/NAME."
                    items:
                      type: string
                    type: array
                  remaining:
                    description: "The tenants that still use the store, with those that are moving."
                    format: int32
                    type: integer
                  since:
                    description: "When the drain began."
                    type: string
                required:
                - since
                type: object
              observedGeneration:
                description: "Generation of the spec that was judged."
                format: int64
                type: integer
              ready:
                description: "Whether the spec is valid, and the store lets the operator in, takes writes and is of a supported version."
                type: boolean
              restrictions:
                description: "The tenants that have met a limit of this store."
                items:
                  properties:
                    bytes:
                      description: "The bytes that it stored, from which further growth is counted."
                      format: int64
                      type: integer
                    fenced:
                      description: "Whether the store refuses its writes now."
                      type: boolean
                    fences:
                      description: "Its fences in a row. Each lasts twice as long as the one before."
                      format: int32
                      type: integer
                    reason:
                      description: "The limit that it has met."
                      enum:
                      - Size
                      - StoreInDanger
                      - WriteRate
                      type: string
                    schema:
                      description: "Its schema."
                      type: string
                    since:
                      description: "When it met the limit."
                      type: string
                    tenant:
                      description: "The tenant, as NAMESPACE/NAME."
                      type: string
                    until:
                      description: "When its last fence ends, or ended."
                      type: string
                  required:
                  - reason
                  - schema
                  - since
                  - tenant
                  - until
                  type: object
                type: array
              space:
                description: "The size of an etcd. It changes only on a large move; the metrics follow every second."
                properties:
                  inUse:
                    description: "Bytes of it that hold live keys and their history."
                    format: int32
                    type: integer
                  quota:
                    description: "etcd's quota in bytes, if it is known."
                    format: int32
                    type: integer
                  revision:
                    description: "etcd's revision."
                    format: int32
                    type: integer
                  size:
                    description: "Bytes of the database file. etcd compares this with its quota."
                    format: int32
                    type: integer
                type: object
              summary:
                description: "What kubectl get shows."
                properties:
                  size:
                    description: "For etcd, its file and quota. For other stores, the sum of their tenants' live values."
                    type: string
                  tenants:
                    description: "The length of usedBy."
                    format: int32
                    type: integer
                type: object
              tenantCeiling:
                description: "The ceiling for each tenant in bytes, if one applies."
                format: int32
                type: integer
              usedBy:
                description: "The tenants on this store, as NAMESPACE/NAME. It cannot be deleted while there are any."
                items:
                  type: string
                type: array
            required:
            - ready
            type: object
        title: "Revision 7"
        type: object
    served: true
    storage: true
    subresources:
      status: {}
