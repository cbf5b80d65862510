# sha256: f70daf96cbe546e13b8e372f8a7155b37c69840d0d9268d98eef085828b6982d
# Generated from the Java types by hack/generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: keep
  name: kubeconfiggenerators.kamaji.clastix.io
spec:
  conversion:
    strategy: None
  group: kamaji.clastix.io
  names:
    kind: KubeconfigGenerator
    categories:
    - kamaji
    listKind: KubeconfigGeneratorList
    plural: kubeconfiggenerators
    shortNames:
    - kc
    singular: kubeconfiggenerator
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    - jsonPath: ".status.resources"
      name: Tenants
      priority: 1
      type: integer
    - jsonPath: ".status.availableResources"
      name: Available
      priority: 1
      type: integer
    - jsonPath: ".status.errors[0].message"
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Keeps a kubeconfig for one user in a Secret TENANT-GENERATOR beside each tenant that it selects. It grants that user no rights."
        properties:
          spec:
            description: "What is wanted."
            properties:
              controlPlaneEndpointFrom:
                default: admin.svc
                description: "The key in the tenant's admin kubeconfig Secret whose server and CA are copied: admin.svc for clients in this cluster, admin.conf for those outside."
                type: string
              groups:
                description: "The user's groups, which become the certificate's organizations."
                items:
                  properties:
                    fromDefinition:
                      description: "The dotted path of a string in the TenantControlPlane, such as metadata.namespace. It has no indexes and no escapes."
                      type: string
                    stringValue:
                      description: "The name, the same for every tenant."
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: "a group needs exactly one of stringValue and fromDefinition"
                    rule: "(has(self.stringValue) || has(self.fromDefinition)) && !(has(self.stringValue) && has(self.fromDefinition))"
                type: array
              namespaceSelector:
                description: "The namespaces whose tenants count. Empty or absent means all."
                properties:
                  matchExpressions:
                    description: "Terms that must all hold."
                    items:
                      properties:
                        key:
                          description: "The label's key."
                          type: string
                        operator:
                          description: "In, NotIn, Exists or DoesNotExist."
                          type: string
                        values:
                          description: "At least one for In and NotIn, and none for the others."
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: "Labels that must all be present."
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              tenantControlPlaneSelector:
                description: "The tenants that get a kubeconfig. Empty or absent means all."
                properties:
                  matchExpressions:
                    description: "Terms that must all hold."
                    items:
                      properties:
                        key:
                          description: "The label's key."
                          type: string
                        operator:
                          description: "In, NotIn, Exists or DoesNotExist."
                          type: string
                        values:
                          description: "At least one for In and NotIn, and none for the others."
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: "Labels that must all be present."
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              user:
                description: "The user, which becomes the certificate's common name."
                properties:
                  fromDefinition:
                    description: "The dotted path of a string in the TenantControlPlane, such as metadata.namespace. It has no indexes and no escapes."
                    type: string
                  stringValue:
                    description: "The name, the same for every tenant."
                    type: string
                type: object
                x-kubernetes-validations:
                - message: "user needs exactly one of stringValue and fromDefinition"
                  rule: "(has(self.stringValue) || has(self.fromDefinition)) && !(has(self.stringValue) && has(self.fromDefinition))"
            required:
            - user
            type: object
          status:
            description: "What the operator last saw and did."
            properties:
              availableResources:
                default: 0
                description: "How many of them have a kubeconfig that is up to date."
                format: int32
                type: integer
              errors:
                description: "Why the others have none. A long list is cut short."
                items:
                  properties:
                    message:
                      description: "The cause."
                      type: string
                    resource:
                      description: "The tenant, as NAMESPACE/NAME, or the generator's name if the fault is its own."
                      type: string
                  required:
                  - message
                  - resource
                  type: object
                type: array
              observedGeneration:
                description: "Generation of the spec that was acted on."
                format: int64
                type: integer
              resources:
                default: 0
                description: "How many tenants are selected."
                format: int32
                type: integer
            required:
            - availableResources
            - resources
            type: object
        title: "Revision 1"
        type: object
    served: true
    storage: true
    subresources:
      status: {}
