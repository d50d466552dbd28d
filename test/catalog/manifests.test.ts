import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import {
  editionOf,
  EXAMPLE_CATALOG,
  findInCatalog,
  listCatalog,
  readManifests,
  toApp,
} from '../../sdk/catalog/index.js';
import { folderOf } from './support.js';

const HUB = `appId: wiki
name: Wiki
package: '@provisioner/appengine'
editions:
  - name: draft
    status: private
  - name: stable
    interfaces: [search]
    spec:
      routes:
        - { type: HTTP, targetService: wiki, targetPort: "80" }
      provisioner:
        image: wiki
        tag: 1.10
        configs: { LAB: yes, EULA: Y, PIN: 0123, ID: 12345678901234567890, DEBUG: True, PUID: 0 }
`;

async function appsIn(content, placement = {}) {
  const manifests = await readManifests(join(folderOf({ 'app.yaml': content }), 'app.yaml'));
  return manifests.map((manifest) => toApp(manifest, editionOf(manifest), { namespace: 'shop', ...placement }));
}

async function served(folder) {
  const server = createServer((request, response) =>
    readFile(join(folder, new URL(request.url, 'http://host').pathname)).then(
      (content) => response.end(content),
      () => response.writeHead(404).end(),
    ),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('a Hub manifest', () => {
  test('becomes the App of its first public edition, with values as they were typed', async () => {
    const [{ app, warnings }] = await appsIn(HUB);
    expect(app.metadata).toMatchObject({
      name: 'wiki',
      namespace: 'shop',
      labels: { 'system.codezero.io/edition': 'stable', 'system.codezero.io/interface-search': 'true' },
      annotations: { 'system.codezero.io/display': 'Wiki' },
    });
    expect(app.spec).toEqual({
      routes: [{ type: 'http', targetService: 'wiki', targetPort: 80 }],
      provisioner: {
        package: '@provisioner/appengine',
        image: 'wiki',
        tag: '1.10',
        configs: { LAB: 'yes', EULA: 'Y', PIN: '0123', ID: '12345678901234567890', DEBUG: 'True', PUID: 0 },
      },
    });
    expect(warnings).toEqual([]);
  });

  test.each([
    ['a byte order mark and CRLF', `\ufeff${HUB.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${HUB}`, 'utf16le')],
    ['empty documents around it', `---\n# nothing\n---\n${HUB}---\n`],
  ])('reads the same with %s', async (_, content) => {
    expect(await appsIn(content)).toEqual(await appsIn(HUB));
  });

  test('reads as JSON, and beside Apps in one file', async () => {
    const [{ app }] = await appsIn(HUB);
    const stored = { ...app, metadata: { ...app.metadata, uid: 'u' }, status: { phase: 'Running' } };
    const documents = [parse(HUB.replace('wiki', 'other')), { apiVersion: 'v1', kind: 'List', items: [stored] }];
    const read = await appsIn(documents.map((document) => JSON.stringify(document, undefined, '\t')).join('\n---\n'));
    expect(read.map(({ app }) => app.metadata.name)).toEqual(['other', 'wiki']);
    expect(read[1]).toEqual({ app, warnings: [] });
  });

  test('under another name keeps its package and its routes', async () => {
    const [{ app }] = await appsIn(HUB.replace(/^package.*\n/m, ''), { name: 'notes' });
    expect([app.spec.provisioner.package, app.spec.routes[0].targetService]).toEqual(['@provisioner/wiki', 'notes']);
  });

  test('warns of keys in the wrong place', async () => {
    const [{ warnings }] = await appsIn(`${HUB}      volumes: []\n    colour: red\nkeyword: a\n`);
    expect(warnings).toEqual([
      'keyword is not understood, and is ignored. Did you mean "keywords"?',
      'editions[1].colour is not understood, and is ignored.',
      'spec.volumes is not understood, and is ignored.',
    ]);
  });

  test.each([
    ['', /holds no manifest/],
    ['just text', /app.yaml:1: this is neither a Hub manifest nor an App/],
    ['appId: a\neditions: [\n', /app.yaml:\d/],
    ['appId: a', /editions must list/],
    ['appId: My App\neditions: [{}]', /"my app" cannot be the name of an App/],
    ['appId: a\neditions: [gone.yaml]', /gone.yaml: no such file/],
    ['appId: a\neditions: [../other.yaml]', /must be a file in the same folder/],
    [`${HUB}---\nkind: Secret`, /app.yaml:17: this is a Secret, not an App/],
  ])('refuses %.30j', async (content, message) => {
    await expect(appsIn(content)).rejects.toThrow(message);
  });
});

describe('a catalog', () => {
  const FILES = {
    'pages.yaml': HUB,
    'db/c6o.yaml': 'appId: db\neditions: [small.yaml, more/large.yaml]',
    'db/small.yaml': 'name: small',
    'db/more/large.yaml': 'name: large\ndefault: true',
    'broken.yaml': 'appId: [',
  };
  const INDEX = { 'index.yaml': 'apps: [broken.yaml, db/c6o.yaml, pages.yaml]' };

  test.each([
    ['a folder', (folder) => folder],
    ['a URL', served],
    ['the URL of its index', async (folder) => `${await served(folder)}/index.yaml`],
  ])('in %s lists and finds apps, despite a broken one', async (_, locate) => {
    const catalog = await locate(folderOf({ ...FILES, ...INDEX }));
    const { manifests, problems } = await listCatalog(catalog);
    expect(manifests.map(({ appId }) => appId)).toEqual(['db', 'wiki']);
    expect(problems).toEqual([expect.stringContaining('broken.yaml:1')]);
    expect((await findInCatalog(catalog, 'wiki')).title).toBe('Wiki');
    expect((await findInCatalog(catalog, 'pages')).title).toBe('Wiki');
    const db = await findInCatalog(catalog, 'db');
    expect(editionOf(db).name).toBe('large');
    expect(() => editionOf(db, 'huge')).toThrow('db has no edition "huge". It has: small, large.');
    await expect(findInCatalog(catalog, 'blog')).rejects.toThrow('has no app "blog". It has db, wiki.');
  });

  test('on a server without an index still gives an app by name, and its token is never shown', async () => {
    const catalog = `${await served(folderOf({ ...FILES, 'page.yaml': '<!DOCTYPE html>' }))}?token=hunter2`;
    expect((await findInCatalog(catalog, 'db')).editions).toHaveLength(2);
    await expect(listCatalog(catalog)).rejects.toThrow(/^The catalog http:[^?]+ has no index.yaml/);
    await expect(findInCatalog(catalog, 'page')).rejects.toThrow(/page.yaml: this is a web page/);
  });

  test('of examples has an index that lists all of it', async () => {
    const ids = async (catalog) => (await listCatalog(catalog)).manifests.map(({ appId }) => appId);
    expect(await ids(EXAMPLE_CATALOG)).toEqual(['grafana', 'guestbook', 'hello', 'prometheus']);
    expect(await ids(await served(EXAMPLE_CATALOG))).toEqual(await ids(EXAMPLE_CATALOG));
  });
});

test('the files that manifests name share one limit', async () => {
  const manifests = Array(100).fill('appId: a\neditions: [{file: big.yaml}]\n').join('---\n');
  const folder = folderOf({ 'app.yaml': manifests, 'big.yaml': `name: a # ${'x'.repeat(2 ** 20)}` });
  await expect(readManifests(join(folder, 'app.yaml'))).rejects.toThrow('together are over the limit of 8 MiB');
});
