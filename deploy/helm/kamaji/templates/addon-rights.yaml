{{- /*
An add-on's manifests are copied into a cluster that its author can read, so the author needs the right to read them.
A webhook's condition can ask the authorizer only twice, so this is a policy, with a rule for each place in the list.
Their number is Addons.MOST_MANIFESTS.
*/}}
{{- $labels := include "kamaji.labelsOf" (list . "addon-rights") }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kamaji-addon-rights
  labels: {{- $labels | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [kamaji.clastix.io]
        apiVersions: ["*"]
        resources: [tenantcontrolplanes, tenantclasses]
        operations: [CREATE, UPDATE]
      - apiGroups: [controlplane.cluster.x-k8s.io]
        apiVersions: ["*"]
        resources: [kamajicontrolplanes, kamajicontrolplanetemplates]
        operations: [CREATE, UPDATE]
  variables:
    # The entries of the object, and then those that it had before, if any.
    - name: lists
      expression: >-
        [object, oldObject].filter(it, it != null).map(it, dyn(
          request.kind.kind == 'TenantClass' ? it.?spec.?template.?addons.?manifests.orValue([]) :
          request.kind.kind == 'KamajiControlPlaneTemplate' ? it.?spec.?template.?spec.?addons.?manifests.orValue([]) :
          it.?spec.?addons.?manifests.orValue([])))
    - name: added
      expression: variables.lists[0].filter(entry, oldObject == null || !(entry in variables.lists[1]))
    # A class's entry without a namespace is read in those of all its tenants.
    - name: home
      expression: "request.kind.kind == 'TenantClass' ? '' : request.namespace"
    - name: exempt
      expression: "request.kind.kind != 'TenantClass' && {{ include "kamaji.rights.isExempt" . }}"
  validations:
    {{- range until 12 }}
    {{- $entry := printf "variables.added[%d]" . }}
    {{- $source := printf "(has(%[1]s.secret) ? %[1]s.secret : %[1]s.configMap)" $entry }}
    - expression: >-
        size(variables.added) <= {{ . }} ||
          authorizer.group('').resource(has({{ $entry }}.secret) ? 'secrets' : 'configmaps')
            .namespace({{ $entry }}.?namespace.orValue(variables.home)).name({{ $source }}).check('get').allowed() ||
          variables.exempt
      reason: Forbidden
      messageExpression: >-
        'addons.manifests: add-on ' + {{ $entry }}.name + ' needs you to have the right to get ' +
          (has({{ $entry }}.secret) ? 'Secret ' : 'ConfigMap ') + {{ $source }}
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kamaji-addon-rights
  labels: {{- $labels | nindent 4 }}
spec:
  policyName: kamaji-addon-rights
  validationActions: [Deny]
