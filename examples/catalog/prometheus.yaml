appId: prometheus
name: Prometheus
summary: Scrapes the Apps that set prometheus-link.
category: monitoring
package: '@provisioner/prometheus'
editions:
  - name: latest
    status: public
    interfaces: [prometheus]
  # The local node cannot run this image. This edition writes every object, and does not wait for a pod.
  - name: local
    status: private
    interfaces: [prometheus]
    spec:
      provisioner:
        wait: false
