# No registry can be reached, so pods use the imported images whatever their pull policy.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: prefer-imported-images}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        object.spec.containers.transformList(i, c,
          JSONPatch{op: "add", path: "/spec/containers/" + string(i) + "/imagePullPolicy", value: "IfNotPresent"})
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        has(object.spec.initContainers) ? object.spec.initContainers.transformList(i, c,
          JSONPatch{op: "add", path: "/spec/initContainers/" + string(i) + "/imagePullPolicy", value: "IfNotPresent"}) : []
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: prefer-imported-images}
spec: {policyName: prefer-imported-images}
---
# The cloud script makes the volumes.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: local
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: coredns, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: coredns}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: coredns, namespace: kube-system}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: coredns, namespace: kube-system}
data:
  Corefile: |
    .:53 {
      errors
      ready
      kubernetes cluster.local in-addr.arpa
    }
    @SHARED_DOMAIN@:53 {
      forward . @PUBLIC_DNS@
    }
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns, namespace: kube-system}
spec:
  clusterIP: "@DNS@"
  selector: {app: coredns}
  ports: [{name: udp, port: 53, protocol: UDP}, {name: tcp, port: 53}]
---
apiVersion: v1
kind: Pod
metadata: {name: coredns, namespace: kube-system, labels: {app: coredns}}
spec:
  serviceAccountName: coredns
  dnsPolicy: Default
  volumes: [{name: config, configMap: {name: coredns}}]
  containers:
  - name: coredns
    image: registry.k8s.io/coredns/coredns:v@COREDNS_VERSION@
    args: [-conf, /etc/coredns/Corefile]
    # Without a request, starting tenants would leave it no CPU to answer them with.
    resources: {requests: {cpu: 100m}}
    volumeMounts: [{name: config, mountPath: /etc/coredns}]
    readinessProbe: {httpGet: {path: /ready, port: 8181}, periodSeconds: 1}
