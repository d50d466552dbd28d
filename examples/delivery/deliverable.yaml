apiVersion: carto.run/v1alpha1
kind: Deliverable
metadata:
  name: storefront
  labels: { delivery: tested-and-staged }
spec:
  source:
    git:
      url: https://example.com/storefront.git
      ref: { commit: one }
