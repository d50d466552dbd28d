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

    # Not a Job but objects, which Windlass keeps in place. account.yaml has the account and its rights.
    - name: web
      dependencies: [api, database]
      manifests:
        serviceAccountName: preview-deployer
        objects:
          - apiVersion: apps/v1
            kind: Deployment
            metadata: { name: web-$(operationId)$ }
            spec:
              selector: { matchLabels: &pods { app: web-$(operationId)$ } }
              template:
                metadata: { labels: *pods }
                spec:
                  terminationGracePeriodSeconds: 1
                  containers:
                    - name: web
                      image: busybox:1.37
                      command:
                        [sh, -c, 'echo "In front of $API, with a password of ${#PASSWORD} characters"; sleep 86400']
                      env:
                        - { name: API, value: $(deps.api.outputs.id)$ }
                        - name: PASSWORD
                          valueFrom: { secretKeyRef: { name: $(deps.database.secretName)$, key: password } }
          - apiVersion: v1
            kind: Service
            metadata: { name: web-$(operationId)$ }
            spec: { selector: *pods, ports: [{ port: 80 }] }
        outputs:
          address: { object: Service/web-$(operationId)$, path: .spec.clusterIP }
