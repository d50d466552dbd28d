# A database that changes only with approval, repairs its drift, and cannot be deleted by accident.
apiVersion: controller.azure.github.com/v1alpha1
kind: Operation
metadata:
  name: production
spec:
  applications:
    - name: db
      approval: Always
      deletionPolicy: Protect
      drift: { every: 30s, action: Repair }
      rerunOn: [{ configMap: tofu-files }]
      concurrency: { group: pg-main, limit: 1 }
      plan:
        template:
          spec:
            containers:
              - &tofu
                name: tofu
                image: alpine:3.22
                command: [sh, -c, 'ACTION=$0; eval "$RUN_SH"']
                args: [plan]
                envFrom: &server
                  - configMapRef: { name: db-server }
                  - secretRef: { name: db-admin }
                env:
                  - { name: TF_VAR_roles, value: '["shop_app"]' }
                  - { name: RESULT, value: /dev/termination-log }
                  - { name: MAIN_TF, valueFrom: { configMapKeyRef: { name: tofu-files, key: main.tf } } }
                  - { name: RUN_SH, valueFrom: { configMapKeyRef: { name: tofu-files, key: run.sh } } }
      provision:
        template:
          spec:
            containers: [{ <<: *tofu, args: [apply] }]
      teardown:
        template:
          spec:
            containers: [{ <<: *tofu, args: [destroy] }]

    - name: migrate
      dependencies: [db]
      concurrency: { group: pg-main, limit: 1 }
      provision:
        template:
          spec:
            containers:
              - name: psql
                image: alpine:3.22
                envFrom: *server
                command: [sh, -c]
                args:
                  - |
                    command -v psql >/dev/null || apk add --quiet postgresql-client
                    psql -d shop -c 'CREATE TABLE IF NOT EXISTS orders (id serial PRIMARY KEY)'
