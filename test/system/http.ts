import { once } from 'node:events';
import { createServer, request } from 'node:http';

/** Goes to this machine, whatever the URL's host. The path is sent as written. */
export async function ask(url: string, { body = undefined, headers = {}, ...options } = {}) {
  const [, host, port, path] = /^http:\/\/([^/?]*?):(\d+)(.*)$/.exec(url);
  const sent = request({
    host: '127.0.0.1',
    port,
    path: path.startsWith('/') ? path : `/${path}`,
    agent: false,
    headers: { host: `${host}:${port}`, ...headers },
    ...options,
  });
  const [answer] = await once(sent.end(body), 'response');
  sent.on('error', () => {});
  const text = Buffer.concat(await answer.toArray()).toString();
  return { status: answer.statusCode, headers: answer.headers, text, json: () => JSON.parse(text) };
}

export async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => (server.close(), server.closeAllConnections());
  return { server, port: server.address().port, close };
}
