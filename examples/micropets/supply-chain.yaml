# What an operator writes once: four templates, and the chain that joins them. It is in the dialect of 2021.
apiVersion: carto.run/v1alpha1
kind: ClusterSourceTemplate
metadata:
  name: micropet-source
spec:
  urlPath: .status.artifact.url
  revisionPath: .status.artifact.revision
  template:
    apiVersion: source.toolkit.fluxcd.io/v1beta1
    kind: GitRepository
    metadata:
      name: micropet-$(workload.metadata.name)$
    spec:
      interval: 1m
      url: $(workload.spec.source.git.url)$
      ref: $(workload.spec.source.git.ref)$
---
apiVersion: carto.run/v1alpha1
kind: ClusterImageTemplate
metadata:
  name: micropet-image
spec:
  params:
    - name: registry
      default: registry.example.com/micropets
  imagePath: .status.latestImage
  template:
    apiVersion: kpack.io/v1alpha1
    kind: Image
    metadata:
      name: micropet-$(workload.metadata.name)$
    spec:
      tag: $(params.registry)$/$(workload.metadata.name)$
      builder: { kind: ClusterBuilder, name: micropets }
      source:
        blob:
          url: $(source.url)$
        subPath: $(workload.metadata.name)$
---
apiVersion: carto.run/v1alpha1
kind: ClusterConfigTemplate
metadata:
  name: micropet-configuration
spec:
  params:
    - name: port
      default: 8080
    - name: mode
      default: ALL
  configPath: .metadata.name
  template:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: micropet-service-$(workload.metadata.name)$-config
    data:
      pets_config.json: |
        { "service": { "port": ":$(params.port)$", "mode": "$(params.mode)$" } }
---
apiVersion: carto.run/v1alpha1
kind: ClusterTemplate
metadata:
  name: micropet-deploy
spec:
  template:
    apiVersion: kappctrl.k14s.io/v1alpha1
    kind: App
    metadata:
      name: $(workload.metadata.name)$-application
    spec:
      serviceAccountName: default
      template: [{ ytt: {} }]
      deploy: [{ kapp: {} }]
      fetch:
        - inline:
            paths:
              deployment.yaml: |
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: $(workload.metadata.name)$
                spec:
                  selector:
                    matchLabels: { pet: $(workload.metadata.name)$ }
                  template:
                    metadata:
                      labels: { pet: $(workload.metadata.name)$ }
                    spec:
                      containers:
                        - name: service
                          image: $(image)$
                          ports: [{ containerPort: $(params.port)$ }]
                          volumeMounts: [{ name: config, mountPath: /config }]
                      volumes:
                        - name: config
                          configMap: { name: $(config)$ }
---
apiVersion: carto.run/v1alpha1
kind: ClusterSupplyChain
metadata:
  name: micropet-service-supply-chain
spec:
  selector:
    app.tanzu.vmware.com/workload-type: micropet-service
  components:
    - name: source-provider
      templateRef: { kind: ClusterSourceTemplate, name: micropet-source }
    - name: image-builder
      templateRef: { kind: ClusterImageTemplate, name: micropet-image }
      sources: [{ name: source, component: source-provider }]
    - name: configuration
      templateRef: { kind: ClusterConfigTemplate, name: micropet-configuration }
      params:
        - name: port
          value: $(workload.spec.params[?(@.name=="port")].value)$
        - name: mode
          value: $(workload.spec.params[?(@.name=="mode")].value)$
    - name: deploy
      templateRef: { kind: ClusterTemplate, name: micropet-deploy }
      images: [{ name: image, component: image-builder }]
      configs: [{ name: config, component: configuration }]
      params:
        - name: port
          value: $(workload.spec.params[?(@.name=="port")].value)$
