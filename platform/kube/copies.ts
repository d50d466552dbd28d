// Spares reading a large object or a long list again at every look. The API server is still asked each time, but only
// for versions, so the answer is as fresh as that of a plain read.
import { LRUCache } from 'lru-cache';
import { type Address, type Kube, type ListOptions, type Resource, resourcePath, type Stored } from './client.js';
import { ifFound } from './errors.js';

interface Selection extends Pick<ListOptions, 'namespace' | 'labelSelector'> {
  /** The printer column that shows an item's resourceVersion. */
  versionColumn: string;
}

/** Below these, asking for versions first costs more than it saves. */
const LARGE_OBJECT_BYTES = 24 * 1024;
const LONG_LIST_ITEMS = 16;

/** As JSON, because callers change what they get. They expire soon, as a restored etcd gives out old versions again. */
const copies = new LRUCache<string, string>({
  ttl: 10_000,
  ttlAutopurge: true,
  maxSize: 32 * 2 ** 20,
  sizeCalculation: (json) => json.length,
});

interface Table {
  metadata: { resourceVersion: string };
  columnDefinitions: { name: string }[];
  rows: { cells: string[] }[] | null;
}

/** Takes an object just as the API server has returned it. */
export function keepIfLarge(object: Stored): void {
  const json = JSON.stringify(object);
  if (json.length >= LARGE_OBJECT_BYTES) copies.set(object.metadata.uid, json);
}

export async function getThroughCopy<T extends Stored>(
  kube: Kube,
  resource: Resource<T>,
  at: Address & { uid?: string },
): Promise<T | undefined> {
  const copy = recall<T>(at.uid);
  const table = copy && (await ifFound(getTable(kube, resourcePath(resource, at))));
  if (table && table.metadata.resourceVersion === copy.metadata.resourceVersion) return copy;
  const object = await kube.get(resource, at);
  if (object) keepIfLarge(object);
  return object;
}

export async function listThroughCopy<T extends Stored>(
  kube: Kube,
  resource: Resource<T>,
  options: Selection,
): Promise<T[]> {
  const key = JSON.stringify([resource.kind, options]);
  const copy = recall<T[]>(key);
  const items = (copy && (await refresh(kube, resource, options, copy))) ?? (await kube.list(resource, options));
  if (items.length >= LONG_LIST_ITEMS) copies.set(key, JSON.stringify(items));
  return items;
}

/** Undefined where listing them all is the better way. */
async function refresh<T extends Stored>(
  kube: Kube,
  resource: Resource<T>,
  { namespace, labelSelector, versionColumn }: Selection,
  copy: T[],
): Promise<T[] | undefined> {
  const { columnDefinitions, rows } = await getTable(kube, resourcePath(resource, { namespace }), labelSelector);
  const column = columnDefinitions.findIndex(({ name }) => name === versionColumn);
  const known = new Map(copy.map((item) => [`${item.metadata.name}@${item.metadata.resourceVersion}`, item]));
  const listed = (rows ?? []).map(({ cells }) => ({
    name: cells[0] ?? '',
    unchanged: known.get(`${cells[0]}@${cells[column]}`),
  }));
  if (listed.filter(({ unchanged }) => !unchanged).length > listed.length / 2) return undefined;
  const items = await Promise.all(
    listed.map(async ({ name, unchanged }) => unchanged ?? kube.get(resource, { namespace, name })),
  );
  return items.filter((item) => item !== undefined);
}

function recall<T>(key: string | undefined): T | undefined {
  const json = key && copies.get(key);
  return json ? (JSON.parse(json) as T) : undefined;
}

function getTable(kube: Kube, path: string, labelSelector?: string): Promise<Table> {
  const headers = { accept: 'application/json;as=Table;g=meta.k8s.io;v=v1' };
  return kube.transport.json({ method: 'GET', path, query: { labelSelector, includeObject: 'None' }, headers });
}
