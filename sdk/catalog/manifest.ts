// Reads a Hub manifest, or an App, into one shape: something with editions to install.
import { APP_LABEL, apps } from '../../api/app.js';
import type { Document } from '../../platform/documents.js';
import { UserError } from '../../platform/errors.js';
import { Fields, isMapping, type Mapping, type Warn } from '../flow/fields.js';
import { beside, load, shown } from './location.js';
import { verbatimValue } from './verbatim.js';

export const APP_TYPE = { apiVersion: apps.apiVersion, kind: apps.kind };

const EDITION_LIMIT = 100;
const HUB_KEYS = ['appId', 'name', 'package', 'icon', 'summary', 'description', 'category', 'keywords', 'editions'];
/** They describe the listing, and do not bear on an install. */
const LISTING_KEYS = ['repo', 'license', 'support', 'provisioner', 'namespace'];

export interface Edition {
  name: string;
  /** `private` editions are installed only by name, unless there are no others. */
  status: string;
  isDefault: boolean;
  interfaces: string[];
  spec: Mapping;
  warnings: string[];
}

export interface AppManifest {
  /** The App's name, unless another is chosen. */
  appId: string;
  title: string;
  summary?: string;
  description?: string;
  category?: string;
  keywords: string[];
  icon?: string;
  package?: string;
  editions: Edition[];
  /** Of a document that is an App already. Its spec is the one edition. */
  metadata?: { namespace?: string; labels: Record<string, string>; annotations: Record<string, string> };
  /** Where it was read from, fit to be shown. */
  origin: string;
  warnings: string[];
}

export function isAppManifest({ value }: Document): boolean {
  return isMapping(value) && ('appId' in value || 'editions' in value || value.kind === APP_TYPE.kind);
}

/** Every manifest in a file or at a URL. */
export async function readManifests(location: string): Promise<AppManifest[]> {
  const documents = await load(location);
  if (documents.length === 0) throw new UserError(`${shown(location)}: it holds no manifest.`);
  const manifests: AppManifest[] = [];
  for (const document of documents) manifests.push(...(await manifestsIn(document, location)));
  return manifests;
}

/** `location` is where the files of its editions are looked for. A list, as kubectl prints one, has several. */
export async function manifestsIn(document: Document, location: string): Promise<AppManifest[]> {
  const value = verbatimValue(document);
  const items = isMapping(value) && /List$/.test(String(value.kind)) ? [value.items].flat() : [value].flat();
  const manifests: AppManifest[] = [];
  for (const item of items) {
    const warnings: string[] = [];
    const read = await located(document.locate(), () => {
      if (!isMapping(item)) throw new UserError('this is neither a Hub manifest nor an App.');
      const fields = new Fields(item, '', (message) => warnings.push(message));
      return fields.has('kind') ? readApp(fields) : readHub(fields, (file) => load(beside(location, file), document));
    });
    manifests.push({ ...read, origin: document.locate(), warnings });
  }
  return manifests;
}

async function located<T>(where: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${where}: ${error.message}`, { cause: error }) : error;
  }
}

type Read = Omit<AppManifest, 'origin' | 'warnings'>;

function readApp(app: Fields): Read {
  const kind = app.text('kind');
  if (kind !== APP_TYPE.kind)
    throw new UserError(`this is a ${kind}, not an App. Apply it with \`windlass apply -f\`.`);
  if (app.text('apiVersion') !== APP_TYPE.apiVersion) app.refuse('apiVersion', `must be ${APP_TYPE.apiVersion}`);
  const metadata = app.knows(['apiVersion', 'kind', 'metadata', 'spec', 'status']).mapping('metadata');
  const texts = (key: string): Record<string, string> => {
    const marks = metadata.mapping(key);
    return Object.fromEntries(Object.keys(marks.values).map((name) => [name, marks.text(name) ?? '']));
  };
  const [name, labels] = [metadata.requiredText('name'), texts('labels')];
  const edition = { name: labels[APP_LABEL.edition] ?? 'latest', status: 'public', isDefault: true };
  return {
    appId: name,
    title: name,
    keywords: [],
    editions: [{ ...edition, interfaces: [], spec: app.mapping('spec').values, warnings: [] }],
    metadata: { namespace: metadata.text('namespace'), labels, annotations: texts('annotations') },
  };
}

/** Reads a file that the manifest names. */
type Include = (file: string) => Promise<Document[]>;

async function readHub(hub: Fields, include: Include): Promise<Read> {
  if (!hub.has('appId') && !hub.has('editions')) {
    throw new UserError('this is neither a Hub manifest, which has appId and editions, nor an App.');
  }
  const appId = hub.knows([...HUB_KEYS, ...LISTING_KEYS]).requiredText('appId');
  const listed = hub.mappings('editions', 'file');
  if (listed.length === 0 || listed.length > EDITION_LIMIT) hub.refuse('editions', `must list 1 to ${EDITION_LIMIT}`);
  const editions = new Map<string, Edition>();
  for (const entry of listed) {
    for (const edition of await editionsOf(entry, include)) {
      if (editions.has(edition.name)) hub.warn(`Two editions are named ${edition.name}. The second is ignored.`);
      else editions.set(edition.name, edition);
    }
  }
  const prose = (key: string): string | undefined => proseOf(hub, key, hub.warn);
  return {
    appId,
    title: prose('name') ?? appId,
    summary: prose('summary'),
    description: prose('description'),
    category: prose('category'),
    keywords: hub.list('keywords').filter((word) => typeof word === 'string'),
    icon: prose('icon'),
    package: hub.text('package'),
    editions: [...editions.values()],
  };
}

/** A colon in a sentence makes YAML read it as a mapping, which is no reason to refuse an install. */
function proseOf(hub: Fields, key: string, warn: Warn): string | undefined {
  if (typeof hub.get(key) !== 'object') return hub.text(key)?.trim();
  warn(`${key} is not text, and is ignored.`);
  return undefined;
}

async function editionsOf(entry: Fields, include: Include): Promise<Edition[]> {
  const file = entry.text('file');
  if (file === undefined) return [readEdition(entry.values, entry.path)];
  const documents = await include(file);
  if (documents.length === 0) throw new UserError(`${file} holds no edition.`);
  return documents.flatMap((document) => [verbatimValue(document)].flat().map((value) => readEdition(value, file)));
}

function readEdition(value: unknown, path: string): Edition {
  const warnings: string[] = [];
  const edition = new Fields(value, path, (message) => warnings.push(message));
  edition.knows(['name', 'status', 'scope', 'default', 'interfaces', 'spec']);
  return {
    name: edition.text('name') ?? 'latest',
    status: (edition.text('status') ?? edition.text('scope') ?? 'public').toLowerCase(),
    isDefault: edition.flag('default') ?? false,
    interfaces: edition.texts('interfaces'),
    spec: edition.mapping('spec').values,
    warnings,
  };
}
