# Traefik as a Gateway, and as an ingress controller that reads ingress-nginx's annotations. hack/cluster/gateway applies it.
apiVersion: v1
kind: Namespace
metadata: {name: gateways}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: traefik, namespace: gateways}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: traefik}
rules:
- apiGroups: [""]
  resources: [namespaces, services, secrets, configmaps, pods, nodes]
  verbs: [get, list, watch]
- apiGroups: [discovery.k8s.io, networking.k8s.io, gateway.networking.k8s.io]
  resources: ["*"]
  verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: traefik}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: traefik}
subjects: [{kind: ServiceAccount, name: traefik, namespace: gateways}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: gateways}
spec:
  selector: {matchLabels: {app: traefik}}
  template:
    metadata: {labels: {app: traefik}}
    spec:
      serviceAccountName: traefik
      terminationGracePeriodSeconds: 1
      containers:
      - name: traefik
        image: docker.io/library/traefik:v@TRAEFIK_VERSION@
        args:
        - --entrypoints.tls.address=:8443
        - --providers.kubernetesgateway
        - --providers.kubernetesgateway.statusaddress.ip=@GATEWAY_IP@
        - --providers.kubernetesingressnginx
        - --global.checknewversion=false
        resources: {requests: {cpu: 100m}}
        readinessProbe: {tcpSocket: {port: 8443}, periodSeconds: 2}
---
apiVersion: v1
kind: Service
metadata: {name: traefik, namespace: gateways}
spec:
  type: LoadBalancer
  loadBalancerIP: "@GATEWAY_IP@"
  allocateLoadBalancerNodePorts: false
  selector: {app: traefik}
  ports: [{name: tls, port: 443, targetPort: 8443}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: k8s.io/ingress-nginx}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: shared, namespace: gateways}
spec:
  gatewayClassName: traefik
  listeners:
  - name: tenants
    protocol: TLS
    port: 8443
    hostname: "*.@DOMAIN@"
    tls: {mode: Passthrough}
    allowedRoutes: {namespaces: {from: All}}
