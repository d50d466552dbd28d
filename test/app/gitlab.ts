// Shows a registry's packages as GitLab does: metadata under one path, and tarballs under that of their project.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Registry } from './registry.js';

const METADATA = '/api/v4/packages/npm/';
const TARBALLS = '/api/v4/projects/7/packages/npm/';

/** The tarballs of the packages `onOtherHost` are on a second server, as with an object store. */
export async function startGitLab(registry: Registry, dir: string, { onOtherHost }: { onOtherHost: string[] }) {
  const seenByOtherHost = [];
  const fromRegistry = (path: string) =>
    fetch(registry.url + path, { headers: { authorization: `Bearer ${registry.token}` } });

  async function answer(url: string) {
    if (url.startsWith(TARBALLS)) {
      return Buffer.from(await (await fromRegistry(url.slice(TARBALLS.length))).arrayBuffer());
    }
    if (!url.startsWith(METADATA)) return undefined;
    const packument = await (await fromRegistry(url.slice(METADATA.length))).json();
    const origin = onOtherHost.includes(packument.name) ? otherHost : `http://${host}`;
    for (const { dist } of Object.values(packument.versions)) {
      dist.tarball = dist.tarball.replace(registry.url, origin + TARBALLS);
    }
    return JSON.stringify(packument);
  }

  async function serve(admits) {
    const server = createServer(async ({ url, headers: { authorization } }, response) => {
      if (!admits({ url, authorization })) return response.writeHead(401).end();
      const body = await answer(url);
      response.writeHead(body ? 200 : 404).end(body);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  }

  const own = await serve(({ authorization }) => authorization === 'Bearer glpat');
  const other = await serve((request) => seenByOtherHost.push(request));
  const host = `127.0.0.1:${own.address().port}`;
  const otherHost = `http://localhost:${other.address().port}`;
  const npmrc = join(dir, 'gitlab.npmrc');
  writeFileSync(npmrc, `//${host}${METADATA}:_authToken=glpat\n`);
  return {
    settings: { provisionerRegistry: `http://${host}${METADATA}`, provisionerNpmrc: npmrc },
    otherHost,
    seenByOtherHost,
    stop: () => [own, other].forEach((server) => server.close().closeAllConnections()),
  };
}
