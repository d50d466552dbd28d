// The catalog, and the draft with which an install begins.
import { apps } from '../../api/app.js';
import { namespaces } from '../../api/objects.js';
import { findData } from '../../apps/data.js';
import { isLocalCluster } from '../../apps/local-cluster.js';
import { MissingNamespaceError, requireCreatable } from '../../apps/store.js';
import { describeKeptData } from '../../plan/app/data.js';
import { localObstacle } from '../../plan/app/local-node.js';
import type { Kube } from '../../platform/kube/client.js';
import * as catalog from '../../sdk/catalog/index.js';
import type { Catalog, NewDraft, Order } from '../contract.js';
import { orForbidden } from '../server/problems.js';
import type { Site } from '../server/site.js';
import type { RequestContext } from './drafts.js';
import { pagesOf } from './pages.js';

export async function catalogOf(kube: Kube, location: string): Promise<Catalog> {
  // The Store can be read while the cluster is away.
  const [{ manifests, problems }, isLocal] = await Promise.all([
    catalog.listCatalog(location),
    isLocalCluster(kube).catch(() => false),
  ]);
  const entries = manifests.map((manifest) => {
    const { appId, title, summary, description, category, keywords } = manifest;
    const editions = catalog.editionChoices(manifest, isLocal ? localObstacle : undefined);
    return { appId, title, summary, description, category, keywords, editions };
  });
  return { entries, problems };
}

/** Suggestions only. One who may not list them types the name. */
export async function namespacesOf(kube: Kube): Promise<string[]> {
  const { value = [] } = await orForbidden(kube.list(namespaces));
  return value.map(({ metadata }) => metadata.name);
}

export async function newDraft(context: RequestContext, site: Site, location: string, order: Order): Promise<NewDraft> {
  const { kube } = context;
  const problems = { name: catalog.nameProblem(order.name), namespace: catalog.namespaceProblem(order.namespace) };
  if (problems.name ?? problems.namespace) return { problems };
  const manifest = await catalog.findInCatalog(location, order.appId);
  const { app, warnings } = catalog.toApp(manifest, catalog.editionOf(manifest, order.edition), order);
  if (await kube.exists(apps, order)) {
    return {
      problems: { name: `Namespace ${order.namespace} already has an App ${order.name}. Choose another name.` },
    };
  }
  try {
    await requireCreatable(kube, app);
  } catch (error) {
    if (error instanceof MissingNamespaceError) return { problems: { namespace: error.message } };
    throw error;
  }
  const [data, pages] = await Promise.all([findData(kube, order), pagesOf(context, site, 'create', app)]);
  return { draft: { app, secrets: {} }, pages, warnings, keptData: describeKeptData(data) };
}
