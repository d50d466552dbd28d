# An App of the package in examples/provisioner. docs/provisioners.md shows how to run it.
apiVersion: system.codezero.io/v1
kind: App
metadata:
  name: hall
  labels:
    system.codezero.io/interface-noticeboard: 'true'
spec:
  provisioner:
    package: '@example/noticeboard'
