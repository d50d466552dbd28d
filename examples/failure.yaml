# A provision that fails halfway. It is tried twice, and then the teardown Job removes what it made.
apiVersion: controller.azure.github.com/v1alpha1
kind: AppDeployment
metadata:
  name: queue
spec:
  retry: { attempts: 2, initialBackoff: 2s }
  provision:
    backoffLimit: 0
    template:
      spec:
        containers:
          - name: create
            image: busybox:1.37
            command: [sh, -c]
            args:
              - |
                echo '{"id": "queue-7"}' > /dev/termination-log
                echo "Created queue-7, but the account has no room for its dead-letter queue"
                exit 3
  teardown:
    template:
      spec:
        containers:
          - name: delete
            image: busybox:1.37
            command: [sh, -c, 'echo "Deleting $OUTPUT_ID"; sleep 1']
