appId: grafana
name: Grafana
summary: Shows the dashboards of the Apps that set grafana-link.
category: monitoring
package: '@provisioner/grafana'
editions:
  - name: latest
    status: public
    interfaces: [grafana]
  # The local node cannot run this image. This edition writes every object, and does not wait for a pod.
  - name: local
    status: private
    interfaces: [grafana]
    spec:
      provisioner:
        wait: false
