appId: guestbook
name: Guestbook
summary: A list of notes behind a password. Its persistent edition needs a cluster with volumes.
category: examples
package: '@provisioner/appengine'
editions:
  - name: ephemeral
    status: public
    spec:
      routes: &routes
        - type: http
          targetService: guestbook
      provisioner: &server
        image: node
        tag: 22-alpine
        command:
          - node
          - -e
          - |
            const fs = require('fs');
            const { PASSWORD, NOTES = `${process.env.HOME}/notes`, POD_IP } = process.env;
            fs.appendFileSync(NOTES, '');
            require('http').createServer((request, response) => {
              if (request.headers.authorization !== `Bearer ${PASSWORD}`) return response.writeHead(401).end();
              if (request.method !== 'POST') return fs.createReadStream(NOTES).pipe(response);
              request.pipe(fs.createWriteStream(NOTES, { flags: 'a' })).on('close', () => response.end());
            }).listen(8080, POD_IP);
        ports: 8080
        probes:
          readinessProbe:
            tcpSocket: { port: 8080 }
            periodSeconds: 1
        flow:
          prompts:
            - type: password
              name: PASSWORD
              message: The password for reading and writing
              c6o:
                target: secrets
                generate: { length: 24 }
  - name: persistent
    status: public
    spec:
      routes: *routes
      provisioner:
        <<: *server
        configs:
          NOTES: /data/notes
        volumes:
          - { name: data, size: 1Gi, mountPath: /data }
