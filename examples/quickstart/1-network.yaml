# A provision Job reports its outputs as a JSON object in its termination message.
apiVersion: controller.azure.github.com/v1alpha1
kind: AppDeployment
metadata:
  name: network
spec:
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
                echo "Creating the network"
                echo '{"id": "net-42", "domain": "shop.internal"}' > /dev/termination-log
  teardown:
    template:
      spec:
        containers:
          - name: delete
            image: busybox:1.37
            command: [sh, -c, 'echo "Deleting the network $OUTPUT_ID"']
