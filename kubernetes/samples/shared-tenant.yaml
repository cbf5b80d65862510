# A tenant with no exposure settings. It needs the chart's sharedAddress, and is reached at lean.NAMESPACE.DOMAIN.
apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantControlPlane
metadata:
  name: lean
spec:
  kubernetes:
    version: v1.34.3
  addons:
    coreDNS: {}
    kubeProxy: {}
    konnectivity: {}
