# A web server cannot list a folder, so a catalog at a URL is listed by this file.
apps:
  - grafana.yaml
  - guestbook/c6o.yaml
  - hello.yaml
  - prometheus.yaml
