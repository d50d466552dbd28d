# The API's migration fails. The API and then the database are torn down, and the site is never started.
apiVersion: controller.azure.github.com/v1alpha1
kind: Operation
metadata:
  name: broken
spec:
  applications:
    - name: database
      provision: &create
        template:
          spec:
            containers:
              - name: create
                image: busybox:1.37
                command: [sh, -c, 'echo "Creating it for $OPERATION_ID"']
      teardown: &delete
        template:
          spec:
            containers:
              - name: delete
                image: busybox:1.37
                command: [sh, -c, 'echo "Deleting it for $OPERATION_ID"']

    - name: api
      dependencies: [database]
      retry: { attempts: 2, initialBackoff: 1s }
      provision:
        backoffLimit: 0
        template:
          spec:
            containers:
              - name: deploy
                image: busybox:1.37
                command: [sh, -c, 'echo "Migration 42 failed: column email already exists"; exit 3']
      teardown: *delete

    - name: web
      dependencies: [api]
      provision: *create
      teardown: *delete
