# A KamajiControlPlane and a Cluster with every field set, and the TenantControlPlane that they give.
cluster:
  clusterNetwork:
    apiServerPort: 40443
    serviceDomain: k8s.example
    services: {cidrBlocks: [172.31.0.0/16, "fd00:2::/108"]}
    pods: {cidrBlocks: [172.16.0.0/16, "fd00:1::/56"]}

controlPlane:
  className: gold
  metrics: {enabled: true, labels: {release: stack}}
  version: 1.33.4
  replicas: 3
  controlPlaneEndpoint: {host: front.example, port: 8443}
  dataStoreName: store
  dataStoreSchema: schema
  dataStoreUsername: user
  dataStoreSelector: {matchLabels: {tier: gold}}
  dataStoreQuota: {size: 1Gi, keys: 1000}
  dataStoreDeletionPolicy: Retain
  dataStoreOverrides: [{resource: /events, dataStore: events}]
  pki: {keyAlgorithm: RSA-2048}
  encryption: {enabled: true}
  oidc:
    issuerURL: "https://issuer.example"
    clientID: kubectl
    usernameClaim: email
    usernamePrefix: "user:"
    groupsClaim: groups
    groupsPrefix: "group:"
    requiredClaims: {team: a}
    signingAlgorithms: [ES256]
    certificateAuthority: PEM
  sleep: {afterIdle: 1h, startAsleep: true, schedule: {sleep: "0 20 * * *", wake: "0 7 * * *", timeZone: Asia/Tokyo}}
  audit:
    enabled: true
    level: Request
    rules:
      - level: None
        users: [a]
        userGroups: [b]
        verbs: [get]
        namespaces: [c]
        nonResourceURLs: [/version]
        resources: [{group: apps, resources: [deployments], resourceNames: [d]}]
  networkPolicy: {enabled: true, managementPodCidrs: [10.244.0.0/16], egress: {enabled: true, peers: [{cidr: 10.0.0.0/24, namespace: dex, podLabels: {a: b}, ports: [443]}]}}
  admissionControllers: [NodeRestriction]
  registry: registry.example
  kubelet:
    cgroupfs: cgroupfs
    preferredAddressTypes: [Hostname]
    configurationJSONPatches: [{op: copy, from: /kind, path: /a, value: 1}]
  addons:
    manifests: [{name: cni, configMap: a, secret: b, namespace: c, policy: Once}]
    coreDNS:
      dnsServiceIPs: [172.31.0.53]
      imageRepository: dns.example
      imageTag: dns
      replicas: 4
      additionalDirectives: log
      additionalServers: "example:53 {}"
    kubeProxy:
      imageRepository: proxy.example
      imageTag: proxy
      configurationJSONPatches: [{op: move, from: /kind, path: /b, value: 2}]
    konnectivity:
      server: {port: 9132, image: server, version: s, resources: {limits: {cpu: "5"}}, securityContext: {runAsUser: 7}, extraArgs: [--s]}
      agent: {image: agent, version: a, tolerations: [{key: agent}], extraArgs: [--a], hostNetwork: true, mode: Deployment, replicas: 5}
  apiServer:
    containerImageName: api
    extraArgs: [--api]
    extraVolumeMounts: [{name: v, mountPath: /api}]
    resources: {limits: {cpu: "1"}}
    probes: {liveness: TIMING(11), readiness: TIMING(12), startup: TIMING(13)}
  controllerManager:
    containerImageName: manager
    extraArgs: [--manager]
    extraVolumeMounts: [{name: v, mountPath: /manager}]
    resources: {limits: {cpu: "2"}}
    probes: {liveness: TIMING(21), readiness: TIMING(22), startup: TIMING(23)}
  scheduler:
    containerImageName: scheduler
    extraArgs: [--scheduler]
    extraVolumeMounts: [{name: v, mountPath: /scheduler}]
    resources: {limits: {cpu: "3"}}
    probes: {liveness: TIMING(31), readiness: TIMING(32), startup: TIMING(33)}
  kine: {extraArgs: [--kine], resources: {limits: {cpu: "4"}}}
  deployment:
    nodeSelector: {pool: a}
    runtimeClassName: runtime
    priorityClassName: priority
    imagePullSecrets: [{name: pull}]
    serviceAccountName: account
    additionalMetadata: {labels: {deployment: label}, annotations: {deployment: note}}
    podAdditionalMetadata: {labels: {pod: label}, annotations: {pod: note}}
    strategy: {type: Recreate}
    affinity: {nodeAffinity: {}}
    tolerations: [{key: pod}]
    topologySpreadConstraints: [{topologyKey: zone}]
    extraInitContainers: [{name: init}]
    extraContainers: [{name: side}]
    extraVolumes: [{name: v}]
    probes: {liveness: TIMING(1), readiness: TIMING(2), startup: TIMING(3)}
  network:
    serviceType: NodePort
    headless: false
    sharedAddress: {agentAddress: 240.1.1.1, agentPort: 7443, agentImage: agent}
    serviceAddress: 192.0.2.1
    advertiseAddress: 192.0.2.2
    serviceLabels: {service: label}
    serviceAnnotations: {service: 192.0.2.1}
    additionalServicePorts: [{name: p, port: 80, targetPort: 81, protocol: UDP, appProtocol: dns}]
    certSANs: [san.example]
    loadBalancerConfig: {loadBalancerClass: class, loadBalancerSourceRanges: [192.0.2.0/24]}
    ingress: {hostname: in.example, className: nginx, extraLabels: {ingress: label}, extraAnnotations: {ingress: note}}

tenant:
  className: gold
  metrics: {enabled: true, labels: {release: stack}}
  dataStore: store
  dataStoreSchema: schema
  dataStoreUsername: user
  dataStoreSelector: {matchLabels: {tier: gold}}
  dataStoreQuota: {size: 1Gi, keys: 1000}
  dataStoreDeletionPolicy: Retain
  dataStoreOverrides: [{resource: /events, dataStore: events}]
  pki: {keyAlgorithm: RSA-2048}
  encryption: {enabled: true}
  oidc:
    issuerURL: "https://issuer.example"
    clientID: kubectl
    usernameClaim: email
    usernamePrefix: "user:"
    groupsClaim: groups
    groupsPrefix: "group:"
    requiredClaims: {team: a}
    signingAlgorithms: [ES256]
    certificateAuthority: PEM
  sleep: {afterIdle: 1h, startAsleep: true, schedule: {sleep: "0 20 * * *", wake: "0 7 * * *", timeZone: Asia/Tokyo}}
  audit:
    enabled: true
    level: Request
    rules:
      - level: None
        users: [a]
        userGroups: [b]
        verbs: [get]
        namespaces: [c]
        nonResourceURLs: [/version]
        resources: [{group: apps, resources: [deployments], resourceNames: [d]}]
  networkPolicy: {enabled: true, managementPodCidrs: [10.244.0.0/16], egress: {enabled: true, peers: [{cidr: 10.0.0.0/24, namespace: dex, podLabels: {a: b}, ports: [443]}]}}
  kubernetes:
    version: v1.33.4
    admissionControllers: [NodeRestriction]
    kubelet:
      cgroupfs: cgroupfs
      preferredAddressTypes: [Hostname]
      configurationJSONPatches: [{op: copy, from: /kind, path: /a, value: 1}]
  addons:
    manifests: [{name: cni, configMap: a, secret: b, namespace: c, policy: Once}]
    coreDNS: {imageRepository: dns.example, imageTag: dns, replicas: 4, additionalDirectives: log, additionalServers: "example:53 {}"}
    kubeProxy:
      imageRepository: proxy.example
      imageTag: proxy
      configurationJSONPatches: [{op: move, from: /kind, path: /b, value: 2}]
    konnectivity:
      server: {port: 9132, image: server, version: s, resources: {limits: {cpu: "5"}}, securityContext: {runAsUser: 7}, extraArgs: [--s]}
      agent: {image: agent, version: a, tolerations: [{key: agent}], extraArgs: [--a], hostNetwork: true, mode: Deployment, replicas: 5}
  networkProfile:
    port: 40443
    clusterDomain: k8s.example
    serviceCidrs: [172.31.0.0/16, "fd00:2::/108"]
    podCidrs: [172.16.0.0/16, "fd00:1::/56"]
    dnsServiceIPs: [172.31.0.53]
    address: 192.0.2.1
    advertiseAddress: 192.0.2.2
    certSANs: [san.example, in.example, front.example]
    loadBalancerClass: class
    loadBalancerSourceRanges: [192.0.2.0/24]
  controlPlane:
    service:
      serviceType: NodePort
      headless: false
      additionalMetadata: {labels: {service: label}, annotations: {service: 192.0.2.1}}
      additionalPorts: [{name: p, port: 80, targetPort: 81, protocol: UDP, appProtocol: dns}]
    sharedAddress: {agentAddress: 240.1.1.1, agentPort: 7443, agentImage: agent}
    ingress: {hostname: "in.example:443", ingressClassName: nginx, additionalMetadata: {labels: {ingress: label}, annotations: {ingress: note}}}
    deployment:
      replicas: 3
      registrySettings: {registry: registry.example, apiServerImage: api, controllerManagerImage: manager, schedulerImage: scheduler}
      extraArgs: {apiServer: [--api], controllerManager: [--manager], scheduler: [--scheduler], kine: [--kine]}
      resources: {apiServer: {limits: {cpu: "1"}}, controllerManager: {limits: {cpu: "2"}}, scheduler: {limits: {cpu: "3"}}, kine: {limits: {cpu: "4"}}}
      additionalVolumeMounts:
        apiServer: [{name: v, mountPath: /api}]
        controllerManager: [{name: v, mountPath: /manager}]
        scheduler: [{name: v, mountPath: /scheduler}]
      probes:
        liveness: TIMING(1)
        readiness: TIMING(2)
        startup: TIMING(3)
        apiServer: {liveness: TIMING(11), readiness: TIMING(12), startup: TIMING(13)}
        controllerManager: {liveness: TIMING(21), readiness: TIMING(22), startup: TIMING(23)}
        scheduler: {liveness: TIMING(31), readiness: TIMING(32), startup: TIMING(33)}
      nodeSelector: {pool: a}
      runtimeClassName: runtime
      priorityClassName: priority
      imagePullSecrets: [{name: pull}]
      serviceAccountName: account
      additionalMetadata: {labels: {deployment: label}, annotations: {deployment: note}}
      podAdditionalMetadata: {labels: {pod: label}, annotations: {pod: note}}
      strategy: {type: Recreate}
      affinity: {nodeAffinity: {}}
      tolerations: [{key: pod}]
      topologySpreadConstraints: [{topologyKey: zone}]
      additionalInitContainers: [{name: init}]
      additionalContainers: [{name: side}]
      additionalVolumes: [{name: v}]

# The fields that exclude some of the above, as edits of both.
otherControlPlane:
  addons: {coreDNS: {dnsServiceIPs: null}}
  network:
    serviceType: LoadBalancer
    allocateLoadBalancerNodePorts: false
    requestServiceAddress: true
    dnsServiceIPs: [172.31.0.54]
    ingress: null
    gateway: {hostname: "gw.example:7443", name: gw, namespace: edge, sectionName: tls, port: 9443, extraLabels: {route: label}, extraAnnotations: {route: note}}

otherTenant:
  networkProfile: {dnsServiceIPs: [172.31.0.54], certSANs: [san.example, gw.example, front.example]}
  controlPlane:
    service: {serviceType: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.1}
    ingress: null
    gateway:
      hostname: gw.example
      port: 7443
      parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: gw, namespace: edge, sectionName: tls, port: 9443}]
      additionalMetadata: {labels: {route: label}, annotations: {route: note}}
