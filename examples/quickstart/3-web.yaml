# Provisioned last, and torn down first.
apiVersion: controller.azure.github.com/v1alpha1
kind: AppDeployment
metadata:
  name: web
spec:
  dependencies: [network, database]
  timeout: 2m
  provision:
    template:
      spec:
        containers:
          - name: create
            image: busybox:1.37
            command: [sh, -c]
            args:
              - |
                echo "Connecting to $DEP_DATABASE_HOST with a password of ${#DEP_DATABASE_PASSWORD} characters"
                printf '{"url": "https://www.%s"}' "$DEP_NETWORK_DOMAIN" > /dev/termination-log
  teardown:
    template:
      spec:
        containers:
          - name: delete
            image: busybox:1.37
            command: [sh, -c, 'echo "Taking $OUTPUT_URL down"']
