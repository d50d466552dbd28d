# Starts once the network is Ready, and gets its outputs as DEP_NETWORK_*. The password goes into a Secret.
apiVersion: controller.azure.github.com/v1alpha1
kind: AppDeployment
metadata:
  name: database
spec:
  dependencies: [network]
  secretOutputs: [password]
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
                echo "Creating the database in $DEP_NETWORK_ID"
                password=$(head -c 12 /dev/urandom | od -An -tx1 | tr -d ' \n')
                printf '{"host": "db.%s", "password": "%s"}' "$DEP_NETWORK_DOMAIN" "$password" > /dev/termination-log
  teardown:
    template:
      spec:
        containers:
          - name: delete
            image: busybox:1.37
            command: [sh, -c, 'echo "Deleting the database $OUTPUT_HOST"']
