{{- include "kamaji.completeValues" . }}
{{- if .Values.waker.enabled }}
{{- $name := include "kamaji.waker.name" . }}
{{- $labels := include "kamaji.labelsOf" (list . "waker") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- $labels | nindent 4 }}
---
# A waker takes connections from anywhere, so it can read no Secret and change no pod template.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kamaji-waker
  labels: {{- $labels | nindent 4 }}
rules:
  - apiGroups: [kamaji.clastix.io]
    resources: [tenantcontrolplanes]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments/scale]
    verbs: [update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kamaji-waker
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kamaji-waker}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }}}
---
# RBAC cannot say this much, and without it a waker could stop any Deployment of the cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kamaji-waker
  labels: {{- $labels | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: ["*"], resources: [deployments/scale], operations: [UPDATE]}
  matchConditions:
    - name: by-a-waker
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $name }}'
  validations:
    - expression: oldObject.?spec.?replicas.orValue(0) == 0 && object.?spec.?replicas.orValue(0) == 1
      message: a waker may only scale a Deployment from 0 to 1
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kamaji-waker
  labels: {{- $labels | nindent 4 }}
spec:
  policyName: kamaji-waker
  validationActions: [Deny]
{{- end }}
