# Changes api-srv.
apiVersion: windlass.dev/v1alpha1
kind: SystemDeployment
metadata:
  name: order-c
spec:
  system: order
  version: c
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
          env: [{ name: BUILD, value: c }]
      adapters:
        cron: [{ schedule: '*/5 * * * *', component: worker, path: /tick }]
        stateStore: {}
    web-ui:
      components:
        order-ui:
          image: node:22-alpine
          args: *args
          envFrom: *program
          env: [{ name: BUILD, value: b }, { name: CALLS, value: api-srv }]
        api-srv: *api-srv
      adapters:
        http: [{ pathPrefix: /, component: order-ui }]
        stateStore: {}
