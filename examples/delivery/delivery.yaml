apiVersion: carto.run/v1alpha1
kind: ClusterDelivery
metadata:
  name: tested-and-staged
spec:
  selector: { delivery: tested-and-staged }
  resources:
    - name: source
      templateRef: { kind: ClusterSourceTemplate, name: pinned-commit }
    - name: test
      templateRef: { kind: ClusterSourceTemplate, name: tested-source }
      sources: [{ name: code, resource: source }]
    - name: staging
      templateRef: { kind: ClusterDeploymentTemplate, name: rolled-out }
      params: [{ name: stage, value: staging }]
      deployment: { resource: test }
    - name: production
      templateRef: { kind: ClusterDeploymentTemplate, name: rolled-out }
      params: [{ name: stage, value: production }]
      deployment: { resource: staging }
---
# A real delivery would stamp a Flux GitRepository here, which follows a branch.
apiVersion: carto.run/v1alpha1
kind: ClusterSourceTemplate
metadata:
  name: pinned-commit
spec:
  urlPath: .data.url
  revisionPath: .data.revision
  template:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: $(deliverable.metadata.name)$-source
    data:
      url: $(deliverable.spec.source.git.url)$
      revision: $(deliverable.spec.source.git.ref.commit)$
---
# It gives the last revision that has passed its tests.
apiVersion: carto.run/v1alpha1
kind: ClusterSourceTemplate
metadata:
  name: tested-source
spec:
  urlPath: .status.outputs.url
  revisionPath: .status.outputs.revision
  healthRule: { singleConditionType: Ready }
  template:
    apiVersion: carto.run/v1alpha1
    kind: Runnable
    metadata:
      name: $(deliverable.metadata.name)$-test
    spec:
      runTemplateRef: { name: test-job }
      inputs:
        url: $(source.url)$
        revision: $(source.revision)$
---
apiVersion: carto.run/v1alpha1
kind: ClusterRunTemplate
metadata:
  name: test-job
spec:
  outputs:
    url: .spec.template.spec.containers[0].env[?(@.name=="URL")].value
    revision: .spec.template.spec.containers[0].env[?(@.name=="REVISION")].value
  template:
    apiVersion: batch/v1
    kind: Job
    metadata:
      generateName: $(runnable.metadata.name)$-
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: test
              image: busybox:1.37
              command: [sh, -c, 'echo "Testing $REVISION of $URL"; test "$REVISION" != fails-tests']
              env:
                - { name: URL, value: $(runnable.spec.inputs.url)$ }
                - { name: REVISION, value: $(runnable.spec.inputs.revision)$ }
---
# The gate opens when the Deployment is Available and has no pod of an earlier revision left.
apiVersion: carto.run/v1alpha1
kind: ClusterDeploymentTemplate
metadata:
  name: rolled-out
spec:
  observedCompletion:
    succeeded: { key: '.status.conditions[?(@.type=="Available")].status', value: 'True' }
  template:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: $(deliverable.metadata.name)$-$(params.stage)$
    spec:
      replicas: 1
      selector:
        matchLabels: { app: $(deliverable.metadata.name)$, stage: $(params.stage)$ }
      template:
        metadata:
          labels: { app: $(deliverable.metadata.name)$, stage: $(params.stage)$ }
        spec:
          terminationGracePeriodSeconds: 1
          containers:
            - name: app
              image: busybox:1.37
              command: [sh, -c, 'echo "Serving $REVISION"; exec sleep 999999']
              env:
                - { name: REVISION, value: $(deployment.revision)$ }
              readinessProbe:
                exec: { command: [sh, -c, 'test "$REVISION" != never-ready'] }
                periodSeconds: 1
