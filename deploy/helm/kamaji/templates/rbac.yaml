{{- include "kamaji.completeValues" . }}
{{- $account := include "kamaji.serviceAccountName" . }}
{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $account }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.labels" . | nindent 4 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kamaji-manager-role
  labels: {{- include "kamaji.labels" . | nindent 4 }}
rules:
  - apiGroups: [kamaji.clastix.io]
    resources: [tenantcontrolplanes, tenantclasses, datastores, kubeconfiggenerators]
    verbs: [get, list, watch, patch]
  - apiGroups: [kamaji.clastix.io]
    resources: [archivelistings, backuplocations, tenantbackups, tenantbackupschedules, tenantrestores]
    verbs: [get, list, watch]
  # A class has schedules made, a schedule makes and deletes backups, and a restore may make its tenant.
  - apiGroups: [kamaji.clastix.io]
    resources: [tenantbackups, tenantbackupschedules]
    verbs: [create, patch, delete]
  - apiGroups: [kamaji.clastix.io]
    resources: [archivelistings]
    verbs: [delete]
  - apiGroups: [kamaji.clastix.io]
    resources: [tenantcontrolplanes]
    verbs: [create]
  - apiGroups: [kamaji.clastix.io]
    resources:
      - archivelistings/status
      - backuplocations/status
      - tenantbackups/status
      - tenantbackupschedules/status
      - tenantrestores/status
      - tenantclasses/status
      - tenantcontrolplanes/status
      - tenantcontrolplanes/finalizers
      - datastores/status
      - kubeconfiggenerators/status
      - kubeconfiggenerators/finalizers
    verbs: [update]
  # OwnerReferencesPermissionEnforcement demands delete on an object to change its owners.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [services, configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  # Tenants' egress rules leave out this cluster's addresses, and name the pods of a store.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list, watch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  # To put the wakers behind the Services of sleeping tenants, and to take them out even after they are turned off.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [{{ if .Values.waker.enabled }}get, create, patch, {{ end }}delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [tlsroutes]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [kamaji-mutating-webhook-configuration]
    verbs: [get, list, watch, update]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [kamaji-validating-webhook-configuration]
    verbs: [get, list, watch, update]
  # A tenant is paused with its KamajiControlPlane, whichever provider reconciles that.
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kamajicontrolplanes]
    verbs: [get, list, watch]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list, watch]
  # These kinds are optional: the operator starts to watch each when its CRD appears.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - tlsroutes.gateway.networking.k8s.io
      - gateways.gateway.networking.k8s.io
      - podmonitors.monitoring.coreos.com
      - archivelistings.kamaji.clastix.io
      - backuplocations.kamaji.clastix.io
      - tenantbackups.kamaji.clastix.io
      - tenantbackupschedules.kamaji.clastix.io
      - tenantclasses.kamaji.clastix.io
      - tenantrestores.kamaji.clastix.io
      - kubeconfiggenerators.kamaji.clastix.io
      - kamajicontrolplanes.controlplane.cluster.x-k8s.io
      - kamajicontrolplanetemplates.controlplane.cluster.x-k8s.io
      - clusters.cluster.x-k8s.io
    verbs: [get, list, watch]
  # A tenant that is deleted because its CRD is keeps its data.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenantcontrolplanes.kamaji.clastix.io]
    verbs: [get]
  {{- if .Values.installCRDs }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - tenantcontrolplanes.kamaji.clastix.io
      - datastores.kamaji.clastix.io
      - archivelistings.kamaji.clastix.io
      - backuplocations.kamaji.clastix.io
      - tenantbackups.kamaji.clastix.io
      - tenantbackupschedules.kamaji.clastix.io
      - tenantclasses.kamaji.clastix.io
      - tenantrestores.kamaji.clastix.io
      - kubeconfiggenerators.kamaji.clastix.io
      - kamajicontrolplanes.controlplane.cluster.x-k8s.io
      - kamajicontrolplanetemplates.controlplane.cluster.x-k8s.io
    verbs: [get, list, watch, create, update, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kamaji-manager-rolebinding
  labels: {{- include "kamaji.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kamaji-manager-role}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kamaji-leader-election-role
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [kamaji.clastix.io]
    verbs: [get, update, patch]
  # A create request carries no name to restrict.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  # To end a migration that Kamaji left unfinished.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, delete]
  {{- if (index .Values "kamaji-etcd").deploy }}
  # To tell a new etcd from one that has lost its CA.
  - apiGroups: [apps]
    resources: [statefulsets]
    resourceNames: [{{ include "kamaji.etcd.fullname" . }}]
    verbs: [get]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    resourceNames: [data-{{ include "kamaji.etcd.fullname" . }}-0]
    verbs: [get]
  {{- if not (include "kamaji.kept.statefulSet" .) }}
  # To let a member without data join, and to form a new cluster.
  - apiGroups: [""]
    resources: [pods]
    resourceNames:
      {{- range until (int (index .Values "kamaji-etcd").replicas) }}
      - {{ include "kamaji.etcd.fullname" $ }}-{{ . }}
      {{- end }}
    verbs: [get, patch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ include "kamaji.etcd.fullname" . }}-formation]
    verbs: [update]
  {{- end }}
  {{- end }}
  {{- if and .Values.hostNetwork (include "kamaji.isOpenShift" .) }}
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [hostnetwork-v2]
    verbs: [use]
  {{- end }}
  {{- if include "kamaji.kept.statefulSet" . }}
  # To leave alone what cert-manager still renews.
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kamaji-leader-election-rolebinding
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kamaji-leader-election-role}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ .Release.Namespace }}}
