apiVersion: kamaji.clastix.io/v1alpha1
kind: TenantControlPlane
metadata:
  name: shop
spec:
  className: production
  kubernetes:
    version: v1.34.3
