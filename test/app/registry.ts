// A private npm registry on loopback: Verdaccio, with no uplink, which serves nothing without a token.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { runServer } from 'verdaccio';

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

export async function startRegistry(dir: string) {
  const storage = join(dir, 'storage');
  mkdirSync(storage, { recursive: true });
  const server = await runServer({
    self_path: dir,
    configPath: join(dir, 'config.yaml'),
    storage,
    auth: { htpasswd: { file: join(dir, 'htpasswd') } },
    packages: { '**': { access: '$authenticated', publish: '$authenticated' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}/`;

  async function put(path: string, body: object, headers = {}) {
    const options = { method: 'PUT', headers: { 'content-type': 'application/json', ...headers } };
    const response = await fetch(url + path, { ...options, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  const { token } = await put('-/user/org.couchdb.user:author', { name: 'author', password: 'correct horse' });
  const npmrc = join(dir, 'npmrc');
  writeFileSync(npmrc, `\uFEFF; as an editor on Windows saves it\r\n//${host}/:_authToken="${token}"\r\n`);

  /** `files` are laid over a copy of `folder`. Resolves to the path of the tarball in the registry's storage. */
  async function publish(fields: object, files: Record<string, string> = {}, folder?: string) {
    const work = mkdtempSync(join(dir, 'publish-'));
    const root = join(work, 'package');
    if (folder) cpSync(folder, root, { recursive: true });
    const given = folder ? JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) : { type: 'module' };
    const manifest = { version: '1.0.0', ...given, ...fields };
    for (const [path, text] of Object.entries({ ...files, 'package.json': JSON.stringify(manifest) })) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    await promisify(execFile)('tar', ['czf', 'package.tgz', 'package'], { cwd: work });
    const tarball = readFileSync(join(work, 'package.tgz'));
    const { name, version } = manifest;
    const file = `${name.split('/').at(-1)}-${version}.tgz`;
    const dist = {
      tarball: `${url}${name}/-/${file}`,
      integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
      shasum: createHash('sha1').update(tarball).digest('hex'),
    };
    const document = {
      name,
      'dist-tags': { latest: version },
      versions: { [version]: { ...manifest, dist } },
      _attachments: { [file]: { data: tarball.toString('base64'), length: tarball.length } },
    };
    await put(name.replace('/', '%2f'), document, { authorization: `Bearer ${token}` });
    return join(storage, name, file);
  }

  return { url, token, npmrc, publish, stop: () => void server.close().closeAllConnections() };
}
