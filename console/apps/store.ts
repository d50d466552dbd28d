// The catalog, and the draft with which an install begins.
import { apps } from '../../api/app.js';
import { namespaces } from '../../api/objects.js';
import { requireCreatable } from '../../apps/store.js';
import type { Kube } from '../../platform/kube/client.js';
import { editionOf, findInCatalog, listCatalog, offeredEditions, toApp } from '../../sdk/catalog/index.js';
import type { AppDocument, Catalog } from '../contract.js';
import { HttpError, orForbidden } from '../server/problems.js';

export interface Order {
  appId: string;
  edition: string;
  namespace: string;
  name: string;
}

export async function catalogOf(location: string): Promise<Catalog> {
  const { manifests, problems } = await listCatalog(location);
  const entries = manifests.map((manifest) => {
    const { appId, title, summary, description, category, keywords } = manifest;
    const offered = offeredEditions(manifest);
    const editions = [...offered, ...manifest.editions.filter((edition) => !offered.includes(edition))];
    const named = editions.map(({ name, status }) => ({ name, unlisted: status === 'private' }));
    return { appId, title, summary, description, category, keywords, editions: named };
  });
  return { entries, problems };
}

/** Suggestions only. One who may not list them types the name. */
export async function namespacesOf(kube: Kube): Promise<string[]> {
  const { value = [] } = await orForbidden(kube.list(namespaces));
  return value.map(({ metadata }) => metadata.name);
}

export async function newApp(
  kube: Kube,
  location: string,
  order: Order,
): Promise<{ app: AppDocument; warnings: string[] }> {
  const manifest = await findInCatalog(location, order.appId);
  const made = toApp(manifest, editionOf(manifest, order.edition), order);
  if (await kube.exists(apps, order)) {
    throw new HttpError(409, `Namespace ${order.namespace} already has an App ${order.name}. Choose another name.`);
  }
  await requireCreatable(kube, made.app);
  return made;
}
