# What the tests need beside Windlass: a state store, and a web server whose log is the ledger of what ran.
apiVersion: v1
kind: Pod
metadata:
  name: helpers
  labels: { app: helpers }
spec:
  terminationGracePeriodSeconds: 0
  containers:
    - name: ledger
      image: busybox:1.37
      command: [httpd, -f, -vv, -p, '0.0.0.0:8000', -h, /tmp]
    - name: valkey
      image: valkey/valkey:9.1
      args: [--protected-mode, 'no', --save, '']
---
apiVersion: v1
kind: Service
metadata:
  name: helpers
spec:
  selector: { app: helpers }
  ports:
    - { name: ledger, port: 80, targetPort: 8000 }
    - { name: valkey, port: 6379 }
