# A Job makes a database, and the team's own workflow registers it.
apiVersion: controller.azure.github.com/v1alpha1
kind: Operation
metadata:
  name: registered
spec:
  applications:
    - name: db
      provision:
        template:
          spec:
            containers:
              - name: create
                image: busybox:1.37
                command: [sh, -c, 'echo "{\"host\": \"db.shop.internal\"}" > /dev/termination-log']

    - name: cmdb
      dependencies: [db]
      workflow:
        target: inventory
        provision: registerDatabase
        teardown: unregisterDatabase
        input: { owner: shop }
