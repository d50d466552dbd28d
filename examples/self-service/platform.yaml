# What a platform team applies once. The Jobs only print what they would do, so this runs on any cluster.
apiVersion: v1
kind: Namespace
metadata: { name: platform }
---
apiVersion: v1
kind: Secret
metadata: { name: cloud, namespace: platform }
stringData: { token: a-credential-that-developers-never-see }
---
apiVersion: windlass.dev/v1alpha1
kind: Blueprint
metadata: { name: preview, namespace: platform }
spec:
  description: A database and the shop, at one branch
  parameters:
    type: object
    required: [branch]
    properties:
      branch: { type: string, maxLength: 40, pattern: '^[a-z0-9-]+$', description: The branch to deploy. }
      size: { type: string, enum: [small, large], default: small }
  namespaceSelector: { matchLabels: { tier: team } }
  limits: { ttl: 72h, perNamespace: 5 }
  pool: { size: 2 }
  rollout: { strategy: Progressive, maxParallel: 2 }
  outputs: { url: web.url, password: db.password }
  template:
    ttl: 8h
    applications:
      # It uses no parameter, so the pool provisions it in advance.
      - name: db
        secretOutputs: [password]
        provision:
          template:
            spec:
              containers:
                - name: create
                  image: busybox:1.37
                  envFrom: [{ secretRef: { name: cloud } }]
                  command: [sh, -c]
                  args:
                    - |
                      sleep 5
                      password=$(head -c 12 /dev/urandom | od -An -tx1 | tr -d ' \n')
                      printf '{"id": "db-%s", "password": "%s"}' "$OPERATION_ID" "$password" > /dev/termination-log
        teardown: &delete
          template:
            spec:
              containers:
                - name: delete
                  image: busybox:1.37
                  command: [sh, -c, 'echo "Deleting $OUTPUT_ID"']

      - name: web
        dependencies: [db]
        parameters: [branch, size]
        provision:
          template:
            spec:
              containers:
                - name: deploy
                  image: busybox:1.37
                  env: [{ name: HOST, value: '$(params.branch)$.shop.example' }]
                  command: [sh, -c]
                  args:
                    - |
                      echo "Deploying a $PARAM_SIZE shop on $DEP_DB_ID"
                      printf '{"id": "web-%s", "url": "https://%s/"}' "$OPERATION_ID" "$HOST" > /dev/termination-log
        teardown: *delete
