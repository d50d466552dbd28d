appId: mailer
name: Mailer
summary: Sends <b>mail</b> for other apps. Its questions are a flow.
category: communication
package: '@provisioner/appengine'
editions:
  - name: latest
    spec:
      routes: [{ type: http, targetService: mailer }]
      provisioner:
        image: node
        command: [node, -e, 'setInterval(() => {}, 1000)']
        ports: 8080
        wait: false
        flow:
          sections:
            - title: Sending
              prompts:
                - name: SENDER
                  message: Sender's address
                  validate: return value.includes('@') || 'It needs an @'
                  c6o: { required: true }
                - { name: FORMAT, type: list, message: Format, choices: [html, text], default: text }
            - title: Relay
              prompts:
                - { name: relayed, type: confirm, message: Send through a relay, c6o: { target: transient } }
                - { name: RELAY_PASSWORD, type: password, message: Password of the relay, when: answers.relayed }
