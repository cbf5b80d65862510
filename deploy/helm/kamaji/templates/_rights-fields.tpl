{{/* The webhooks for fields that need a right of the requester's own. Each takes service and namespace. */}}

{{/* The API group of each kind that the operator creates for a tenant. */}}
{{- define "kamaji.rights.kinds" -}}
deployments: apps
services: ""
ingresses: networking.k8s.io
networkpolicies: networking.k8s.io
podmonitors: monitoring.coreos.com
tlsroutes: gateway.networking.k8s.io
{{- end }}

{{/* The rule of those who only pass on what was checked. Its group is its own, so no wildcard for our kinds grants it. */}}
{{- define "kamaji.rights.exemption" -}}
- apiGroups: [rights.kamaji.clastix.io]
  resources: [fieldchecks]
  verbs: [skip]
{{- end }}

{{- define "kamaji.rights.isExempt" -}}
authorizer.group('rights.kamaji.clastix.io').resource('fieldchecks').namespace(request.namespace).check('skip').allowed()
{{- end }}

{{/* Cluster API's manager gets the exemption by aggregation. Takes prefix and labels. */}}
{{- define "kamaji.rights.exemptRole" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .prefix }}-skip-field-checks
  labels: {{- .labels | nindent 4 }}
    cluster.x-k8s.io/aggregate-to-manager: "true"
rules: {{- include "kamaji.rights.exemption" . | nindent 2 }}
{{- end }}

{{/* Takes a resource of kamaji.rights.kinds. */}}
{{- define "kamaji.rights.mayCreate" -}}
{{- $group := get (include "kamaji.rights.kinds" . | fromYaml) . -}}
authorizer.group('{{ $group }}').resource('{{ . }}').namespace(request.namespace).check('create').allowed() || {{ include "kamaji.rights.isExempt" . }}
{{- end }}

{{- define "kamaji.rights.specChanges" -}}
oldObject == null || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec
{{- end }}

{{/* Annotations, and the finalizer of a tenant that has yet to be reconciled, say that Kamaji made it. */}}
{{- define "kamaji.rights.adoptionChanges" -}}
{{- $value := "(has(%[1]s.metadata.annotations) && key in %[1]s.metadata.annotations ? %[1]s.metadata.annotations[key] : '')" -}}
['kamaji.clastix.io/adopted', 'kamaji.clastix.io/use-defaults'].exists(key, {{ printf $value "object" }} != {{ printf $value "oldObject" }})
{{- " || " }}!(has(object.status) && has(object.status.conditions)) && !has(object.metadata.deletionTimestamp)
{{- end }}

{{- define "kamaji.rights.tenants" -}}
{{- range $resource, $_ := include "kamaji.rights.kinds" . | fromYaml }}
{{- $hook := dict "name" (print "tenant-" $resource) "group" "kamaji.clastix.io" "resources" (list "tenantcontrolplanes") }}
{{- $_ := set $hook "when" (include "kamaji.rights.specChanges" .) }}
{{- if eq $resource "deployments" }}
{{- $_ := set $hook "when" (print $hook.when " || " (include "kamaji.rights.adoptionChanges" .)) }}
{{- end }}
{{ include "kamaji.rights.webhook" (merge $hook (dict "allowed" (include "kamaji.rights.mayCreate" $resource)) $) }}
{{- end }}
{{- /* A Role with resources ["*"] includes status, so this asks for the right in every namespace. */}}
{{- $status := "authorizer.group('kamaji.clastix.io').resource(request.resource.resource).subresource('status')" }}
{{- $hook := dict "name" "status" "group" "kamaji.clastix.io" "resources" (list (quote "*/status")) "when" "true" }}
{{- $_ := set $hook "allowed" (printf "%[1]s.check('update').allowed() || %[1]s.check('patch').allowed()" $status) }}
{{ include "kamaji.rights.webhook" (merge $hook $) }}
{{- end }}

{{- define "kamaji.rights.controlPlanes" -}}
{{- $common := merge (dict "group" "controlplane.cluster.x-k8s.io" "resources" (list "kamajicontrolplanes" "kamajicontrolplanetemplates")) $ }}
{{- $changes := include "kamaji.rights.specChanges" . }}
{{- range $resource, $_ := include "kamaji.rights.kinds" . | fromYaml }}
{{- $hook := dict "name" (print "control-plane-" $resource) "when" $changes "allowed" (include "kamaji.rights.mayCreate" $resource) }}
{{ include "kamaji.rights.webhook" (merge $hook $common) }}
{{- end }}
{{- $hook := dict "name" "control-plane-kubeconfig" "when" (printf "has(object.spec) && (%s)" $changes) }}
{{- $_ := set $hook "allowed" (include "kamaji.rights.mayReadKubeconfig" . | replace "\n" " ") }}
{{ include "kamaji.rights.webhook" (merge $hook $common) }}
{{- end }}

{{/* True also if there is no other cluster. CEL has no variables, so [x].all(name, ...) binds one. */}}
{{- define "kamaji.rights.mayReadKubeconfig" -}}
[request.kind.kind == 'KamajiControlPlane' ? object.spec : object.spec.template.spec].all(spec,
!has(spec.deployment) || !has(spec.deployment.externalClusterReference) ||
[spec.deployment.externalClusterReference].all(remote, authorizer.group('').resource('secrets')
.namespace(has(remote.kubeconfigSecretNamespace) && remote.kubeconfigSecretNamespace != '' ? remote.kubeconfigSecretNamespace : request.namespace)
.name(remote.kubeconfigSecretName).check('get').allowed())) || {{ include "kamaji.rights.isExempt" . }}
{{- end }}

{{/* When a mutating webhook sets this annotation: on a new object, and on one from which it is being removed. */}}
{{- define "kamaji.rights.lacksMark" -}}
{{- $has := printf "has(%%[1]s.metadata.annotations) && '%[1]s' in %%[1]s.metadata.annotations && %%[1]s.metadata.annotations['%[1]s'] == 'true'" . -}}
oldObject == null || {{ printf $has "oldObject" }} && !({{ printf $has "object" }})
{{- end }}

{{/* The mutating webhooks, which record on an object what its author lacks. */}}
{{- define "kamaji.rights.marks" -}}
{{- range $resource, $_ := include "kamaji.rights.kinds" . | fromYaml }}
{{- $hook := dict "name" (print "restore-" $resource) "group" "kamaji.clastix.io" "resources" (list "tenantrestores") }}
{{- $_ := set $hook "when" (include "kamaji.rights.lacksMark" (print "rights.kamaji.clastix.io/lacks-" $resource)) }}
{{ include "kamaji.rights.webhook" (merge $hook (dict "allowed" (include "kamaji.rights.mayCreate" $resource)) $) }}
{{- end }}
{{- $pods := dict "when" (include "kamaji.rights.lacksMark" "kamaji.clastix.io/pods-restricted") "allowed" (include "kamaji.rights.mayCreate" "deployments") }}
{{ include "kamaji.rights.webhook" (merge (dict "name" "tenant-pods" "group" "kamaji.clastix.io" "resources" (list "tenantcontrolplanes")) $pods $) }}
{{- $egress := merge (dict "when" (include "kamaji.rights.lacksMark" "kamaji.clastix.io/egress-restricted") "allowed" (include "kamaji.rights.mayCreate" "networkpolicies")) $ }}
{{ include "kamaji.rights.webhook" (merge (dict "name" "tenant-egress" "group" "kamaji.clastix.io" "resources" (list "tenantcontrolplanes")) $egress) }}
{{ include "kamaji.rights.webhook" (merge (dict "name" "control-plane-egress" "group" "controlplane.cluster.x-k8s.io" "resources" (list "kamajicontrolplanes")) $egress) }}
{{- end }}
