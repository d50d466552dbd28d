// A catalog is a folder of manifests, on disk or on the web.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import type { Document } from '../../platform/documents.js';
import { messageOf, UserError } from '../../platform/errors.js';
import { Fields, isMapping } from '../flow/fields.js';
import { EXAMPLES } from '../own-package.js';
import { beside, inside, isUrl, kindOnDisk, load, loadIfThere, shown } from './location.js';
import { type AppManifest, isAppManifest, manifestsIn } from './manifest.js';

const INDEX = 'index.yaml';
const MANIFEST_FILE = /\.(ya?ml|json)$/i;
const ENTRY_LIMIT = 2000;
const READS_AT_ONCE = 8;

/** The one that comes with Windlass. */
export const EXAMPLE_CATALOG = join(EXAMPLES, 'catalog');

export interface Listing {
  manifests: AppManifest[];
  /** One for each file that could not be read. It does not hide the others. */
  problems: string[];
}

/** The manifest of an app that has a folder to itself. */
export function manifestInFolder(folder: string): string | undefined {
  const names = ['c6o.yaml', 'c6o.yml', 'c6o.json', 'c6o/app.yaml'];
  return names.map((name) => join(folder, name)).find((file) => kindOnDisk(file) === 'file');
}

export async function listCatalog(catalog: string): Promise<Listing> {
  const files = await filesOf(catalog);
  if (!files) throw new UserError(`The catalog ${shown(catalog)} has no ${INDEX}, so it cannot be listed.`);
  return readAll(files);
}

/** Finds an app by its appId, or else by the name of its file or folder. */
export async function findInCatalog(catalog: string, name: string): Promise<AppManifest> {
  const files = await filesOf(catalog);
  const guesses = [`${name}.yaml`, `${name}/c6o.yaml`].map((file) => inside(catalog, file));
  const likely = files?.filter((file) => entryName(file) === name) ?? guesses;
  const named: AppManifest[] = [];
  for (const file of likely) named.push(...(await manifestsOf((await loadIfThere(file)) ?? [], file)));
  const hasId = ({ appId }: AppManifest): boolean => appId.toLowerCase() === name.toLowerCase();
  const quick = named.find(hasId);
  if (quick) return quick;
  const { manifests, problems } = await readAll(files ?? []);
  const found = manifests.find(hasId) ?? named[0];
  if (found) return found;
  const ids = manifests.map(({ appId }) => appId);
  const close = ids.length <= 20 ? ids : ids.filter((id) => id.includes(name) || id.startsWith(name.slice(0, 2)));
  const hint = close.length > 0 ? ` It has ${close === ids ? '' : 'among others '}${close.join(', ')}.` : '';
  throw new UserError([`The catalog ${shown(catalog)} has no app "${name}".${hint}`, ...problems].join('\n'));
}

function entryName(file: string): string | undefined {
  return /([^/\\]+?)([/\\]c6o([/\\]app)?)?\.\w+$/.exec(shown(file))?.[1];
}

/** Undefined for a server without an index, which can still be asked for an app by name. */
async function filesOf(catalog: string): Promise<string[] | undefined> {
  const kind = isUrl(catalog) ? (MANIFEST_FILE.test(shown(catalog)) ? 'file' : 'web') : kindOnDisk(catalog);
  if (!kind) throw new UserError(`The catalog ${catalog} is neither a folder nor an http or https URL.`);
  if (kind === 'folder') {
    const entries = readdirSync(catalog).filter((entry) => !entry.startsWith('.'));
    return entries.sort().flatMap((entry) => {
      const path = join(catalog, entry);
      return MANIFEST_FILE.test(entry) ? path : (manifestInFolder(path) ?? []);
    });
  }
  const index = kind === 'file' ? catalog : inside(catalog, INDEX);
  const documents = kind === 'file' ? await load(index) : await loadIfThere(index);
  if (!documents) return undefined;
  const value = documents[0]?.value;
  if (!isMapping(value) || !('apps' in value)) return [index];
  const listed = new Fields(value, `${shown(index)}: index`, () => {}).texts('apps');
  return listed.map((file) => beside(index, file));
}

async function manifestsOf(documents: Document[], file: string): Promise<AppManifest[]> {
  const manifests: AppManifest[][] = [];
  // A folder may also hold an index, and editions.
  for (const document of documents.filter(isAppManifest)) manifests.push(await manifestsIn(document, file));
  return manifests.flat();
}

async function readAll(files: string[]): Promise<Listing> {
  if (files.length > ENTRY_LIMIT) throw new UserError(`The catalog has more than ${ENTRY_LIMIT} entries.`);
  const read = async (file: string): Promise<AppManifest[]> => manifestsOf(await load(file), file);
  const results = await pMap(files, (file) => read(file).catch(messageOf), { concurrency: READS_AT_ONCE });
  return {
    manifests: results.filter((result) => typeof result !== 'string').flat(),
    problems: results.filter((result) => typeof result === 'string'),
  };
}
