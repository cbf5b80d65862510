{{- include "kamaji.completeValues" . }}
{{- $service := printf "%s-webhook-service" (include "kamaji.fullname" .) }}
{{- $server := dict "service" $service "namespace" .Release.Namespace }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $service }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "kamaji.labelsOf" (list . "webhook") | nindent 4 }}
spec:
  selector: {{- include "kamaji.selector" . | nindent 4 }}
  ports:
    - {port: 443, targetPort: webhook-server, protocol: TCP}
{{- /* Neither configuration has a caBundle: the operator writes it, and Helm must not own that field. */}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: kamaji-mutating-webhook-configuration
  labels: {{- include "kamaji.labels" . | nindent 4 }}
webhooks:
  - name: mtenantcontrolplane.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: {{ $service }}
        namespace: {{ .Release.Namespace }}
        path: /mutate-kamaji-clastix-io-v1alpha1-tenantcontrolplane
    rules:
      - apiGroups: [kamaji.clastix.io]
        apiVersions: [v1alpha1]
        resources: [tenantcontrolplanes]
        operations: [CREATE]
  # Puts back what kubectl replace leaves out. While no operator answers, the CRD refuses to lose the names of the data.
  - name: replace.kamaji.clastix.io
    admissionReviewVersions: [v1]
    failurePolicy: Ignore
    sideEffects: None
    clientConfig:
      service:
        name: {{ $service }}
        namespace: {{ .Release.Namespace }}
        path: /replace
    rules:
      - apiGroups: [kamaji.clastix.io]
        apiVersions: [v1alpha1]
        resources: [tenantcontrolplanes]
        operations: [UPDATE]
    matchConditions:
      - name: not-being-deleted
        expression: "!has(oldObject.metadata.deletionTimestamp) && has(oldObject.spec) && has(object.spec)"
      - name: drops-what-was-filled-in
        expression: >-
          ['className', 'dataStore', 'dataStoreSchema', 'dataStoreUsername'].exists(field, field in oldObject.spec && !(field in object.spec))
          || has(oldObject.metadata.finalizers) && 'finalizer.kamaji.clastix.io' in oldObject.metadata.finalizers
          && !(has(object.metadata.finalizers) && 'finalizer.kamaji.clastix.io' in object.metadata.finalizers)
  {{- include "kamaji.rights.marks" $server | trim | nindent 2 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kamaji-validating-webhook-configuration
  labels: {{- include "kamaji.labels" . | nindent 4 }}
webhooks:
  - name: vtenantcontrolplane.kb.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: {{ $service }}
        namespace: {{ .Release.Namespace }}
        path: /validate-kamaji-clastix-io-v1alpha1-tenantcontrolplane
    rules:
      - apiGroups: [kamaji.clastix.io]
        apiVersions: [v1alpha1]
        resources: [tenantcontrolplanes]
        operations: [CREATE, UPDATE]
    {{- include "kamaji.onlySpecChanges" . | nindent 4 }}
  - name: tenantclass.kamaji.clastix.io
    admissionReviewVersions: [v1]
    failurePolicy: Fail
    sideEffects: None
    clientConfig:
      service:
        name: {{ $service }}
        namespace: {{ .Release.Namespace }}
        path: /validate-kamaji-clastix-io-v1alpha1-tenantclass
    rules:
      - apiGroups: [kamaji.clastix.io]
        apiVersions: [v1alpha1]
        resources: [tenantclasses]
        operations: [CREATE, UPDATE, DELETE]
    matchConditions:
      - name: more-than-metadata
        expression: "object == null || oldObject == null || object.spec != oldObject.spec"
  {{- include "kamaji.rights.tenants" $server | trim | nindent 2 }}
  {{- /* Also while the provider is off, which would otherwise apply unchecked control planes when it is turned on. */}}
  {{- include "kamaji.rights.controlPlanes" $server | trim | nindent 2 }}
  {{- include "kamaji.rights.backups" (dict "service" $service "namespace" .Release.Namespace "account" (include "kamaji.serviceAccountName" .)) | trim | nindent 2 }}
  {{- if .Values.clusterApi.enabled }}
  {{- include "kamaji.clusterApi.webhook" (dict "service" $service "namespace" .Release.Namespace "failurePolicy" "Fail") | nindent 2 }}
  {{- end }}
---
{{ include "kamaji.rights.exemptRole" (dict "prefix" "kamaji" "labels" (include "kamaji.labels" .)) }}
