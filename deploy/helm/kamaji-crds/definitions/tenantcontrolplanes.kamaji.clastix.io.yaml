# sha256: 59ab721368200bf3398b7d4121ceffb087c99fc5652ce9482598648b7b8f4f88
# Generated from the Java types by hack/generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: keep
  labels:
    clusterctl.cluster.x-k8s.io: ""
  name: tenantcontrolplanes.kamaji.clastix.io
spec:
  conversion:
    strategy: None
  group: kamaji.clastix.io
  names:
    kind: TenantControlPlane
    categories:
    - kamaji
    listKind: TenantControlPlaneList
    plural: tenantcontrolplanes
    shortNames:
    - tcp
    singular: tenantcontrolplane
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.kubernetes.version"
      name: Version
      type: string
    - jsonPath: ".status.kubernetesResources.version.version"
      name: "Installed Version"
      type: string
    - jsonPath: ".status.kubernetesResources.version.status"
      name: Status
      type: string
    - jsonPath: ".status.controlPlaneEndpoint"
      name: "Control-Plane endpoint"
      type: string
    - jsonPath: ".status.kubeconfig.admin.secretName"
      name: Kubeconfig
      type: string
    - jsonPath: ".status.storage.dataStoreName"
      name: Datastore
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    - jsonPath: ".spec.className"
      name: Class
      priority: 1
      type: string
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A Kubernetes control plane that runs as pods in this cluster and that workers join from anywhere."
        properties:
          spec:
            description: "What is wanted."
            properties:
              addons:
                default: {}
                description: "Components to run inside the tenant. An entry, even an empty one, turns its component on."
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
              className:
                description: "The TenantClass that gives whatever this spec leaves out, or leaves at its default. A new tenant that names none gets the default class; the empty string means no class."
                maxLength: 253
                type: string
              controlPlane:
                default: {}
                description: "The pods and the ways to reach them."
                properties:
                  deployment:
                    default: {}
                    description: "The Deployment that runs the API server, controller manager and scheduler."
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
                  gateway:
                    description: "A Gateway API TLSRoute in front of the Service."
                    properties:
                      additionalMetadata:
                        description: "Metadata to add to the route."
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
                      hostname:
                        description: "Public name of the API server."
                        maxLength: 253
                        minLength: 1
                        pattern: "^(\\*\\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                        type: string
                      parentRefs:
                        description: "The Gateways that the route attaches to."
                        items:
                          properties:
                            group:
                              default: gateway.networking.k8s.io
                              description: "API group of the parent."
                              maxLength: 253
                              pattern: "^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                              type: string
                            kind:
                              default: Gateway
                              description: "Kind of the parent."
                              maxLength: 63
                              minLength: 1
                              pattern: "^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$"
                              type: string
                            name:
                              description: "Name of the parent."
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: "Namespace of the parent. Defaults to the tenant's."
                              maxLength: 63
                              minLength: 1
                              pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                              type: string
                            port:
                              description: "Port of the listener."
                              format: int32
                              maximum: 65535
                              minimum: 1
                              type: integer
                            sectionName:
                              description: "Name of the listener."
                              maxLength: 253
                              minLength: 1
                              pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      port:
                        description: "The port at which clients reach that name. Defaults to networkProfile.port."
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                    type: object
                  ingress:
                    description: "An Ingress in front of the Service. Its controller must pass TLS through."
                    properties:
                      additionalMetadata:
                        description: "Metadata to add to the Ingress."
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
                      hostname:
                        description: "Public name of the API server, as HOST or HOST:PORT."
                        type: string
                      ingressClassName:
                        description: "The IngressClass to use."
                        type: string
                    type: object
                  service:
                    default: {}
                    description: "The Service in front of the API server."
                    properties:
                      additionalMetadata:
                        default: {}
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
                      additionalPorts:
                        description: "More ports on the Service, for additional containers."
                        items:
                          properties:
                            appProtocol:
                              description: "The application protocol, as a hint to load balancers."
                              type: string
                            name:
                              description: "Name of the port, unique in the Service."
                              type: string
                            port:
                              description: "The port on the Service."
                              format: int32
                              type: integer
                            protocol:
                              default: TCP
                              description: "The port's IP protocol."
                              enum:
                              - SCTP
                              - TCP
                              - UDP
                              type: string
                            targetPort:
                              anyOf:
                              - type: integer
                              - type: string
                              description: "Number or name of the port on the pod."
                              x-kubernetes-int-or-string: true
                          required:
                          - name
                          - port
                          - targetPort
                          type: object
                        type: array
                      allocateLoadBalancerNodePorts:
                        description: "Whether a load balancer also gets node ports. Defaults to true."
                        type: boolean
                      headless:
                        description: "Whether the Service has no cluster IP. Needs serviceType ClusterIP and networkProfile.address, and cannot be changed."
                        type: boolean
                      loadBalancerIP:
                        description: "IP address to ask the load balancer for. Some load balancers refuse a Service that asks."
                        type: string
                        x-kubernetes-validations:
                        - message: "loadBalancerIP must be an IP address"
                          rule: "isIP(self)"
                      serviceType:
                        description: "How the API server is exposed. NodePort needs networkProfile.address, and uses networkProfile.port as the node port. Needed unless the tenant has a class, or the operator a shared address."
                        enum:
                        - ClusterIP
                        - LoadBalancer
                        - NodePort
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: "headless cannot be changed"
                      rule: "(has(self.headless) && self.headless) == (has(oldSelf.headless) && oldSelf.headless)"
                  sharedAddress:
                    description: "Brings every client, pods and konnectivity included, through one port of a Gateway or an Ingress. Without a gateway or an ingress of its own, the tenant gets a name at the operator's Gateway."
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
                x-kubernetes-validations:
                - message: "set either ingress or gateway, not both"
                  rule: "!(has(self.ingress) && has(self.gateway))"
              dataStore:
                description: "Name of the DataStore that holds the tenant's data; changing it migrates the data. If empty, it is filled from dataStoreSelector or else the operator's --datastore; with neither, the tenant waits."
                type: string
              dataStoreDeletionPolicy:
                description: "What deletion does with the data. Delete, the default, destroys it. Retain leaves it in the store, and keeps the keys that open it in the operator's namespace."
                enum:
                - Delete
                - Retain
                type: string
              dataStoreOverrides:
                description: "Resources to keep in other DataStores. All stores must be etcd, under one CA. Existing objects are not moved, so only the entries for events and leases can change later."
                items:
                  properties:
                    dataStore:
                      description: "Name of the DataStore that holds it."
                      type: string
                    resource:
                      description: "The resource as GROUP/PLURAL, such as /events."
                      type: string
                  type: object
                type: array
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
              dataStoreSchema:
                description: "The tenant's key prefix, database or bucket in the DataStore: up to 63 letters, digits, '_', '.' and '-'. Defaults to the tenant's UID."
                type: string
                x-kubernetes-validations:
                - message: "dataStoreSchema cannot be changed"
                  rule: "self == oldSelf"
              dataStoreSelector:
                description: "While dataStore is empty, chooses the healthy DataStore with these labels that has the fewest tenants. The choice is made once."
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
              dataStoreUsername:
                description: "The tenant's user in the DataStore, with the same characters as the schema. Defaults to the tenant's UID."
                type: string
                x-kubernetes-validations:
                - message: "dataStoreUsername cannot be changed"
                  rule: "self == oldSelf"
              encryption:
                description: "Encryption of the cluster's Secrets in the DataStore, with a key of its own."
                properties:
                  enabled:
                    description: "Whether Secrets are encrypted. A change rewrites those that are stored. Only false turns it off."
                    type: boolean
                type: object
              kubernetes:
                description: "The Kubernetes version and the settings of its components."
                properties:
                  admissionControllers:
                    default:
                    - CertificateApproval
                    - CertificateSigning
                    - CertificateSubjectRestriction
                    - DefaultIngressClass
                    - DefaultStorageClass
                    - DefaultTolerationSeconds
                    - LimitRanger
                    - MutatingAdmissionWebhook
                    - NamespaceLifecycle
                    - PersistentVolumeClaimResize
                    - Priority
                    - ResourceQuota
                    - RuntimeClass
                    - ServiceAccount
                    - StorageObjectInUseProtection
                    - TaintNodesByCondition
                    - ValidatingAdmissionWebhook
                    description: "Admission plugins to enable beside the API server's own defaults."
                    items:
                      enum:
                      - AlwaysAdmit
                      - AlwaysDeny
                      - AlwaysPullImages
                      - CertificateApproval
                      - CertificateSigning
                      - CertificateSubjectRestriction
                      - DefaultIngressClass
                      - DefaultStorageClass
                      - DefaultTolerationSeconds
                      - DenyEscalatingExec
                      - DenyExecOnPrivileged
                      - DenyServiceExternalIPs
                      - EventRateLimit
                      - ExtendedResourceToleration
                      - ImagePolicyWebhook
                      - LimitPodHardAntiAffinityTopology
                      - LimitRanger
                      - MutatingAdmissionWebhook
                      - NamespaceAutoProvision
                      - NamespaceExists
                      - NamespaceLifecycle
                      - NodeRestriction
                      - OwnerReferencesPermissionEnforcement
                      - PersistentVolumeClaimResize
                      - PersistentVolumeLabel
                      - PodNodeSelector
                      - PodSecurity
                      - PodSecurityPolicy
                      - PodTolerationRestriction
                      - Priority
                      - ResourceQuota
                      - RuntimeClass
                      - SecurityContextDeny
                      - ServiceAccount
                      - StorageObjectInUseProtection
                      - TaintNodesByCondition
                      - ValidatingAdmissionWebhook
                      type: string
                    type: array
                  followPatchRelease:
                    description: "Whether to run the patch release that the tenant's class names for this minor version, if that is newer."
                    type: boolean
                  kubelet:
                    default: {}
                    description: "Settings for the workers' kubelets and for reaching them."
                    properties:
                      cgroupfs:
                        description: "The kubelets' cgroup driver. Deprecated: patch /cgroupDriver instead."
                        enum:
                        - cgroupfs
                        - systemd
                        type: string
                      configurationJSONPatches:
                        description: "RFC 6902 patches for the KubeletConfiguration that joining workers download."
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
                      preferredAddressTypes:
                        default:
                        - InternalIP
                        - ExternalIP
                        - Hostname
                        description: "The node addresses at which the API server dials a kubelet, best first."
                        items:
                          enum:
                          - ExternalDNS
                          - ExternalIP
                          - Hostname
                          - InternalDNS
                          - InternalIP
                          type: string
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  version:
                    description: "The Kubernetes version, such as v1.34.3. It can rise one minor version at a time and cannot fall below a minor version that has run."
                    type: string
                required:
                - version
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
              networkProfile:
                default: {}
                description: "Addresses of the API server and of the tenant's pods and Services."
                properties:
                  address:
                    description: "IP address at which clients reach the API server. Defaults to the Service's cluster IP or load balancer IP."
                    type: string
                  advertiseAddress:
                    description: "IP address that workers and kubeconfigs use, when it differs from the address."
                    type: string
                    x-kubernetes-validations:
                    - message: "advertiseAddress must be an IP address"
                      rule: "self == '' || isIP(self)"
                  allowAddressAsExternalIP:
                    description: "Put the address among the external IPs of a ClusterIP or NodePort Service."
                    type: boolean
                  certSANs:
                    description: "More IP addresses and DNS names for the API server's certificate."
                    items:
                      type: string
                    type: array
                  clusterDomain:
                    default: cluster.local
                    description: "DNS domain of the tenant's Services."
                    pattern: ".*\\..*"
                    type: string
                    x-kubernetes-validations:
                    - message: "clusterDomain cannot be changed"
                      rule: "self == oldSelf"
                  dnsServiceIPs:
                    description: "Addresses of the tenant's DNS, inside its Service ranges. Defaults to .10 or ::10 of each range."
                    items:
                      type: string
                    maxItems: 8
                    type: array
                  loadBalancerClass:
                    description: "The load balancer implementation to use."
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: "loadBalancerClass cannot be changed"
                      rule: "self == oldSelf"
                  loadBalancerSourceRanges:
                    description: "Client ranges that the load balancer admits."
                    items:
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-validations:
                    - message: "each entry of loadBalancerSourceRanges must be a CIDR"
                      rule: "self.all(r, isCIDR(r))"
                  podCidr:
                    default: "10.244.0.0/16"
                    description: "Range of the tenant's pods. Deprecated: podCidrs wins over it."
                    type: string
                    x-kubernetes-validations:
                    - message: "podCidr must be a CIDR or empty"
                      rule: "self == '' || isCIDR(self)"
                  podCidrs:
                    description: "Ranges of the tenant's pods, at most one for each IP family."
                    items:
                      type: string
                    maxItems: 2
                    minItems: 1
                    type: array
                    x-kubernetes-validations:
                    - message: "each entry of podCidrs must be a CIDR"
                      rule: "self.all(x, isCIDR(x))"
                  port:
                    default: 6443
                    description: "Port of the API server, on the pods and on the Service."
                    format: int32
                    type: integer
                  serviceCidr:
                    default: "10.96.0.0/16"
                    description: "Range of the tenant's Services. Deprecated: serviceCidrs wins over it."
                    type: string
                    x-kubernetes-validations:
                    - message: "serviceCidr must be a CIDR or empty"
                      rule: "self == '' || isCIDR(self)"
                  serviceCidrs:
                    description: "Ranges of the tenant's Services, at most one for each IP family."
                    items:
                      type: string
                    maxItems: 2
                    minItems: 1
                    type: array
                    x-kubernetes-validations:
                    - message: "each entry of serviceCidrs must be a CIDR"
                      rule: "self.all(x, isCIDR(x))"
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
              pki:
                description: "How the tenant's keys are made."
                properties:
                  keyAlgorithm:
                    default: ECDSA-P256
                    description: "Algorithm of keys made from now on; existing keys are kept. The service-account key is always RSA-2048."
                    enum:
                    - ECDSA-P256
                    - RSA-2048
                    type: string
                type: object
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
              writePermissions:
                description: "Kinds of write that the tenant's API denies, outside kube-system."
                properties:
                  blockCreation:
                    description: "Deny the creation of objects."
                    type: boolean
                  blockDeletion:
                    description: "Deny the deletion of objects."
                    type: boolean
                  blockUpdate:
                    description: "Deny changes to objects."
                    type: boolean
                type: object
            required:
            - kubernetes
            type: object
            x-kubernetes-validations:
            - message: "dataStore cannot be removed once set"
              rule: "!has(oldSelf.dataStore) || has(self.dataStore)"
            - message: "dataStoreSchema cannot be removed once set"
              rule: "!has(oldSelf.dataStoreSchema) || has(self.dataStoreSchema)"
            - message: "dataStoreUsername cannot be removed once set"
              rule: "!has(oldSelf.dataStoreUsername) || has(self.dataStoreUsername)"
            - message: "className cannot be left out once set; to leave the class, set it to the empty string"
              rule: "!has(oldSelf.className) || oldSelf.className == '' || has(self.className)"
            - message: "spec.controlPlane.service.serviceType is needed, unless className names a class"
              rule: "(has(self.className) && self.className != '') || has(self.controlPlane.service.serviceType)"
            - message: "dataStoreDeletionPolicy cannot be left out while it is Retain; to end that, set it to Delete"
              rule: "(has(self.className) && self.className != '') || !has(oldSelf.dataStoreDeletionPolicy) || oldSelf.dataStoreDeletionPolicy != 'Retain' || has(self.dataStoreDeletionPolicy)"
            - message: "encryption.enabled cannot be left out while it is true; to store Secrets in plain text, set it to false"
              rule: "(has(self.className) && self.className != '') || !has(oldSelf.encryption) || !has(oldSelf.encryption.enabled) || !oldSelf.encryption.enabled || (has(self.encryption) && has(self.encryption.enabled))"
            - message: "networkPolicy.enabled cannot be left out while it is true; to remove the policy, set it to false"
              rule: "(has(self.className) && self.className != '') || !has(oldSelf.networkPolicy) || !has(oldSelf.networkPolicy.enabled) || !oldSelf.networkPolicy.enabled || (has(self.networkPolicy) && has(self.networkPolicy.enabled))"
            - message: "audit cannot be left out while it is on; to stop the log, set audit.enabled to false"
              rule: "(has(self.className) && self.className != '') || !has(oldSelf.audit) || (has(oldSelf.audit.enabled) && !oldSelf.audit.enabled) || has(self.audit)"
            - message: "networkProfile.loadBalancerSourceRanges needs serviceType LoadBalancer"
              rule: "!has(self.networkProfile.loadBalancerSourceRanges) || size(self.networkProfile.loadBalancerSourceRanges) == 0 || !has(self.controlPlane.service.serviceType) || self.controlPlane.service.serviceType == 'LoadBalancer'"
            - message: "networkProfile.loadBalancerClass needs serviceType LoadBalancer"
              rule: "!has(self.networkProfile.loadBalancerClass) || !has(self.controlPlane.service.serviceType) || self.controlPlane.service.serviceType == 'LoadBalancer'"
            - message: "controlPlane.service.allocateLoadBalancerNodePorts needs serviceType LoadBalancer"
              rule: "!has(self.controlPlane.service.allocateLoadBalancerNodePorts) || !has(self.controlPlane.service.serviceType) || self.controlPlane.service.serviceType == 'LoadBalancer'"
            - message: "controlPlane.service.loadBalancerIP needs serviceType LoadBalancer"
              rule: "!has(self.controlPlane.service.loadBalancerIP) || !has(self.controlPlane.service.serviceType) || self.controlPlane.service.serviceType == 'LoadBalancer'"
            - message: "networkProfile.loadBalancerClass cannot be added to or removed from an existing load balancer"
              rule: "!(!has(self.controlPlane.service.serviceType) || self.controlPlane.service.serviceType == 'LoadBalancer') || (has(oldSelf.controlPlane.service.serviceType) && oldSelf.controlPlane.service.serviceType != 'LoadBalancer') || has(self.networkProfile.loadBalancerClass) == has(oldSelf.networkProfile.loadBalancerClass)"
          status:
            description: "What the operator last saw and did."
            properties:
              addons:
                description: "The components inside the tenant."
                properties:
                  coreDNS:
                    description: "Cluster DNS."
                    properties:
                      enabled:
                        description: "Whether the component is applied."
                        type: boolean
                      lastUpdate:
                        description: "When that last changed."
                        format: date-time
                        type: string
                    required:
                    - enabled
                    type: object
                  konnectivity:
                    description: "The tunnel to the workers."
                    properties:
                      agent:
                        description: "The agent's workload."
                        properties:
                          lastUpdate:
                            description: "When this entry last changed."
                            format: date-time
                            type: string
                          mode:
                            description: "The kind of workload."
                            type: string
                          name:
                            description: "Name inside the tenant."
                            type: string
                          namespace:
                            description: "Namespace inside the tenant."
                            type: string
                        type: object
                      certificate:
                        description: "The server's certificate."
                        properties:
                          checksum:
                            description: "MD5 of its values."
                            type: string
                          lastUpdate:
                            description: "When the checksum last changed."
                            format: date-time
                            type: string
                          secretName:
                            description: "Name of the Secret."
                            type: string
                        type: object
                      clusterrolebinding:
                        description: "The server's binding."
                        properties:
                          lastUpdate:
                            description: "When this entry last changed."
                            format: date-time
                            type: string
                          name:
                            description: "Name inside the tenant."
                            type: string
                          namespace:
                            description: "Namespace inside the tenant."
                            type: string
                        type: object
                      configMap:
                        description: "The egress selector's ConfigMap."
                        properties:
                          checksum:
                            description: "MD5 of its values."
                            type: string
                          name:
                            description: "Name of the ConfigMap."
                            type: string
                        type: object
                      enabled:
                        description: "Whether the component is applied."
                        type: boolean
                      gateway:
                        description: "The route's status."
                        properties:
                          accessPoints:
                            description: "Where the route can be reached."
                            items:
                              properties:
                                port:
                                  description: "The listener's port."
                                  format: int32
                                  type: integer
                                type:
                                  description: "The kind of address."
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                urls:
                                  description: "Never written."
                                  items:
                                    type: string
                                  type: array
                                value:
                                  description: "The address."
                                  type: string
                              required:
                              - port
                              - type
                              - value
                              type: object
                            type: array
                          parents:
                            description: "What each Gateway says of the route."
                            items:
                              properties:
                                conditions:
                                  description: "The route's conditions on this Gateway."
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
                                  maxItems: 8
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - type
                                  x-kubernetes-list-type: map
                                controllerName:
                                  description: "The controller that wrote this entry."
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                parentRef:
                                  description: "The Gateway."
                                  properties:
                                    group:
                                      default: gateway.networking.k8s.io
                                      description: "API group of the parent."
                                      maxLength: 253
                                      pattern: "^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                                      type: string
                                    kind:
                                      default: Gateway
                                      description: "Kind of the parent."
                                      maxLength: 63
                                      minLength: 1
                                      pattern: "^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$"
                                      type: string
                                    name:
                                      description: "Name of the parent."
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                    namespace:
                                      description: "Namespace of the parent. Defaults to the tenant's."
                                      maxLength: 63
                                      minLength: 1
                                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                                      type: string
                                    port:
                                      description: "Port of the listener."
                                      format: int32
                                      maximum: 65535
                                      minimum: 1
                                      type: integer
                                    sectionName:
                                      description: "Name of the listener."
                                      maxLength: 253
                                      minLength: 1
                                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                                      type: string
                                  required:
                                  - name
                                  type: object
                              required:
                              - conditions
                              - controllerName
                              - parentRef
                              type: object
                            maxItems: 32
                            type: array
                          routeRef:
                            description: "The route."
                            properties:
                              name:
                                default: ""
                                description: "Name of the route."
                                type: string
                            type: object
                        required:
                        - parents
                        type: object
                      kubeconfig:
                        description: "The server's kubeconfig."
                        properties:
                          checksum:
                            description: "MD5 of its values."
                            type: string
                          lastUpdate:
                            description: "When the checksum last changed."
                            format: date-time
                            type: string
                          secretName:
                            description: "Name of the Secret."
                            type: string
                        type: object
                      sa:
                        description: "The agent's ServiceAccount."
                        properties:
                          lastUpdate:
                            description: "When this entry last changed."
                            format: date-time
                            type: string
                          name:
                            description: "Name inside the tenant."
                            type: string
                          namespace:
                            description: "Namespace inside the tenant."
                            type: string
                        type: object
                      service:
                        description: "The Service's status."
                        properties:
                          conditions:
                            description: "The Service's conditions."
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
                          loadBalancer:
                            description: "Addresses of the load balancer."
                            properties:
                              ingress:
                                items:
                                  properties:
                                    hostname:
                                      type: string
                                    ip:
                                      type: string
                                    ipMode:
                                      type: string
                                    ports:
                                      items:
                                        properties:
                                          error:
                                            type: string
                                          port:
                                            format: int32
                                            type: integer
                                          protocol:
                                            type: string
                                        type: object
                                      type: array
                                  type: object
                                type: array
                            type: object
                          name:
                            description: "Name of the Service."
                            type: string
                          namespace:
                            description: "Namespace of the Service."
                            type: string
                          port:
                            description: "The port on the Service."
                            format: int32
                            type: integer
                        required:
                        - name
                        - namespace
                        - port
                        type: object
                    required:
                    - enabled
                    type: object
                  kubeProxy:
                    description: "The Service proxy."
                    properties:
                      enabled:
                        description: "Whether the component is applied."
                        type: boolean
                      lastUpdate:
                        description: "When that last changed."
                        format: date-time
                        type: string
                    required:
                    - enabled
                    type: object
                type: object
              adopted:
                description: "When the tenant was taken over from Kamaji, if it was."
                type: string
              certificates:
                description: "The Secrets that hold certificates and keys."
                properties:
                  apiServer:
                    description: "The API server's serving certificate."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  apiServerKubeletClient:
                    description: "The API server's client certificate for kubelets."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  ca:
                    description: "The cluster's CA."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  etcd:
                    description: "Never written; see storage.certificate."
                    properties:
                      apiServer:
                        description: "Never written."
                        properties:
                          checksum:
                            description: "MD5 of its values."
                            type: string
                          lastUpdate:
                            description: "When the checksum last changed."
                            format: date-time
                            type: string
                          secretName:
                            description: "Name of the Secret."
                            type: string
                        type: object
                      ca:
                        description: "Never written."
                        properties:
                          checksum:
                            description: "MD5 of its values."
                            type: string
                          lastUpdate:
                            description: "When the checksum last changed."
                            format: date-time
                            type: string
                          secretName:
                            description: "Name of the Secret."
                            type: string
                        type: object
                    type: object
                  frontProxyCA:
                    description: "The CA for aggregated API servers."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  frontProxyClient:
                    description: "The API server's client certificate for aggregated API servers."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  sa:
                    description: "The key that signs service-account tokens."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                type: object
              conditions:
                description: "What is done, and what the tenant is waiting for. Ready sums up the others."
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
              controlPlaneEndpoint:
                description: "Address and port of the API server."
                type: string
              kubeadmPhase:
                description: "What was written inside the tenant for kubeadm."
                properties:
                  bootstrapToken:
                    description: "The cluster-info ConfigMap, which joining workers read."
                    properties:
                      checksum:
                        description: "MD5 of the values that were written."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                    type: object
                required:
                - bootstrapToken
                type: object
              kubeadmconfig:
                description: "The ConfigMap with a copy of the kubeadm configuration."
                properties:
                  checksum:
                    description: "MD5 of its values."
                    type: string
                  configmapName:
                    description: "Name of the ConfigMap."
                    type: string
                  lastUpdate:
                    description: "When the checksum last changed."
                    format: date-time
                    type: string
                type: object
              kubeconfig:
                description: "The Secrets that hold kubeconfigs."
                properties:
                  admin:
                    description: "For administrators: admin.conf, super-admin.conf, and their .svc forms for use inside the management cluster."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  controllerManager:
                    description: "For the controller manager."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  scheduler:
                    description: "For the scheduler."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                type: object
              kubernetesResources:
                description: "The running version and the objects in the management cluster."
                properties:
                  deployment:
                    description: "The Deployment's status."
                    properties:
                      availableReplicas:
                        description: "Pods that are available."
                        format: int32
                        type: integer
                      collisionCount:
                        description: "Collisions of the template's hash."
                        format: int32
                        type: integer
                      conditions:
                        description: "The Deployment's conditions."
                        items:
                          properties:
                            lastTransitionTime:
                              format: date-time
                              type: string
                            lastUpdateTime:
                              format: date-time
                              type: string
                            message:
                              type: string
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
                      lastUpdate:
                        description: "When this entry last changed."
                        format: date-time
                        type: string
                      name:
                        description: "Name of the Deployment."
                        type: string
                      namespace:
                        description: "Namespace of the Deployment."
                        type: string
                      observedGeneration:
                        description: "Generation that the Deployment's controller has seen."
                        format: int64
                        type: integer
                      readyReplicas:
                        description: "Pods that are ready."
                        format: int32
                        type: integer
                      replicas:
                        description: "Pods that exist."
                        format: int32
                        type: integer
                      selector:
                        description: "Label selector of the pods."
                        type: string
                      terminatingReplicas:
                        description: "Pods that are stopping."
                        format: int32
                        type: integer
                      unavailableReplicas:
                        description: "Pods that are wanted but not available."
                        format: int32
                        type: integer
                      updatedReplicas:
                        description: "Pods of the present template."
                        format: int32
                        type: integer
                    required:
                    - name
                    - namespace
                    - selector
                    type: object
                  gateway:
                    description: "The route's status."
                    properties:
                      accessPoints:
                        description: "Where the route can be reached."
                        items:
                          properties:
                            port:
                              description: "The listener's port."
                              format: int32
                              type: integer
                            type:
                              description: "The kind of address."
                              maxLength: 253
                              minLength: 1
                              type: string
                            urls:
                              description: "Never written."
                              items:
                                type: string
                              type: array
                            value:
                              description: "The address."
                              type: string
                          required:
                          - port
                          - type
                          - value
                          type: object
                        type: array
                      parents:
                        description: "What each Gateway says of the route."
                        items:
                          properties:
                            conditions:
                              description: "The route's conditions on this Gateway."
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
                              maxItems: 8
                              minItems: 1
                              type: array
                              x-kubernetes-list-map-keys:
                              - type
                              x-kubernetes-list-type: map
                            controllerName:
                              description: "The controller that wrote this entry."
                              maxLength: 253
                              minLength: 1
                              type: string
                            parentRef:
                              description: "The Gateway."
                              properties:
                                group:
                                  default: gateway.networking.k8s.io
                                  description: "API group of the parent."
                                  maxLength: 253
                                  pattern: "^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                                  type: string
                                kind:
                                  default: Gateway
                                  description: "Kind of the parent."
                                  maxLength: 63
                                  minLength: 1
                                  pattern: "^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$"
                                  type: string
                                name:
                                  description: "Name of the parent."
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                namespace:
                                  description: "Namespace of the parent. Defaults to the tenant's."
                                  maxLength: 63
                                  minLength: 1
                                  pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
                                  type: string
                                port:
                                  description: "Port of the listener."
                                  format: int32
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                sectionName:
                                  description: "Name of the listener."
                                  maxLength: 253
                                  minLength: 1
                                  pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"
                                  type: string
                              required:
                              - name
                              type: object
                          required:
                          - conditions
                          - controllerName
                          - parentRef
                          type: object
                        maxItems: 32
                        type: array
                      routeRef:
                        description: "The route."
                        properties:
                          name:
                            default: ""
                            description: "Name of the route."
                            type: string
                        type: object
                    required:
                    - parents
                    type: object
                  ingress:
                    description: "The Ingress's status."
                    properties:
                      loadBalancer:
                        description: "Addresses of the load balancer."
                        properties:
                          ingress:
                            items:
                              properties:
                                hostname:
                                  type: string
                                ip:
                                  type: string
                                ports:
                                  items:
                                    properties:
                                      error:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      protocol:
                                        type: string
                                    type: object
                                  type: array
                              type: object
                            type: array
                        type: object
                      name:
                        description: "Name of the Ingress."
                        type: string
                      namespace:
                        description: "Namespace of the Ingress."
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                  service:
                    description: "The Service's status."
                    properties:
                      conditions:
                        description: "The Service's conditions."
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
                      loadBalancer:
                        description: "Addresses of the load balancer."
                        properties:
                          ingress:
                            items:
                              properties:
                                hostname:
                                  type: string
                                ip:
                                  type: string
                                ipMode:
                                  type: string
                                ports:
                                  items:
                                    properties:
                                      error:
                                        type: string
                                      port:
                                        format: int32
                                        type: integer
                                      protocol:
                                        type: string
                                    type: object
                                  type: array
                              type: object
                            type: array
                        type: object
                      name:
                        description: "Name of the Service."
                        type: string
                      namespace:
                        description: "Namespace of the Service."
                        type: string
                      port:
                        description: "The port on the Service."
                        format: int32
                        type: integer
                    required:
                    - name
                    - namespace
                    - port
                    type: object
                  version:
                    description: "The version that runs, and the tenant's state."
                    properties:
                      highestStarted:
                        description: "The highest version whose API server has ever started; version changes are judged against it."
                        type: string
                      status:
                        default: Provisioning
                        description: "The tenant's state in one word; the conditions give the causes."
                        enum:
                        - CertificateAuthorityRotating
                        - Migrating
                        - NotReady
                        - Provisioning
                        - Ready
                        - Sleeping
                        - Unknown
                        - Updating
                        - Upgrading
                        - WriteLimited
                        type: string
                      version:
                        description: "The version whose rollout last finished."
                        type: string
                    type: object
                type: object
              observedGeneration:
                description: "Generation of the spec that the last complete pass applied."
                format: int64
                type: integer
              sleep:
                description: "Whether the tenant sleeps, if spec.sleep lets it."
                properties:
                  cause:
                    description: "What led to this phase."
                    enum:
                    - Command
                    - Idle
                    - Migration
                    - NoWakers
                    - Nodes
                    - Request
                    - Rotation
                    - Schedule
                    - StartAsleep
                    - Upgrade
                    - WakerUnreachable
                    type: string
                  lastOrder:
                    description: "The last value of the annotation sleep-order that was obeyed."
                    type: string
                  lastScheduled:
                    description: "The last time of the schedule that was obeyed."
                    type: string
                  lastWake:
                    description: "The last waking."
                    properties:
                      cause:
                        description: "What woke the tenant."
                        enum:
                        - Command
                        - Idle
                        - Migration
                        - NoWakers
                        - Nodes
                        - Request
                        - Rotation
                        - Schedule
                        - StartAsleep
                        - Upgrade
                        - WakerUnreachable
                        type: string
                      milliseconds:
                        description: "How long that took. Absent if the operator did not see it begin."
                        format: int32
                        type: integer
                      time:
                        description: "When its first pod was ready."
                        type: string
                    type: object
                  pending:
                    description: "Why the tenant is to sleep as soon as nothing holds it awake."
                    enum:
                    - Command
                    - Idle
                    - Migration
                    - NoWakers
                    - Nodes
                    - Request
                    - Rotation
                    - Schedule
                    - StartAsleep
                    - Upgrade
                    - WakerUnreachable
                    type: string
                  phase:
                    description: "Whether the tenant sleeps."
                    enum:
                    - Asleep
                    - Awake
                    - FallingAsleep
                    - Waking
                    type: string
                  since:
                    description: "When this phase began."
                    type: string
                  wakerPort:
                    description: "The port on which the wakers take this tenant's connections."
                    format: int32
                    type: integer
                required:
                - phase
                type: object
              storage:
                description: "The tenant's place in its DataStore."
                properties:
                  certificate:
                    description: "The Secret with the client certificate for the store."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  config:
                    description: "The Secret with the schema and user."
                    properties:
                      checksum:
                        description: "MD5 of its values."
                        type: string
                      secretName:
                        description: "Name of the Secret."
                        type: string
                    type: object
                  dataStoreName:
                    description: "The DataStore in use."
                    type: string
                  driver:
                    description: "Driver of the DataStore."
                    type: string
                  migration:
                    description: "The last move between DataStores."
                    properties:
                      attempt:
                        description: "Value of the annotation kamaji.clastix.io/retry-migration when the move began."
                        type: string
                      failure:
                        description: "Why the move failed, or why it cannot go back."
                        type: string
                      frozenAt:
                        description: "When the source began to refuse writes."
                        type: string
                      keysCopied:
                        description: "Keys copied so far."
                        format: int64
                        type: integer
                      phase:
                        description: "The present step, or how the move ended."
                        enum:
                        - Abandoned
                        - Completed
                        - Copying
                        - Failed
                        - Preparing
                        - Returning
                        - Starting
                        - Stopping
                        type: string
                      since:
                        description: "When the step began."
                        type: string
                      source:
                        description: "The DataStore that the data comes from."
                        type: string
                      target:
                        description: "The DataStore that it goes to."
                        type: string
                    required:
                    - phase
                    - since
                    - source
                    - target
                    type: object
                  otherDataStores:
                    description: "The other DataStores that hold data of the tenant: overrides, and copies that migrations left. They are cleaned with it."
                    items:
                      type: string
                    type: array
                  overrideDataStores:
                    description: "The DataStores of spec.dataStoreOverrides that have taken the tenant."
                    items:
                      type: string
                    type: array
                  setup:
                    description: "The schema and user that exist in the store."
                    properties:
                      checksum:
                        description: "Checksum of the configuration that was provisioned."
                        type: string
                      lastUpdate:
                        description: "When the checksum last changed."
                        format: date-time
                        type: string
                      schema:
                        description: "The tenant's schema."
                        type: string
                      user:
                        description: "The tenant's user."
                        type: string
                    type: object
                  usage:
                    description: "What the tenant keeps in its stores. It changes only on a move of a tenth."
                    properties:
                      bytes:
                        description: "Size of their values in bytes, without history or indexes."
                        format: int64
                        type: integer
                      keys:
                        description: "Number of live keys."
                        format: int64
                        type: integer
                    type: object
                type: object
              tenantClass:
                description: "What the tenant's class has given it. The spec is laid over this."
                properties:
                  base:
                    description: "The class's current revision when the tenant was given this one."
                    type: string
                  name:
                    description: "Name of the class."
                    type: string
                  revision:
                    description: "The revision of the class that the tenant has."
                    type: string
                  since:
                    description: "When it was given the revision."
                    type: string
                  template:
                    description: "The class's spec.template at that revision."
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  trial:
                    description: "Whether the tenant is trying the revision for a wave."
                    enum:
                    - None
                    - Passed
                    - Pending
                    - Running
                    type: string
                required:
                - base
                - name
                - revision
                - since
                - template
                - trial
                type: object
            type: object
        title: "Revision 12"
        type: object
        x-kubernetes-validations:
        - message: "spec cannot be removed"
          rule: "!has(oldSelf.spec) || has(self.spec)"
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.kubernetesResources.deployment.selector"
        specReplicasPath: ".spec.controlPlane.deployment.replicas"
        statusReplicasPath: ".status.kubernetesResources.deployment.replicas"
      status: {}
