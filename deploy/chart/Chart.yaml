# Generated from api/ by `npm run generate`.
apiVersion: v2
name: windlass
description: "A Kubernetes orchestrator: custom resources carried out by durable Temporal workflows"
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
