# A disk whose updates wait for a person. The plan Job compares the size that is wanted with the last output.
apiVersion: controller.azure.github.com/v1alpha1
kind: AppDeployment
metadata:
  name: disk
spec:
  approval: Updates
  plan:
    template:
      spec:
        containers:
          - name: plan
            image: busybox:1.37
            env: &wanted [{ name: SIZE, value: 10Gi }]
            command: [sh, -c]
            args:
              - |
                printf '{"changes": true, "summary": "Resize from %s to %s"}' "$OUTPUT_SIZE" "$SIZE" > /dev/termination-log
  provision:
    template:
      spec:
        containers:
          - name: resize
            image: busybox:1.37
            env: *wanted
            command: [sh, -c]
            args:
              - |
                printf '{"size": "%s"}' "$SIZE" > /dev/termination-log
