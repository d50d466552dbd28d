# The first version. Both apps use api-srv, which runs once.
apiVersion: windlass.dev/v1alpha1
kind: SystemDeployment
metadata:
  name: order-a
spec:
  system: order
  version: a
  apps:
    fulfillment:
      components:
        worker:
          image: node:22-alpine
          args: &args [-e, $(PROGRAM)]
          envFrom: &program [{ configMapRef: { name: order-program } }]
          env: [{ name: BUILD, value: a }]
        api-srv: &api-srv
          image: node:22-alpine
          args: *args
          envFrom: *program
          env: [{ name: BUILD, value: a }]
      adapters:
        cron: [{ schedule: '*/5 * * * *', component: worker, path: /tick }]
        stateStore: {}
    web-ui:
      components:
        order-ui:
          image: node:22-alpine
          args: *args
          envFrom: *program
          env: [{ name: BUILD, value: a }, { name: CALLS, value: api-srv }]
        api-srv: *api-srv
      adapters:
        http: [{ pathPrefix: /, component: order-ui }]
        stateStore: {}
