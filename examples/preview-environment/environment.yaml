# A database, a queue and three services: made together, and removed after a day.
apiVersion: controller.azure.github.com/v1alpha1
kind: Operation
metadata:
  name: preview
spec:
  ttl: 24h
  applications:
    - name: database
      secretOutputs: [password]
      provision:
        template:
          spec:
            containers:
              - name: create
                image: busybox:1.37
                command: [sh, -c]
                args:
                  - |
                    password=$(head -c 12 /dev/urandom | od -An -tx1 | tr -d ' \n')
                    printf '{"id": "db-%s", "password": "%s"}' "$OPERATION_ID" "$password" > /dev/termination-log
      teardown: &delete
        template:
          spec:
            containers:
              - name: delete
                image: busybox:1.37
                command: [sh, -c, 'echo "Deleting $OUTPUT_ID"']

    - name: queue
      provision:
        template:
          spec:
            containers:
              - name: create
                image: busybox:1.37
                command: [sh, -c, 'echo "{\"id\": \"queue-$OPERATION_ID\"}" > /dev/termination-log']
      teardown: *delete

    - name: api
      dependencies: [database, queue]
      provision:
        template:
          spec:
            containers:
              - name: deploy
                image: busybox:1.37
                command: [sh, -c]
                args:
                  - |
                    echo "Deploying the API on $DEP_DATABASE_ID and $DEP_QUEUE_ID"
                    echo "{\"id\": \"api-$OPERATION_ID\"}" > /dev/termination-log
      teardown: *delete

    - name: worker
      dependencies: [queue]
      provision:
        template:
          spec:
            containers:
              - name: deploy
                image: busybox:1.37
                command: [sh, -c, 'echo "{\"id\": \"worker-$OPERATION_ID\"}" > /dev/termination-log']
      teardown: *delete

    - name: web
      dependencies: [api]
      provision:
        template:
          spec:
            containers:
              - name: deploy
                image: busybox:1.37
                command: [sh, -c]
                args:
                  - |
                    echo "Deploying the site in front of $DEP_API_ID"
                    printf '{"id": "web-%s", "url": "https://%.8s.preview.example"}' \
                      "$OPERATION_ID" "$OPERATION_ID" > /dev/termination-log
      teardown: *delete
