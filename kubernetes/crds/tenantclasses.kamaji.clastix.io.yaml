# sha256: bf452234f26ae4a086b7f371ffbd206120b006604bf74eaafd3fbf003cde6869
# Generated from the Java types by hack/generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: keep
  name: tenantclasses.kamaji.clastix.io
spec:
  conversion:
    strategy: None
  group: kamaji.clastix.io
  names:
    kind: TenantClass
    categories:
    - kamaji
    listKind: TenantClassList
    plural: tenantclasses
    singular: tenantclass
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.annotations.kamaji\\.clastix\\.io/is-default-class"
      name: Default
      type: string
    - jsonPath: ".status.tenants"
      name: Tenants
      type: integer
    - jsonPath: ".status.updated"
      name: Updated
      type: integer
    - jsonPath: ".status.conditions[?(@.type==\"RolledOut\")].reason"
      name: Rollout
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    - jsonPath: ".status.conditions[?(@.type==\"RolledOut\")].message"
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Settings that many tenants share, and how a change of them reaches those tenants."
        properties:
          spec:
            description: "What is wanted."
            properties:
              namespaceSelector:
                description: "The namespaces whose tenants may have this class; an empty selector means all. Their users get whatever the template holds, with no further rights."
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
              rollout:
                default: {}
                description: "How a change of the template reaches the tenants."
                properties:
                  afterStage:
                    default: "5m"
                    description: "How long to wait after each stage, such as 1h."
                    maxLength: 40
                    type: string
                  stages:
                    description: "A tenant is in the first stage that matches its labels. Those that match none come last."
                    items:
                      properties:
                        name:
                          description: "The stage's name in status."
                          maxLength: 63
                          minLength: 1
                          type: string
                        tenantSelector:
                          description: "The labels of its tenants."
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
                      required:
                      - name
                      - tenantSelector
                      type: object
                    maxItems: 20
                    type: array
                  timeout:
                    default: "10m"
                    description: "How long a tenant may take to come back Ready before the wave halts."
                    maxLength: 40
                    type: string
                  window:
                    description: "When tenants may be given a change. Defaults to any time."
                    properties:
                      duration:
                        description: "How long it stays open, such as 3h."
                        maxLength: 40
                        type: string
                      start:
                        description: "When it opens, as five fields of cron, such as \"0 2 * * 1-4\"."
                        maxLength: 200
                        type: string
                      timeZone:
                        description: "The time zone of start, such as Europe/Berlin. Defaults to UTC."
                        maxLength: 64
                        type: string
                    required:
                    - duration
                    - start
                    type: object
                type: object
              template:
                default: {}
                description: "What each tenant gets, unless its own spec says otherwise."
                properties:
                  addons:
                    description: "Components and manifests to run inside each tenant."
                    properties:
                      coreDNS:
                        description: "Cluster DNS."
                        properties:
                          additionalDirectives:
                            description: "Corefile directives to add to the main server block, such as hosts or rewrite."
                            maxLength: 65536
                            type: string
                          additionalServers:
                            description: "Server blocks to add to the Corefile, such as a stub domain."
                            maxLength: 65536
                            type: string
                          imageRepository:
                            description: "Registry and path that hold the image named coredns."
                            type: string
                          imageTag:
                            description: "Image tag. Defaults to the one that kubeadm pairs with the tenant's version."
                            type: string
                          replicas:
                            description: "Number of pods. If unset, it starts at 2 and is then yours to scale."
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      konnectivity:
                        description: "A tunnel through which the API server reaches workers that it cannot dial."
                        properties:
                          agent:
                            default:
                              image: registry.k8s.io/kas-network-proxy/proxy-agent
                              mode: DaemonSet
                            description: "The agent, on the workers."
                            properties:
                              extraArgs:
                                description: "More flags, as --name=value."
                                items:
                                  type: string
                                type: array
                              hostNetwork:
                                default: false
                                description: "Run the agents in the workers' network namespace."
                                type: boolean
                              image:
                                default: registry.k8s.io/kas-network-proxy/proxy-agent
                                description: "Image name."
                                type: string
                              mode:
                                default: DaemonSet
                                description: "The kind of workload that runs the agents."
                                enum:
                                - DaemonSet
                                - Deployment
                                type: string
                              replicas:
                                description: "Number of agents in Deployment mode."
                                format: int32
                                type: integer
                              tolerations:
                                default:
                                - key: CriticalAddonsOnly
                                  operator: Exists
                                description: "Taints that the agents tolerate."
                                items:
                                  properties:
                                    effect:
                                      type: string
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    tolerationSeconds:
                                      format: int64
                                      type: integer
                                    value:
                                      type: string
                                  type: object
                                type: array
                              version:
                                description: "Image tag. Defaults to a published one that suits the tenant's version."
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: "a DaemonSet takes no replicas, and a Deployment at least one"
                              rule: "!(self.mode == 'DaemonSet' && has(self.replicas) && self.replicas != 0) && !(self.mode == 'Deployment' && has(self.replicas) && self.replicas == 0)"
                          server:
                            default:
                              image: registry.k8s.io/kas-network-proxy/proxy-server
                              port: 8132
                            description: "The server, in the control plane's pods."
                            properties:
                              extraArgs:
                                description: "More flags, as --name=value."
                                items:
                                  type: string
                                type: array
                              image:
                                default: registry.k8s.io/kas-network-proxy/proxy-server
                                description: "Image name."
                                type: string
                              port:
                                description: "The port that agents dial."
                                format: int32
                                type: integer
                              resources:
                                description: "Requests and limits of the container."
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      type: object
                                    type: array
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                              securityContext:
                                description: "Security context of the container."
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seLinuxOptions:
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                    type: object
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  windowsOptions:
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                                    type: object
                                type: object
                              version:
                                description: "Image tag. Defaults to a published one that suits the tenant's version."
                                type: string
                            required:
                            - port
                            type: object
                        type: object
                      kubeProxy:
                        description: "The Service proxy on each worker."
                        properties:
                          configurationJSONPatches:
                            description: "RFC 6902 patches for the KubeProxyConfiguration."
                            items:
                              properties:
                                from:
                                  description: "JSON pointer to the source of move and copy."
                                  type: string
                                op:
                                  description: "The operation. add and replace create a missing path with its parents; remove ignores one."
                                  enum:
                                  - add
                                  - copy
                                  - move
                                  - remove
                                  - replace
                                  - test
                                  type: string
                                path:
                                  description: "JSON pointer to the target, such as /maxPods."
                                  type: string
                                value:
                                  description: "The value for add, replace and test."
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - op
                              - path
                              type: object
                            type: array
                          imageRepository:
                            description: "Registry and path that hold the image named kube-proxy."
                            type: string
                          imageTag:
                            description: "Image tag. Defaults to the tenant's version."
                            type: string
                        type: object
                      manifests:
                        description: "ConfigMaps and Secrets whose entries are manifests to apply inside the cluster. You need the right to get each."
                        items:
                          properties:
                            configMap:
                              description: "Name of the ConfigMap."
                              maxLength: 253
                              pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                              type: string
                            name:
                              description: "The add-on's name, unique in this list."
                              maxLength: 63
                              pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                              type: string
                            namespace:
                              description: "Namespace of the ConfigMap or Secret. Only a class may name one; it defaults to each tenant's own."
                              maxLength: 63
                              pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                              type: string
                            policy:
                              default: KeepInStep
                              description: "KeepInStep repairs the objects, and deletes those that leave the manifests. Once creates each object once, and then leaves it to the cluster's users."
                              enum:
                              - KeepInStep
                              - Once
                              type: string
                            secret:
                              description: "Name of the Secret."
                              maxLength: 253
                              pattern: "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$"
                              type: string
                          required:
                          - name
                          type: object
                          x-kubernetes-validations:
                          - message: "give either configMap or secret"
                            rule: "has(self.configMap) != has(self.secret)"
                        maxItems: 12
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    type: object
                  audit:
                    description: "Makes the API server print an audit log on its standard output. An entry, even an empty one, turns it on."
                    properties:
                      enabled:
                        description: "Only false turns the log off."
                        type: boolean
                      level:
                        default: Metadata
                        description: "How much is recorded of a request that no rule matches."
                        enum:
                        - Metadata
                        - None
                        - Request
                        - RequestResponse
                        type: string
                      rules:
                        description: "The first rule that matches a request decides. Secrets, ConfigMaps and tokens are never recorded beyond Metadata."
                        items:
                          properties:
                            level:
                              description: "How much is recorded of a request that matches."
                              enum:
                              - Metadata
                              - None
                              - Request
                              - RequestResponse
                              type: string
                            namespaces:
                              description: "Namespaces. Empty matches all."
                              items:
                                type: string
                              type: array
                            nonResourceURLs:
                              description: "Paths that are no object, such as /version; one may end in '*'. Not together with resources or namespaces."
                              items:
                                type: string
                              type: array
                            resources:
                              description: "Kinds of object. Empty matches all."
                              items:
                                properties:
                                  group:
                                    description: "The API group; empty is the core group."
                                    type: string
                                  resourceNames:
                                    description: "Names of objects. Empty matches all."
                                    items:
                                      type: string
                                    type: array
                                  resources:
                                    description: "Plural names, such as pods or pods/log. Empty matches all."
                                    items:
                                      type: string
                                    type: array
                                type: object
                              type: array
                            userGroups:
                              description: "Names of groups. Empty matches all."
                              items:
                                type: string
                              type: array
                            users:
                              description: "Names of users. Empty matches all."
                              items:
                                type: string
                              type: array
                            verbs:
                              description: "Verbs, such as create. Empty matches all."
                              items:
                                type: string
                              type: array
                          required:
                          - level
                          type: object
                        type: array
                    type: object
                  backup:
                    description: "Gives each tenant a TenantBackupSchedule, and a key of its own."
                    properties:
                      enabled:
                        description: "False removes the schedules. Their archives and keys stay."
                        type: boolean
                      keep:
                        description: "How many completed backups of each tenant stay. Left out, it stays as it last was, and is 7 at first."
                        format: int32
                        maximum: 2147483647
                        minimum: 1
                        type: integer
                      location:
                        description: "Name of the BackupLocation."
                        maxLength: 253
                        type: string
                      schedule:
                        description: "The five fields of cron, in UTC, or a word such as @daily."
                        maxLength: 200
                        type: string
                    required:
                    - location
                    - schedule
                    type: object
                  controlPlane:
                    description: "The pods and the way to reach them."
                    properties:
                      deployment:
                        description: "The Deployment of each tenant."
                        properties:
                          additionalContainers:
                            description: "Containers to add to the pods."
                            items:
                              properties:
                                args:
                                  items:
                                    type: string
                                  type: array
                                command:
                                  items:
                                    type: string
                                  type: array
                                env:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      valueFrom:
                                        properties:
                                          configMapKeyRef:
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                            type: object
                                          fieldRef:
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                            type: object
                                          fileKeyRef:
                                            properties:
                                              key:
                                                type: string
                                              optional:
                                                type: boolean
                                              path:
                                                type: string
                                              volumeName:
                                                type: string
                                            type: object
                                          resourceFieldRef:
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                            type: object
                                          secretKeyRef:
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                            type: object
                                        type: object
                                    type: object
                                  type: array
                                envFrom:
                                  items:
                                    properties:
                                      configMapRef:
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      prefix:
                                        type: string
                                      secretRef:
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                    type: object
                                  type: array
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                lifecycle:
                                  properties:
                                    postStart:
                                      properties:
                                        exec:
                                          properties:
                                            command:
                                              items:
                                                type: string
                                              type: array
                                          type: object
                                        httpGet:
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                type: object
                                              type: array
                                            path:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                          type: object
                                        sleep:
                                          properties:
                                            seconds:
                                              format: int64
                                              type: integer
                                          type: object
                                        tcpSocket:
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    preStop:
                                      properties:
                                        exec:
                                          properties:
                                            command:
                                              items:
                                                type: string
                                              type: array
                                          type: object
                                        httpGet:
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                type: object
                                              type: array
                                            path:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                          type: object
                                        sleep:
                                          properties:
                                            seconds:
                                              format: int64
                                              type: integer
                                          type: object
                                        tcpSocket:
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    stopSignal:
                                      type: string
                                  type: object
                                livenessProbe:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    failureThreshold:
                                      format: int32
                                      type: integer
                                    grpc:
                                      properties:
                                        port:
                                          format: int32
                                          type: integer
                                        service:
                                          type: string
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            type: object
                                          type: array
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        scheme:
                                          type: string
                                      type: object
                                    initialDelaySeconds:
                                      format: int32
                                      type: integer
                                    periodSeconds:
                                      format: int32
                                      type: integer
                                    successThreshold:
                                      format: int32
                                      type: integer
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    terminationGracePeriodSeconds:
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                  type: object
                                name:
                                  type: string
                                ports:
                                  items:
                                    properties:
                                      containerPort:
                                        format: int32
                                        type: integer
                                      hostIP:
                                        type: string
                                      hostPort:
                                        format: int32
                                        type: integer
                                      name:
                                        type: string
                                      protocol:
                                        type: string
                                    type: object
                                  type: array
                                readinessProbe:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    failureThreshold:
                                      format: int32
                                      type: integer
                                    grpc:
                                      properties:
                                        port:
                                          format: int32
                                          type: integer
                                        service:
                                          type: string
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            type: object
                                          type: array
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        scheme:
                                          type: string
                                      type: object
                                    initialDelaySeconds:
                                      format: int32
                                      type: integer
                                    periodSeconds:
                                      format: int32
                                      type: integer
                                    successThreshold:
                                      format: int32
                                      type: integer
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    terminationGracePeriodSeconds:
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                  type: object
                                resizePolicy:
                                  items:
                                    properties:
                                      resourceName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                    type: object
                                  type: array
                                resources:
                                  properties:
                                    claims:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            type: string
                                        type: object
                                      type: array
                                    limits:
                                      additionalProperties:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                        x-kubernetes-int-or-string: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                        x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                restartPolicy:
                                  type: string
                                restartPolicyRules:
                                  items:
                                    properties:
                                      action:
                                        type: string
                                      exitCodes:
                                        properties:
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              format: int32
                                              type: integer
                                            type: array
                                        type: object
                                    type: object
                                  type: array
                                securityContext:
                                  properties:
                                    allowPrivilegeEscalation:
                                      type: boolean
                                    appArmorProfile:
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                      type: object
                                    capabilities:
                                      properties:
                                        add:
                                          items:
                                            type: string
                                          type: array
                                        drop:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    privileged:
                                      type: boolean
                                    procMount:
                                      type: string
                                    readOnlyRootFilesystem:
                                      type: boolean
                                    runAsGroup:
                                      format: int64
                                      type: integer
                                    runAsNonRoot:
                                      type: boolean
                                    runAsUser:
                                      format: int64
                                      type: integer
                                    seLinuxOptions:
                                      properties:
                                        level:
                                          type: string
                                        role:
                                          type: string
                                        type:
                                          type: string
                                        user:
                                          type: string
                                      type: object
                                    seccompProfile:
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                      type: object
                                    windowsOptions:
                                      properties:
                                        gmsaCredentialSpec:
                                          type: string
                                        gmsaCredentialSpecName:
                                          type: string
                                        hostProcess:
                                          type: boolean
                                        runAsUserName:
                                          type: string
                                      type: object
                                  type: object
                                startupProbe:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    failureThreshold:
                                      format: int32
                                      type: integer
                                    grpc:
                                      properties:
                                        port:
                                          format: int32
                                          type: integer
                                        service:
                                          type: string
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            type: object
                                          type: array
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        scheme:
                                          type: string
                                      type: object
                                    initialDelaySeconds:
                                      format: int32
                                      type: integer
                                    periodSeconds:
                                      format: int32
                                      type: integer
                                    successThreshold:
                                      format: int32
                                      type: integer
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    terminationGracePeriodSeconds:
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                  type: object
                                stdin:
                                  type: boolean
                                stdinOnce:
                                  type: boolean
                                terminationMessagePath:
                                  type: string
                                terminationMessagePolicy:
                                  type: string
                                tty:
                                  type: boolean
                                volumeDevices:
                                  items:
                                    properties:
                                      devicePath:
                                        type: string
                                      name:
                                        type: string
                                    type: object
                                  type: array
                                volumeMounts:
                                  items:
                                    properties:
                                      mountPath:
                                        type: string
                                      mountPropagation:
                                        type: string
                                      name:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      recursiveReadOnly:
                                        type: string
                                      subPath:
                                        type: string
                                      subPathExpr:
                                        type: string
                                    type: object
                                  type: array
                                workingDir:
                                  type: string
                              type: object
                            type: array
                          additionalInitContainers:
                            description: "Init containers to add to the pods."
                            items:
                              properties:
                                args:
                                  items:
                                    type: string
                                  type: array
                                command:
                                  items:
                                    type: string
                                  type: array
                                env:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        type: string
                                      valueFrom:
                                        properties:
                                          configMapKeyRef:
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                            type: object
                                          fieldRef:
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                            type: object
                                          fileKeyRef:
                                            properties:
                                              key:
                                                type: string
                                              optional:
                                                type: boolean
                                              path:
                                                type: string
                                              volumeName:
                                                type: string
                                            type: object
                                          resourceFieldRef:
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                            type: object
                                          secretKeyRef:
                                            properties:
                                              key:
                                                type: string
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                            type: object
                                        type: object
                                    type: object
                                  type: array
                                envFrom:
                                  items:
                                    properties:
                                      configMapRef:
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                      prefix:
                                        type: string
                                      secretRef:
                                        properties:
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                    type: object
                                  type: array
                                image:
                                  type: string
                                imagePullPolicy:
                                  type: string
                                lifecycle:
                                  properties:
                                    postStart:
                                      properties:
                                        exec:
                                          properties:
                                            command:
                                              items:
                                                type: string
                                              type: array
                                          type: object
                                        httpGet:
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                type: object
                                              type: array
                                            path:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                          type: object
                                        sleep:
                                          properties:
                                            seconds:
                                              format: int64
                                              type: integer
                                          type: object
                                        tcpSocket:
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    preStop:
                                      properties:
                                        exec:
                                          properties:
                                            command:
                                              items:
                                                type: string
                                              type: array
                                          type: object
                                        httpGet:
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              items:
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                                type: object
                                              type: array
                                            path:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                          type: object
                                        sleep:
                                          properties:
                                            seconds:
                                              format: int64
                                              type: integer
                                          type: object
                                        tcpSocket:
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              anyOf:
                                              - type: integer
                                              - type: string
                                              x-kubernetes-int-or-string: true
                                          type: object
                                      type: object
                                    stopSignal:
                                      type: string
                                  type: object
                                livenessProbe:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    failureThreshold:
                                      format: int32
                                      type: integer
                                    grpc:
                                      properties:
                                        port:
                                          format: int32
                                          type: integer
                                        service:
                                          type: string
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            type: object
                                          type: array
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        scheme:
                                          type: string
                                      type: object
                                    initialDelaySeconds:
                                      format: int32
                                      type: integer
                                    periodSeconds:
                                      format: int32
                                      type: integer
                                    successThreshold:
                                      format: int32
                                      type: integer
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    terminationGracePeriodSeconds:
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                  type: object
                                name:
                                  type: string
                                ports:
                                  items:
                                    properties:
                                      containerPort:
                                        format: int32
                                        type: integer
                                      hostIP:
                                        type: string
                                      hostPort:
                                        format: int32
                                        type: integer
                                      name:
                                        type: string
                                      protocol:
                                        type: string
                                    type: object
                                  type: array
                                readinessProbe:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    failureThreshold:
                                      format: int32
                                      type: integer
                                    grpc:
                                      properties:
                                        port:
                                          format: int32
                                          type: integer
                                        service:
                                          type: string
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            type: object
                                          type: array
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        scheme:
                                          type: string
                                      type: object
                                    initialDelaySeconds:
                                      format: int32
                                      type: integer
                                    periodSeconds:
                                      format: int32
                                      type: integer
                                    successThreshold:
                                      format: int32
                                      type: integer
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    terminationGracePeriodSeconds:
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                  type: object
                                resizePolicy:
                                  items:
                                    properties:
                                      resourceName:
                                        type: string
                                      restartPolicy:
                                        type: string
                                    type: object
                                  type: array
                                resources:
                                  properties:
                                    claims:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          request:
                                            type: string
                                        type: object
                                      type: array
                                    limits:
                                      additionalProperties:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                        x-kubernetes-int-or-string: true
                                      type: object
                                    requests:
                                      additionalProperties:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                        x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                                restartPolicy:
                                  type: string
                                restartPolicyRules:
                                  items:
                                    properties:
                                      action:
                                        type: string
                                      exitCodes:
                                        properties:
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              format: int32
                                              type: integer
                                            type: array
                                        type: object
                                    type: object
                                  type: array
                                securityContext:
                                  properties:
                                    allowPrivilegeEscalation:
                                      type: boolean
                                    appArmorProfile:
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                      type: object
                                    capabilities:
                                      properties:
                                        add:
                                          items:
                                            type: string
                                          type: array
                                        drop:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    privileged:
                                      type: boolean
                                    procMount:
                                      type: string
                                    readOnlyRootFilesystem:
                                      type: boolean
                                    runAsGroup:
                                      format: int64
                                      type: integer
                                    runAsNonRoot:
                                      type: boolean
                                    runAsUser:
                                      format: int64
                                      type: integer
                                    seLinuxOptions:
                                      properties:
                                        level:
                                          type: string
                                        role:
                                          type: string
                                        type:
                                          type: string
                                        user:
                                          type: string
                                      type: object
                                    seccompProfile:
                                      properties:
                                        localhostProfile:
                                          type: string
                                        type:
                                          type: string
                                      type: object
                                    windowsOptions:
                                      properties:
                                        gmsaCredentialSpec:
                                          type: string
                                        gmsaCredentialSpecName:
                                          type: string
                                        hostProcess:
                                          type: boolean
                                        runAsUserName:
                                          type: string
                                      type: object
                                  type: object
                                startupProbe:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    failureThreshold:
                                      format: int32
                                      type: integer
                                    grpc:
                                      properties:
                                        port:
                                          format: int32
                                          type: integer
                                        service:
                                          type: string
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            type: object
                                          type: array
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        scheme:
                                          type: string
                                      type: object
                                    initialDelaySeconds:
                                      format: int32
                                      type: integer
                                    periodSeconds:
                                      format: int32
                                      type: integer
                                    successThreshold:
                                      format: int32
                                      type: integer
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    terminationGracePeriodSeconds:
                                      format: int64
                                      type: integer
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                  type: object
                                stdin:
                                  type: boolean
                                stdinOnce:
                                  type: boolean
                                terminationMessagePath:
                                  type: string
                                terminationMessagePolicy:
                                  type: string
                                tty:
                                  type: boolean
                                volumeDevices:
                                  items:
                                    properties:
                                      devicePath:
                                        type: string
                                      name:
                                        type: string
                                    type: object
                                  type: array
                                volumeMounts:
                                  items:
                                    properties:
                                      mountPath:
                                        type: string
                                      mountPropagation:
                                        type: string
                                      name:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      recursiveReadOnly:
                                        type: string
                                      subPath:
                                        type: string
                                      subPathExpr:
                                        type: string
                                    type: object
                                  type: array
                                workingDir:
                                  type: string
                              type: object
                            type: array
                          additionalMetadata:
                            default: {}
                            description: "Metadata to add to the Deployment."
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: "Annotations to add."
                                type: object
                              labels:
                                additionalProperties:
                                  type: string
                                description: "Labels to add."
                                type: object
                            type: object
                          additionalVolumeMounts:
                            description: "Where each container mounts the additional volumes."
                            properties:
                              apiServer:
                                description: "For the API server."
                                items:
                                  properties:
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                                  type: object
                                type: array
                              controllerManager:
                                description: "For the controller manager."
                                items:
                                  properties:
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                                  type: object
                                type: array
                              scheduler:
                                description: "For the scheduler."
                                items:
                                  properties:
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                                  type: object
                                type: array
                            type: object
                          additionalVolumes:
                            description: "Volumes to add to the pods."
                            items:
                              properties:
                                awsElasticBlockStore:
                                  properties:
                                    fsType:
                                      type: string
                                    partition:
                                      format: int32
                                      type: integer
                                    readOnly:
                                      type: boolean
                                    volumeID:
                                      type: string
                                  type: object
                                azureDisk:
                                  properties:
                                    cachingMode:
                                      type: string
                                    diskName:
                                      type: string
                                    diskURI:
                                      type: string
                                    fsType:
                                      type: string
                                    kind:
                                      type: string
                                    readOnly:
                                      type: boolean
                                  type: object
                                azureFile:
                                  properties:
                                    readOnly:
                                      type: boolean
                                    secretName:
                                      type: string
                                    shareName:
                                      type: string
                                  type: object
                                cephfs:
                                  properties:
                                    monitors:
                                      items:
                                        type: string
                                      type: array
                                    path:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretFile:
                                      type: string
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    user:
                                      type: string
                                  type: object
                                cinder:
                                  properties:
                                    fsType:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    volumeID:
                                      type: string
                                  type: object
                                configMap:
                                  properties:
                                    defaultMode:
                                      format: int32
                                      type: integer
                                    items:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            format: int32
                                            type: integer
                                          path:
                                            type: string
                                        type: object
                                      type: array
                                    name:
                                      type: string
                                    optional:
                                      type: boolean
                                  type: object
                                csi:
                                  properties:
                                    driver:
                                      type: string
                                    fsType:
                                      type: string
                                    nodePublishSecretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    readOnly:
                                      type: boolean
                                    volumeAttributes:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                downwardAPI:
                                  properties:
                                    defaultMode:
                                      format: int32
                                      type: integer
                                    items:
                                      items:
                                        properties:
                                          fieldRef:
                                            properties:
                                              apiVersion:
                                                type: string
                                              fieldPath:
                                                type: string
                                            type: object
                                          mode:
                                            format: int32
                                            type: integer
                                          path:
                                            type: string
                                          resourceFieldRef:
                                            properties:
                                              containerName:
                                                type: string
                                              divisor:
                                                anyOf:
                                                - type: integer
                                                - type: string
                                                pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                                x-kubernetes-int-or-string: true
                                              resource:
                                                type: string
                                            type: object
                                        type: object
                                      type: array
                                  type: object
                                emptyDir:
                                  properties:
                                    medium:
                                      type: string
                                    sizeLimit:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                  type: object
                                ephemeral:
                                  properties:
                                    volumeClaimTemplate:
                                      properties:
                                        metadata:
                                          properties:
                                            annotations:
                                              additionalProperties:
                                                type: string
                                              type: object
                                            creationTimestamp:
                                              type: string
                                            deletionGracePeriodSeconds:
                                              format: int64
                                              type: integer
                                            deletionTimestamp:
                                              type: string
                                            finalizers:
                                              items:
                                                type: string
                                              type: array
                                            generateName:
                                              type: string
                                            generation:
                                              format: int64
                                              type: integer
                                            labels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                            managedFields:
                                              items:
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldsType:
                                                    type: string
                                                  fieldsV1:
                                                    type: object
                                                  manager:
                                                    type: string
                                                  operation:
                                                    type: string
                                                  subresource:
                                                    type: string
                                                  time:
                                                    type: string
                                                type: object
                                              type: array
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                            ownerReferences:
                                              items:
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  blockOwnerDeletion:
                                                    type: boolean
                                                  controller:
                                                    type: boolean
                                                  kind:
                                                    type: string
                                                  name:
                                                    type: string
                                                  uid:
                                                    type: string
                                                type: object
                                              type: array
                                            resourceVersion:
                                              type: string
                                            selfLink:
                                              type: string
                                            uid:
                                              type: string
                                          type: object
                                        spec:
                                          properties:
                                            accessModes:
                                              items:
                                                type: string
                                              type: array
                                            dataSource:
                                              properties:
                                                apiGroup:
                                                  type: string
                                                kind:
                                                  type: string
                                                name:
                                                  type: string
                                              type: object
                                            dataSourceRef:
                                              properties:
                                                apiGroup:
                                                  type: string
                                                kind:
                                                  type: string
                                                name:
                                                  type: string
                                                namespace:
                                                  type: string
                                              type: object
                                            resources:
                                              properties:
                                                limits:
                                                  additionalProperties:
                                                    anyOf:
                                                    - type: integer
                                                    - type: string
                                                    pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                                    x-kubernetes-int-or-string: true
                                                  type: object
                                                requests:
                                                  additionalProperties:
                                                    anyOf:
                                                    - type: integer
                                                    - type: string
                                                    pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                                    x-kubernetes-int-or-string: true
                                                  type: object
                                              type: object
                                            selector:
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
                                            storageClassName:
                                              type: string
                                            volumeAttributesClassName:
                                              type: string
                                            volumeMode:
                                              type: string
                                            volumeName:
                                              type: string
                                          type: object
                                      type: object
                                  type: object
                                fc:
                                  properties:
                                    fsType:
                                      type: string
                                    lun:
                                      format: int32
                                      type: integer
                                    readOnly:
                                      type: boolean
                                    targetWWNs:
                                      items:
                                        type: string
                                      type: array
                                    wwids:
                                      items:
                                        type: string
                                      type: array
                                  type: object
                                flexVolume:
                                  properties:
                                    driver:
                                      type: string
                                    fsType:
                                      type: string
                                    options:
                                      additionalProperties:
                                        type: string
                                      type: object
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                  type: object
                                flocker:
                                  properties:
                                    datasetName:
                                      type: string
                                    datasetUUID:
                                      type: string
                                  type: object
                                gcePersistentDisk:
                                  properties:
                                    fsType:
                                      type: string
                                    partition:
                                      format: int32
                                      type: integer
                                    pdName:
                                      type: string
                                    readOnly:
                                      type: boolean
                                  type: object
                                gitRepo:
                                  properties:
                                    directory:
                                      type: string
                                    repository:
                                      type: string
                                    revision:
                                      type: string
                                  type: object
                                glusterfs:
                                  properties:
                                    endpoints:
                                      type: string
                                    path:
                                      type: string
                                    readOnly:
                                      type: boolean
                                  type: object
                                hostPath:
                                  properties:
                                    path:
                                      type: string
                                    type:
                                      type: string
                                  type: object
                                image:
                                  properties:
                                    pullPolicy:
                                      type: string
                                    reference:
                                      type: string
                                  type: object
                                iscsi:
                                  properties:
                                    chapAuthDiscovery:
                                      type: boolean
                                    chapAuthSession:
                                      type: boolean
                                    fsType:
                                      type: string
                                    initiatorName:
                                      type: string
                                    iqn:
                                      type: string
                                    iscsiInterface:
                                      type: string
                                    lun:
                                      format: int32
                                      type: integer
                                    portals:
                                      items:
                                        type: string
                                      type: array
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    targetPortal:
                                      type: string
                                  type: object
                                name:
                                  type: string
                                nfs:
                                  properties:
                                    path:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    server:
                                      type: string
                                  type: object
                                persistentVolumeClaim:
                                  properties:
                                    claimName:
                                      type: string
                                    readOnly:
                                      type: boolean
                                  type: object
                                photonPersistentDisk:
                                  properties:
                                    fsType:
                                      type: string
                                    pdID:
                                      type: string
                                  type: object
                                portworxVolume:
                                  properties:
                                    fsType:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    volumeID:
                                      type: string
                                  type: object
                                projected:
                                  properties:
                                    defaultMode:
                                      format: int32
                                      type: integer
                                    sources:
                                      items:
                                        properties:
                                          clusterTrustBundle:
                                            properties:
                                              labelSelector:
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
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                              path:
                                                type: string
                                              signerName:
                                                type: string
                                            type: object
                                          configMap:
                                            properties:
                                              items:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    mode:
                                                      format: int32
                                                      type: integer
                                                    path:
                                                      type: string
                                                  type: object
                                                type: array
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                            type: object
                                          downwardAPI:
                                            properties:
                                              items:
                                                items:
                                                  properties:
                                                    fieldRef:
                                                      properties:
                                                        apiVersion:
                                                          type: string
                                                        fieldPath:
                                                          type: string
                                                      type: object
                                                    mode:
                                                      format: int32
                                                      type: integer
                                                    path:
                                                      type: string
                                                    resourceFieldRef:
                                                      properties:
                                                        containerName:
                                                          type: string
                                                        divisor:
                                                          anyOf:
                                                          - type: integer
                                                          - type: string
                                                          pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                                          x-kubernetes-int-or-string: true
                                                        resource:
                                                          type: string
                                                      type: object
                                                  type: object
                                                type: array
                                            type: object
                                          podCertificate:
                                            properties:
                                              certificateChainPath:
                                                type: string
                                              credentialBundlePath:
                                                type: string
                                              keyPath:
                                                type: string
                                              keyType:
                                                type: string
                                              maxExpirationSeconds:
                                                format: int32
                                                type: integer
                                              signerName:
                                                type: string
                                            type: object
                                          secret:
                                            properties:
                                              items:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    mode:
                                                      format: int32
                                                      type: integer
                                                    path:
                                                      type: string
                                                  type: object
                                                type: array
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                            type: object
                                          serviceAccountToken:
                                            properties:
                                              audience:
                                                type: string
                                              expirationSeconds:
                                                format: int64
                                                type: integer
                                              path:
                                                type: string
                                            type: object
                                        type: object
                                      type: array
                                  type: object
                                quobyte:
                                  properties:
                                    group:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    registry:
                                      type: string
                                    tenant:
                                      type: string
                                    user:
                                      type: string
                                    volume:
                                      type: string
                                  type: object
                                rbd:
                                  properties:
                                    fsType:
                                      type: string
                                    image:
                                      type: string
                                    keyring:
                                      type: string
                                    monitors:
                                      items:
                                        type: string
                                      type: array
                                    pool:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    user:
                                      type: string
                                  type: object
                                scaleIO:
                                  properties:
                                    fsType:
                                      type: string
                                    gateway:
                                      type: string
                                    protectionDomain:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    sslEnabled:
                                      type: boolean
                                    storageMode:
                                      type: string
                                    storagePool:
                                      type: string
                                    system:
                                      type: string
                                    volumeName:
                                      type: string
                                  type: object
                                secret:
                                  properties:
                                    defaultMode:
                                      format: int32
                                      type: integer
                                    items:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          mode:
                                            format: int32
                                            type: integer
                                          path:
                                            type: string
                                        type: object
                                      type: array
                                    optional:
                                      type: boolean
                                    secretName:
                                      type: string
                                  type: object
                                storageos:
                                  properties:
                                    fsType:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    secretRef:
                                      properties:
                                        name:
                                          type: string
                                      type: object
                                    volumeName:
                                      type: string
                                    volumeNamespace:
                                      type: string
                                  type: object
                                vsphereVolume:
                                  properties:
                                    fsType:
                                      type: string
                                    storagePolicyID:
                                      type: string
                                    storagePolicyName:
                                      type: string
                                    volumePath:
                                      type: string
                                  type: object
                              type: object
                            type: array
                          affinity:
                            description: "Scheduling affinity of the pods."
                            properties:
                              nodeAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        preference:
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
                                            matchFields:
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
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      type: object
                                    type: array
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    properties:
                                      nodeSelectorTerms:
                                        items:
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
                                            matchFields:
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
                                          type: object
                                        type: array
                                    type: object
                                type: object
                              podAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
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
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                            namespaceSelector:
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
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                            topologyKey:
                                              type: string
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      type: object
                                    type: array
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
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
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        namespaceSelector:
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
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                        topologyKey:
                                          type: string
                                      type: object
                                    type: array
                                type: object
                              podAntiAffinity:
                                properties:
                                  preferredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        podAffinityTerm:
                                          properties:
                                            labelSelector:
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
                                            matchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                            mismatchLabelKeys:
                                              items:
                                                type: string
                                              type: array
                                            namespaceSelector:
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
                                            namespaces:
                                              items:
                                                type: string
                                              type: array
                                            topologyKey:
                                              type: string
                                          type: object
                                        weight:
                                          format: int32
                                          type: integer
                                      type: object
                                    type: array
                                  requiredDuringSchedulingIgnoredDuringExecution:
                                    items:
                                      properties:
                                        labelSelector:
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
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                        namespaceSelector:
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
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                        topologyKey:
                                          type: string
                                      type: object
                                    type: array
                                type: object
                            type: object
                          automountServiceAccountToken:
                            description: "Whether the pods get a token for the management cluster. Left out, they get none, unless serviceAccountName names an account other than default, or the spec names the token's folder."
                            type: boolean
                          containerSecurityContexts:
                            description: "Security context of each container, in place of the default, which passes the restricted Pod Security level."
                            properties:
                              apiServer:
                                description: "For the API server."
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seLinuxOptions:
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                    type: object
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  windowsOptions:
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                                    type: object
                                type: object
                              controllerManager:
                                description: "For the controller manager."
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seLinuxOptions:
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                    type: object
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  windowsOptions:
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                                    type: object
                                type: object
                              scheduler:
                                description: "For the scheduler."
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  capabilities:
                                    properties:
                                      add:
                                        items:
                                          type: string
                                        type: array
                                      drop:
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    format: int64
                                    type: integer
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    format: int64
                                    type: integer
                                  seLinuxOptions:
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                    type: object
                                  seccompProfile:
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  windowsOptions:
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                                    type: object
                                type: object
                            type: object
                          extraArgs:
                            description: "More flags for each container, as --name=value."
                            properties:
                              apiServer:
                                description: "For the API server. Flags that wire it to its keys, addresses and datastore cannot be replaced."
                                items:
                                  type: string
                                type: array
                              controllerManager:
                                description: "For the controller manager. These replace the operator's flags of the same name."
                                items:
                                  type: string
                                type: array
                              kine:
                                description: "For kine, which a tenant on etcd does not run."
                                items:
                                  type: string
                                type: array
                              scheduler:
                                description: "For the scheduler. The operator's flags cannot be replaced."
                                items:
                                  type: string
                                type: array
                            type: object
                          imagePullSecrets:
                            description: "Secrets in the pods' namespace with which their images are pulled."
                            items:
                              properties:
                                name:
                                  type: string
                              type: object
                            type: array
                          nodeSelector:
                            additionalProperties:
                              type: string
                            description: "Labels that a node must have to run the pods."
                            type: object
                          podAdditionalMetadata:
                            default: {}
                            description: "Metadata to add to the pods."
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: "Annotations to add."
                                type: object
                              labels:
                                additionalProperties:
                                  type: string
                                description: "Labels to add."
                                type: object
                            type: object
                          podSecurityContext:
                            description: "Security context of the pods. Its user, group and seccomp profile replace the containers' defaults."
                            properties:
                              appArmorProfile:
                                properties:
                                  localhostProfile:
                                    type: string
                                  type:
                                    type: string
                                type: object
                              fsGroup:
                                format: int64
                                type: integer
                              fsGroupChangePolicy:
                                type: string
                              runAsGroup:
                                format: int64
                                type: integer
                              runAsNonRoot:
                                type: boolean
                              runAsUser:
                                format: int64
                                type: integer
                              seLinuxChangePolicy:
                                type: string
                              seLinuxOptions:
                                properties:
                                  level:
                                    type: string
                                  role:
                                    type: string
                                  type:
                                    type: string
                                  user:
                                    type: string
                                type: object
                              seccompProfile:
                                properties:
                                  localhostProfile:
                                    type: string
                                  type:
                                    type: string
                                type: object
                              supplementalGroups:
                                items:
                                  format: int64
                                  type: integer
                                type: array
                              supplementalGroupsPolicy:
                                type: string
                              sysctls:
                                items:
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                  type: object
                                type: array
                              windowsOptions:
                                properties:
                                  gmsaCredentialSpec:
                                    type: string
                                  gmsaCredentialSpecName:
                                    type: string
                                  hostProcess:
                                    type: boolean
                                  runAsUserName:
                                    type: string
                                type: object
                            type: object
                          priorityClassName:
                            description: "The PriorityClass of the pods."
                            type: string
                          probes:
                            description: "Timings of the probes. A component's own entry wins over the common one, field by field."
                            properties:
                              apiServer:
                                description: "For the API server."
                                properties:
                                  liveness:
                                    description: "The probe whose failure restarts the container."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  readiness:
                                    description: "The probe whose failure takes the pod out of the Service."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  startup:
                                    description: "The probe that holds the other two back until it passes."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                type: object
                              controllerManager:
                                description: "For the controller manager."
                                properties:
                                  liveness:
                                    description: "The probe whose failure restarts the container."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  readiness:
                                    description: "The probe whose failure takes the pod out of the Service."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  startup:
                                    description: "The probe that holds the other two back until it passes."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                type: object
                              liveness:
                                description: "Liveness probe of every component."
                                properties:
                                  failureThreshold:
                                    description: "Failures in a row that count as unhealthy."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  initialDelaySeconds:
                                    description: "Seconds before the first attempt."
                                    format: int32
                                    minimum: 0
                                    type: integer
                                  periodSeconds:
                                    description: "Seconds between attempts."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  successThreshold:
                                    description: "Passes in a row that count as healthy."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  timeoutSeconds:
                                    description: "Seconds after which an attempt fails."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                type: object
                              readiness:
                                description: "Readiness probe of every component."
                                properties:
                                  failureThreshold:
                                    description: "Failures in a row that count as unhealthy."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  initialDelaySeconds:
                                    description: "Seconds before the first attempt."
                                    format: int32
                                    minimum: 0
                                    type: integer
                                  periodSeconds:
                                    description: "Seconds between attempts."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  successThreshold:
                                    description: "Passes in a row that count as healthy."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  timeoutSeconds:
                                    description: "Seconds after which an attempt fails."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                type: object
                              scheduler:
                                description: "For the scheduler."
                                properties:
                                  liveness:
                                    description: "The probe whose failure restarts the container."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  readiness:
                                    description: "The probe whose failure takes the pod out of the Service."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                  startup:
                                    description: "The probe that holds the other two back until it passes."
                                    properties:
                                      failureThreshold:
                                        description: "Failures in a row that count as unhealthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      initialDelaySeconds:
                                        description: "Seconds before the first attempt."
                                        format: int32
                                        minimum: 0
                                        type: integer
                                      periodSeconds:
                                        description: "Seconds between attempts."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      successThreshold:
                                        description: "Passes in a row that count as healthy."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                      timeoutSeconds:
                                        description: "Seconds after which an attempt fails."
                                        format: int32
                                        minimum: 1
                                        type: integer
                                    type: object
                                type: object
                              startup:
                                description: "Startup probe of every component."
                                properties:
                                  failureThreshold:
                                    description: "Failures in a row that count as unhealthy."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  initialDelaySeconds:
                                    description: "Seconds before the first attempt."
                                    format: int32
                                    minimum: 0
                                    type: integer
                                  periodSeconds:
                                    description: "Seconds between attempts."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  successThreshold:
                                    description: "Passes in a row that count as healthy."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  timeoutSeconds:
                                    description: "Seconds after which an attempt fails."
                                    format: int32
                                    minimum: 1
                                    type: integer
                                type: object
                            type: object
                          registrySettings:
                            default:
                              apiServerImage: kube-apiserver
                              controllerManagerImage: kube-controller-manager
                              registry: registry.k8s.io
                              schedulerImage: kube-scheduler
                            description: "Where the images come from: REGISTRY/IMAGE:VERSION followed by the tag suffix."
                            properties:
                              apiServerImage:
                                default: kube-apiserver
                                description: "Image name of the API server."
                                type: string
                              controllerManagerImage:
                                default: kube-controller-manager
                                description: "Image name of the controller manager."
                                type: string
                              registry:
                                default: registry.k8s.io
                                description: "Registry host and path."
                                type: string
                              schedulerImage:
                                default: kube-scheduler
                                description: "Image name of the scheduler."
                                type: string
                              tagSuffix:
                                description: "Text to append to each tag."
                                type: string
                            type: object
                          replicas:
                            default: 2
                            description: "Number of pods. Zero puts the tenant to sleep and keeps its data."
                            format: int32
                            type: integer
                          resources:
                            description: "Requests and limits of each container."
                            properties:
                              apiServer:
                                description: "For the API server."
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      type: object
                                    type: array
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                              controllerManager:
                                description: "For the controller manager."
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      type: object
                                    type: array
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                              kine:
                                description: "For kine, which a tenant on etcd does not run."
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      type: object
                                    type: array
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                              scheduler:
                                description: "For the scheduler."
                                properties:
                                  claims:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                      type: object
                                    type: array
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
                                      x-kubernetes-int-or-string: true
                                    type: object
                                type: object
                            type: object
                          runtimeClassName:
                            description: "The RuntimeClass of the pods."
                            type: string
                          serviceAccountName:
                            default: default
                            description: "The ServiceAccount of the pods."
                            type: string
                          strategy:
                            default:
                              rollingUpdate:
                                maxSurge: "100%"
                                maxUnavailable: 0
                              type: RollingUpdate
                            description: "How pods are replaced. By default all new pods start before an old one stops."
                            properties:
                              rollingUpdate:
                                properties:
                                  maxSurge:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                  maxUnavailable:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              type:
                                type: string
                            type: object
                          tolerations:
                            description: "Taints that the pods tolerate."
                            items:
                              properties:
                                effect:
                                  type: string
                                key:
                                  type: string
                                operator:
                                  type: string
                                tolerationSeconds:
                                  format: int64
                                  type: integer
                                value:
                                  type: string
                              type: object
                            type: array
                          topologySpreadConstraints:
                            description: "How the pods are spread. A constraint without a selector counts this tenant's pods."
                            items:
                              properties:
                                labelSelector:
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
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                maxSkew:
                                  format: int32
                                  type: integer
                                minDomains:
                                  format: int32
                                  type: integer
                                nodeAffinityPolicy:
                                  type: string
                                nodeTaintsPolicy:
                                  type: string
                                topologyKey:
                                  type: string
                                whenUnsatisfiable:
                                  type: string
                              type: object
                            type: array
                        type: object
                      service:
                        description: "The Service of each tenant that names no other serviceType."
                        properties:
                          additionalMetadata:
                            description: "Metadata to add to the Service."
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: "Annotations to add."
                                type: object
                              labels:
                                additionalProperties:
                                  type: string
                                description: "Labels to add."
                                type: object
                            type: object
                          allocateLoadBalancerNodePorts:
                            description: "Whether a load balancer also gets node ports. Defaults to true."
                            type: boolean
                          serviceType:
                            description: "Defaults to ClusterIP with a shared address, and otherwise to LoadBalancer."
                            enum:
                            - ClusterIP
                            - LoadBalancer
                            - NodePort
                            type: string
                        type: object
                      sharedAddress:
                        description: "Puts each tenant that names no serviceType behind the shared address."
                        properties:
                          agentAddress:
                            description: "The IP address that the agent takes on each node, outside every range in use. Defaults to 240.0.0.10, or fd6b:616d:616a::10 for IPv6."
                            maxLength: 45
                            type: string
                          agentImage:
                            description: "The agent's image, with HAProxy and the command ip. Defaults to the operator's choice."
                            maxLength: 512
                            type: string
                          agentPort:
                            description: "The port at which the agent listens there. Defaults to 6443."
                            format: int32
                            maximum: 65535
                            minimum: 1024
                            type: integer
                        type: object
                    type: object
                  dataStoreDeletionPolicy:
                    description: "What deletion does with the data. Delete, the default, destroys it. Retain leaves it in the store, and keeps the keys that open it in the operator's namespace."
                    enum:
                    - Delete
                    - Retain
                    type: string
                  dataStoreQuota:
                    description: "How much may be stored. Past it, the cluster can read, delete and keep its nodes alive, but not grow."
                    properties:
                      keys:
                        description: "Number of live keys."
                        format: int64
                        minimum: 0
                        type: integer
                      size:
                        anyOf:
                        - type: integer
                        - type: string
                        description: "Size of the live values, such as 500Mi."
                        minimum: 0
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "dataStoreQuota.size must be a size such as 500Mi or 2G"
                          rule: "type(self) == int || self.matches('^[0-9]{1,18}([.][0-9]{1,9})?([KMGTP]i|[kMGTP])?$')"
                    type: object
                  dataStoreSelector:
                    description: "Chooses the DataStore of each new tenant that names none."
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
                  encryption:
                    description: "Encryption of the cluster's Secrets in the DataStore, with a key of its own."
                    properties:
                      enabled:
                        description: "Whether Secrets are encrypted. A change rewrites those that are stored. Only false turns it off."
                        type: boolean
                    type: object
                  metrics:
                    description: "A credential that can only scrape the three components, and a PodMonitor that uses it."
                    properties:
                      enabled:
                        description: "Whether they are made. Turning this on or off restarts the pods."
                        type: boolean
                      labels:
                        additionalProperties:
                          type: string
                        description: "Labels for the PodMonitor, by which a Prometheus selects it."
                        type: object
                    type: object
                  networkPolicy:
                    description: "The NetworkPolicy, which keeps other tenants away from these pods, and these pods out of the management cluster's network."
                    properties:
                      egress:
                        description: "Where the pods may connect to."
                        properties:
                          enabled:
                            description: "Whether the policy has egress rules. Left out, a new tenant gets them, and one that has run stays as it is."
                            type: boolean
                          peers:
                            description: "Further destinations inside the management cluster, such as workers or an OIDC issuer. An entry turns the rules on."
                            items:
                              properties:
                                cidr:
                                  description: "A range of addresses. On Cilium it matches neither pods nor nodes."
                                  type: string
                                namespace:
                                  description: "The pods of this namespace. Not together with cidr."
                                  type: string
                                podLabels:
                                  additionalProperties:
                                    type: string
                                  description: "Only those of its pods that have these labels."
                                  type: object
                                ports:
                                  description: "TCP ports of the pods or addresses; empty means all. Alone, they are open at every address."
                                  items:
                                    format: int32
                                    type: integer
                                  type: array
                              type: object
                            type: array
                        type: object
                      enabled:
                        description: "Whether the NetworkPolicy is kept. Left out, it is, unless the tenant has Kamaji's defaults."
                        type: boolean
                      managementPodCidrs:
                        description: "The pod ranges of the management cluster. Without them, some network plugins let other tenants' pods reach the ports that the Service publishes."
                        items:
                          type: string
                        type: array
                    type: object
                  oidc:
                    description: "Lets users sign in with the tokens of an OpenID Connect issuer."
                    properties:
                      certificateAuthority:
                        description: "PEM certificates of the CA that signed the issuer's own. Defaults to the image's roots."
                        type: string
                      clientID:
                        description: "The audience that a token must name."
                        minLength: 1
                        type: string
                      groupsClaim:
                        description: "The claim that lists the user's groups."
                        type: string
                      groupsPrefix:
                        description: "Put before each group's name. Without it, the issuer can name system:masters."
                        type: string
                      issuerURL:
                        description: "The issuer's https URL, exactly as in its tokens' iss claim."
                        type: string
                      requiredClaims:
                        additionalProperties:
                          type: string
                        description: "Claims that a token must carry, with their values."
                        type: object
                      signingAlgorithms:
                        description: "The signatures that are accepted. Defaults to RS256."
                        items:
                          enum:
                          - ES256
                          - ES384
                          - ES512
                          - PS256
                          - PS384
                          - PS512
                          - RS256
                          - RS384
                          - RS512
                          type: string
                        type: array
                      usernameClaim:
                        description: "The claim that names the user. Defaults to sub."
                        type: string
                      usernamePrefix:
                        description: "Put before each user's name. Defaults to the issuer's URL and '#', unless the claim is email; '-' means none."
                        type: string
                    required:
                    - clientID
                    - issuerURL
                    type: object
                  patchReleases:
                    description: "At most one release of each minor version, such as v1.34.3. A tenant with kubernetes.followPatchRelease runs the one of its minor, if that is newer."
                    items:
                      type: string
                    maxItems: 32
                    type: array
                  sleep:
                    description: "Lets the control plane sleep, without pods, until a request wakes it. With an empty entry it sleeps only on the order of kubectl kamaji sleep."
                    properties:
                      afterIdle:
                        description: "Sleep after this long without use, such as 30m. A tenant with Nodes never sleeps for this reason."
                        maxLength: 40
                        type: string
                      schedule:
                        description: "Sleep and wake at set times, even with Nodes."
                        properties:
                          sleep:
                            description: "When to sleep, as five fields of cron, such as \"0 20 * * 1-5\"."
                            maxLength: 200
                            type: string
                          timeZone:
                            description: "The time zone of both, such as Europe/Berlin. Defaults to UTC."
                            maxLength: 64
                            type: string
                          wake:
                            description: "When to wake, in the same form."
                            maxLength: 200
                            type: string
                        required:
                        - sleep
                        - wake
                        type: object
                      startAsleep:
                        description: "Whether a new tenant starts no pod until its first request."
                        type: boolean
                    type: object
                type: object
            required:
            - namespaceSelector
            type: object
          status:
            description: "What the operator last saw and did."
            properties:
              conditions:
                description: "RolledOut says whether every tenant has the template, or what the wave waits for."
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
              current:
                description: "The last template whose wave ended. New tenants get this one."
                properties:
                  id:
                    description: "A hash of the template."
                    type: string
                  template:
                    description: "The class's spec.template at that revision."
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - id
                - template
                type: object
              observedGeneration:
                description: "Generation of the spec that this is about."
                format: int64
                type: integer
              previous:
                description: "The one before it."
                properties:
                  id:
                    description: "A hash of the template."
                    type: string
                  template:
                    description: "The class's spec.template at that revision."
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - id
                - template
                type: object
              skipped:
                description: "The first twenty tenants that the wave has passed over."
                items:
                  properties:
                    reason:
                      description: "Why it keeps its revision."
                      type: string
                    tenant:
                      description: "The tenant, as NAMESPACE/NAME."
                      type: string
                  required:
                  - reason
                  - tenant
                  type: object
                type: array
              stages:
                description: "The same counts for each stage."
                items:
                  properties:
                    name:
                      description: "The stage's name."
                      type: string
                    tenants:
                      description: "How many tenants it has."
                      format: int32
                      type: integer
                    updated:
                      description: "How many of them are done."
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              tenants:
                description: "How many tenants have the class."
                format: int32
                type: integer
              updated:
                description: "How many of them have the spec's template, and are no longer trying it."
                format: int32
                type: integer
              wave:
                description: "Where the wave stands."
                properties:
                  revision:
                    description: "The revision of the spec's template."
                    type: string
                  stage:
                    description: "The stage that it has reached, counted from 0."
                    format: int32
                    type: integer
                  stageEnded:
                    description: "When the last tenant of that stage was done."
                    type: string
                required:
                - revision
                type: object
            type: object
        required:
        - spec
        title: "Revision 3"
        type: object
    served: true
    storage: true
    subresources:
      status: {}
