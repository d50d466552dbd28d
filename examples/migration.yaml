# A migration that runs before each release. The Jobs only print what they would do, so this runs on any cluster.
apiVersion: controller.azure.github.com/v1alpha1
kind: Operation
metadata:
  name: shop
spec:
  applications:
    - name: migrate
      onFailure: Keep
      retry: { attempts: 2, initialBackoff: 2s }
      timeout: 30m
      provision:
        backoffLimit: 0
        template:
          spec:
            containers:
              - name: migrate
                image: busybox:1.37
                env: [{ name: VERSION, value: v1 }]
                command: [sh, -c]
                args:
                  - |
                    if [ "$VERSION" = broken ]; then echo 'ERROR: column "total" already exists'; exit 1; fi
                    echo "Migrated to $VERSION"

    - name: web
      dependencies: [migrate]
      provision:
        template:
          spec:
            containers:
              - name: deploy
                image: busybox:1.37
                env: [{ name: VERSION, value: v1 }]
                command: [sh, -c]
                args:
                  - |
                    printf '{"version": "%s"}' "$VERSION" > /dev/termination-log
