# The System, and one small program that plays every component. A real component is any image that serves HTTP.
apiVersion: windlass.dev/v1alpha1
kind: System
metadata:
  name: order
spec:
  host: order.localhost
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: order-program
data:
  PROGRAM: |
    const { WINDLASS_COMPONENT, WINDLASS_GATEWAY, BUILD, CALLS, PORT, POD_IP } = process.env;

    async function handle(request) {
      // Forwarding this header keeps a call in the caller's version and app. OpenTelemetry would do it unasked.
      const call = (path, { headers, ...options } = {}) =>
        fetch(`${WINDLASS_GATEWAY}/${path}`, { ...options, headers: { ...headers, baggage: request.headers.baggage } });

      async function count(key) {
        for (;;) {
          const old = await call(`_state/${key}`);
          const text = await old.text();
          const body = String(old.ok ? Number(text) + 1 : 1);
          const headers = old.ok ? { 'if-match': old.headers.get('etag') } : { 'if-none-match': '*' };
          const put = await call(`_state/${key}`, { method: 'PUT', headers, body });
          if (put.ok) return body;
          if (put.status !== 412) throw new Error(await put.text());
        }
      }

      if (request.url === '/tick') return `tick ${await count('ticks')}`;
      if (request.url === '/visit') return `visit ${await count('visits')}`;
      const parts = [`${WINDLASS_COMPONENT}[${BUILD}]`];
      for (const component of CALLS?.split(' ') ?? []) {
        const answer = await call(`${component}/`);
        if (!answer.ok) throw new Error(await answer.text());
        parts.push((await answer.text()).trim());
      }
      return parts.join(' ');
    }

    const server = require('node:http').createServer((request, response) =>
      handle(request).then(
        (text) => response.end(`${text}\n`),
        (error) => {
          console.error(error);
          response.writeHead(502).end(error.message);
        },
      ),
    );
    server.listen(PORT, POD_IP);
    process.on('SIGTERM', () => server.close(() => process.exit()));
