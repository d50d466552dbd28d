# A stand-in for a provider. A real image has an entrypoint that takes `init` and `run`, and needs neither command.
apiVersion: openmcp.cloud/v1alpha1
kind: ServiceProvider
metadata:
  name: greeter
spec:
  image: busybox:1.37
  verbosity: DEBUG
  timeout: 30s
  env:
    - { name: GREETING, value: hello }
  initCommand: [sh, -c, 'echo "Initialising as $POD_SERVICE_ACCOUNT_NAME: $*"', greeter, init]
  runCommand:
    - sh
    - -c
    - |
      trap exit TERM
      echo "$GREETING from $POD_NAME: $*"
      while sleep 1; do :; done
    - greeter
    - run
