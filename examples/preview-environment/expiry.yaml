# Torn down after 30 seconds. The Operation stays, as Expired, so that a GitOps tool does not make it again.
apiVersion: controller.azure.github.com/v1alpha1
kind: Operation
metadata:
  name: brief
spec:
  ttl: 30s
  onExpiry: Keep
  applications:
    - name: database
      provision:
        template:
          spec:
            containers:
              - name: create
                image: busybox:1.37
                command: [sh, -c, 'echo "Creating db-$OPERATION_ID"']
      teardown:
        template:
          spec:
            containers:
              - name: delete
                image: busybox:1.37
                command: [sh, -c, 'echo "Deleting db-$OPERATION_ID"']
