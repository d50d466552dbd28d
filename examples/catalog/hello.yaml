appId: hello
name: Hello
summary: A web server that greets, and counts its visitors for Prometheus.
category: examples
package: '@provisioner/appengine'
editions:
  - name: latest
    status: public
    spec:
      routes:
        - type: http
          targetService: hello
      provisioner:
        image: node
        tag: 22-alpine
        command:
          - node
          - -e
          - |
            const { GREETING, SHOUT, POD_IP } = process.env;
            let visits = 0;
            require('http').createServer((request, response) => {
              if (request.url === '/metrics') {
                response.setHeader('content-type', 'text/plain; version=0.0.4');
                return response.end(`hello_visits_total ${visits}\n`);
              }
              visits += 1;
              response.end(`${SHOUT === 'true' ? GREETING.toUpperCase() : GREETING}\n`);
            }).listen(8080, POD_IP);
        ports: 8080
        probes:
          readinessProbe:
            httpGet: { path: /metrics, port: 8080 }
            periodSeconds: 1
        flow:
          prompts:
            - type: input
              name: GREETING
              message: What should it say?
              default: Hello from Windlass
              validate: return value.length <= 80 || 'Keep it to 80 characters'
              c6o: { required: true }
            - type: confirm
              name: SHOUT
              message: In capitals?
              default: false
