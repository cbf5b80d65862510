{{- include "kamaji.completeValues" . }}
{{- $shared := .Values.sharedAddress | default dict }}
{{- if $shared.domain }}
{{- $labels := include "kamaji.labelsOf" (list . "shared-domain") }}
{{- $suffix := printf ".%s" (toString $shared.domain) | toJson }}
# A Gateway takes any host name from any namespace that it admits, and external-dns publishes it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kamaji-shared-domain
  labels: {{- $labels | nindent 4 }}
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [gateway.networking.k8s.io]
        apiVersions: ["*"]
        resources: [tlsroutes, httproutes, grpcroutes]
        operations: [CREATE, UPDATE]
      - {apiGroups: [networking.k8s.io], apiVersions: ["*"], resources: [ingresses], operations: [CREATE, UPDATE]}
  variables:
    # The names of the object, and then those that it had before, if any.
    - name: claims
      expression: >-
        [object, oldObject].filter(it, it != null).map(it,
          (request.resource.resource == 'ingresses'
            ? it.?spec.?rules.orValue([]).map(rule, rule.?host.orValue('')) +
              it.?spec.?tls.orValue([]).map(tls, tls.?hosts.orValue([]).join(',')).join(',').split(',')
            : it.?spec.?hostnames.orValue([])) +
          it.metadata.?annotations[?'external-dns.alpha.kubernetes.io/hostname'].orValue('').split(','))
    - name: newNames
      expression: >-
        variables.claims[0].filter(name, oldObject == null || !(name in variables.claims[1]))
          .map(name, '.' + name.trim().lowerAscii())
          .map(name, name.endsWith('.') ? name.substring(0, size(name) - 1) : name)
    - name: atSharedGateway
      expression: >-
        request.resource.resource == 'tlsroutes' && object.spec.?parentRefs.orValue([]).exists(parent,
          parent.name == {{ ($shared.gateway).name | toString | toJson }} &&
          parent.?namespace.orValue(request.namespace) == {{ ($shared.gateway).namespace | toString | toJson }})
  validations:
    - expression: >-
        variables.newNames.all(name, !name.endsWith({{ $suffix }}) || name == {{ $suffix }} ||
          name.endsWith('.' + request.namespace + {{ $suffix }}))
      messageExpression: >-
        'in the domain of the tenants, this namespace may only use names that end in .' + request.namespace + {{ $suffix }}
    - expression: >-
        !variables.atSharedGateway || (oldObject != null && object.spec == oldObject.spec) ||
          (size(object.spec.?hostnames.orValue([])) > 0 &&
            !object.spec.hostnames.exists(host, host.startsWith('*.') && {{ $suffix }}.endsWith(host.substring(1))))
      message: at the Gateway of the tenants, a route must list its names, and none may be a wildcard that covers their domain
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kamaji-shared-domain
  labels: {{- $labels | nindent 4 }}
spec:
  policyName: kamaji-shared-domain
  validationActions: [Deny]
{{- end }}
