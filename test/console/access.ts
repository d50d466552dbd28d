import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { expect } from 'vitest';
import { apps } from '../../api/app.js';
import { button, inspect, link, sees } from './browser.js';
import { newUser, scenario } from './fixture.js';

const unmanaged = (box, name) => box.kube.create(apps, { metadata: box.at(name), spec: { provisioner: 'ignore' } });

/** The way to the API server, which can be cut. */
async function startCable(server: string) {
  const sockets = new Set();
  const cable = createServer((socket) => {
    sockets.add(socket);
    pipeline(socket, connect(Number(new URL(server).port), '127.0.0.1'), socket, () => sockets.delete(socket));
  });
  await once(cable.listen(0, '127.0.0.1'), 'listening');
  const { port } = cable.address();
  return {
    server: `https://127.0.0.1:${port}`,
    cut: () => (cable.close(), sockets.forEach((socket) => socket.destroy())),
    mend: () => cable.listen(port, '127.0.0.1'),
  };
}

scenario.concurrent('the server needs its token, its own Host and its own Origin', async ({ world, visit }) => {
  const { origin, token, request } = world.admin;
  const authorization = `Bearer ${token}`;
  const status = async (path, headers) => {
    const [response] = await once(get(origin + path, { headers }), 'response');
    return response.resume().statusCode;
  };
  expect(await status('/api/session', { authorization })).toBe(200);
  expect(await status('/api/session', { authorization, origin })).toBe(200);
  expect(await status('/api/session', {})).toBe(401);
  expect(await status('/api/overview', { authorization: `${authorization}x` })).toBe(401);
  expect(await status('/api/session', { authorization, origin: 'https://example.com' })).toBe(403);
  expect(await status('/api/session', { authorization, origin: 'null' })).toBe(403);
  expect(await status('/api/session', { authorization, host: 'example.com' })).toBe(403);
  expect(await status('/', { host: 'example.com' })).toBe(403);
  expect(await status('/..%2Findex.js', {})).toBe(404);
  expect(await status('/frames/unknown/', {})).toBe(404);
  expect(await (await request('apps/A%20B/hello')).json()).toMatchObject({
    message: expect.stringContaining('namespace: it takes up to 63'),
  });
  expect((await request('drafts', { appId: 'x'.repeat(3e6) })).status).toBe(413);

  const page = await visit('', { origin, url: origin });
  await sees(page, 'This page needs its token');
  await inspect(page, 'no-token');
  await page.goto(world.admin.url);
  await sees(page, 'Live');
  expect(page.url()).not.toContain(token);
});

scenario.concurrent('a missing right or cluster is said, and the page recovers', async ({ world, visit }) => {
  const box = await world.box('support');
  const [user, cable] = await Promise.all([newUser(box, 'viewer'), startCable(world.stack.cluster.server)]);
  const kubeconfig = join(box.dir, 'kubeconfig');
  writeFileSync(kubeconfig, readFileSync(user.kubeconfig, 'utf8').replace(world.stack.cluster.server, cable.server));
  await unmanaged(box, 'helpdesk');
  const own = await world.startConsole(kubeconfig, '-n', 'support');
  const page = await visit('', own);
  await sees(page, 'Nothing that you may see');
  await inspect(page, 'overview-forbidden');

  await user.grant([{ apiGroups: [apps.group], resources: ['apps'], verbs: ['get', 'list', 'watch'] }]);
  await sees(page, 'You see App only in namespace support');
  await link(page, 'helpdesk').click();
  await sees(page, 'cannot list resource "events"');
  expect(await button(page, 'Suspend').isDisabled()).toBe(true);
  await inspect(page, 'detail-read-only');
  const call = await own.request('apps/support/helpdesk/call', { method: 'url' });
  expect([call.status, (await call.json()).message]).toEqual([403, expect.stringContaining('who may update the App')]);

  await page.goBack();
  cable.cut();
  await sees(page, 'The cluster is away');
  await link(page, 'helpdesk').waitFor();
  await inspect(page, 'overview-away');
  await unmanaged(box, 'wiki');
  cable.mend();
  await link(page, 'wiki').waitFor();
  await sees(page, 'Live');

  await user.grant([]);
  cable.cut();
  cable.mend();
  await sees(page, 'Nothing that you may see');
  expect(await own.command.stop()).toBe(0);
  await sees(page, 'The console is not answering');
  cable.cut();
});
