import { type KubeSettings, loadKubeConfig } from './config.js';
import { ifFound, KubeError } from './errors.js';
import { type Fence, passFences } from './fence.js';
import { type Query, Transport } from './transport.js';

/** The least that every stored object has. */
export interface Stored {
  metadata: { name: string; namespace?: string; uid: string; resourceVersion: string };
}

/** Where objects of type T are served. */
export interface Resource<T> {
  apiVersion: string;
  kind: string;
  plural: string;
  /** Namespaced unless it says otherwise. */
  scope?: 'Namespaced' | 'Cluster';
  /** Never set. It carries the object's type to the client's methods. */
  object?: T;
}

export interface Address {
  name: string;
  namespace?: string;
}

export interface Manifest {
  metadata: Address;
}

export interface ListOptions {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Answer from the API server's cache: far cheaper, and possibly behind. */
  cached?: boolean;
  metadataOnly?: boolean;
  signal?: AbortSignal;
}

export interface WriteOptions {
  dryRun?: boolean;
}

export type Discovered = Resource<Stored> & { namespaced: boolean; hasStatus: boolean };

interface ServedResource {
  name: string;
  kind: string;
  namespaced: boolean;
}

interface Page<T> {
  items: T[] | null;
  metadata: { resourceVersion: string; continue?: string };
}

const PAGE_SIZE = 500;
const WRITE = { fieldManager: 'windlass', fieldValidation: 'Strict' };

/** The headers that ask for only the metadata of an object, or of a list's items. */
export function acceptMetadata(shape: '' | 'List' = ''): Record<string, string> {
  return { accept: `application/json;as=PartialObjectMetadata${shape};g=meta.k8s.io;v=v1` };
}

export function resourcePath(resource: Resource<unknown>, at: Partial<Address>, subresource?: string): string {
  const root = resource.apiVersion.includes('/') ? '/apis' : '/api';
  const namespace = at.namespace ? ['namespaces', at.namespace] : [];
  const segments = [...namespace, resource.plural, at.name, subresource].filter((segment) => segment !== undefined);
  // An empty or dotted name would address the collection, or its parent.
  const unsafe = segments.find((segment) => /^\.{0,2}$/.test(segment));
  if (unsafe !== undefined) throw new KubeError({ code: 400, message: `"${unsafe}" is not a valid name` });
  return `${root}/${resource.apiVersion}/${segments.map(encodeURIComponent).join('/')}`;
}

/** The Kubernetes API, for any kind. It never retries: callers know whether that is safe, and when. */
export class Kube {
  constructor(
    readonly transport: Transport,
    /** What "all namespaces" means, if not the whole cluster. */
    readonly namespaces?: string[],
  ) {}

  static connect(settings: KubeSettings): Kube {
    return new Kube(new Transport(() => loadKubeConfig(settings)), settings.namespaces);
  }

  /** The same connections, with each request made as this user. */
  as(user: string): Kube {
    return new Kube(this.transport.with({ headers: { 'impersonate-user': user } }), this.namespaces);
  }

  /** The same connections, with each write sent only while this fence is open too. */
  behind(fence: Fence): Kube {
    return new Kube(this.transport.with({ fences: [...this.transport.fences, fence] }), this.namespaces);
  }

  /** A client for the reads that a fence makes, which must not queue behind the writes that wait for them. */
  unqueued(): Kube {
    return new Kube(this.transport.with({ unqueued: true }), this.namespaces);
  }

  /** Rejects if a write would be held back. Call it just before an effect outside the cluster. */
  checkFences(): Promise<void> {
    return passFences(this.transport.fences);
  }

  /** The namespaces to list or watch in. Undefined stands for the whole cluster. */
  namespacesOf({ scope }: Resource<unknown>, namespace?: string): (string | undefined)[] {
    return namespace || scope === 'Cluster' || !this.namespaces ? [namespace || undefined] : this.namespaces;
  }

  get<T>(resource: Resource<T>, at: Address): Promise<T | undefined> {
    return ifFound(this.transport.json<T>({ method: 'GET', path: resourcePath(resource, at) }));
  }

  /** Fetches only the object's metadata. */
  async versionOf(resource: Resource<unknown>, at: Address): Promise<string | undefined> {
    const request = { method: 'GET', path: resourcePath(resource, at), headers: acceptMetadata() } as const;
    return (await ifFound(this.transport.json<Stored>(request)))?.metadata.resourceVersion;
  }

  async exists(resource: Resource<unknown>, at: Address): Promise<boolean> {
    return (await this.versionOf(resource, at)) !== undefined;
  }

  /** Where a kind is served, if it is. */
  async discover(apiVersion: string, kind: string): Promise<Discovered | undefined> {
    if (!/^([a-z0-9][-a-z0-9.]*\/)?[a-z0-9]+$/.test(apiVersion)) return undefined;
    const path = `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
    const served = await ifFound(this.transport.json<{ resources?: ServedResource[] }>({ method: 'GET', path }));
    const found = served?.resources?.find((resource) => resource.kind === kind && !resource.name.includes('/'));
    return (
      found && {
        apiVersion,
        kind,
        plural: found.name,
        namespaced: found.namespaced,
        hasStatus: served?.resources?.some(({ name }) => name === `${found.name}/status`) ?? false,
        scope: found.namespaced ? 'Namespaced' : 'Cluster',
      }
    );
  }

  /** Throws the refusal that a list and watch would meet. */
  async checkWatch(resource: Resource<unknown>, { namespace, labelSelector }: ListOptions): Promise<void> {
    const path = resourcePath(resource, { namespace });
    const page = await this.transport.json<Page<unknown>>({ method: 'GET', path, query: { labelSelector, limit: 1 } });
    const query = { labelSelector, watch: true, timeoutSeconds: 1, resourceVersion: page.metadata.resourceVersion };
    (await this.transport.stream({ method: 'GET', path, query })).on('error', () => undefined).resume();
  }

  async list<T>(resource: Resource<T>, options: ListOptions = {}): Promise<T[]> {
    const places = this.namespacesOf(resource, options.namespace);
    const lists = await Promise.all(places.map((namespace) => this.snapshot(resource, { ...options, namespace })));
    return lists.flatMap(({ items }) => items);
  }

  /** Every page of a list, and the version to watch from. */
  async snapshot<T>(resource: Resource<T>, options: ListOptions): Promise<{ items: T[]; resourceVersion: string }> {
    const { namespace, labelSelector, fieldSelector, cached, signal } = options;
    const path = resourcePath(resource, { namespace });
    const headers = options.metadataOnly ? acceptMetadata('List') : undefined;
    const items: T[] = [];
    let paging: Query = cached ? { resourceVersion: '0' } : { limit: PAGE_SIZE };
    for (;;) {
      const query = { labelSelector, fieldSelector, ...paging };
      const page = await this.transport.json<Page<T>>({ method: 'GET', path, query, headers, signal });
      // The items of a built-in kind's list do not say what they are, as the answers to a get or a watch do.
      for (const item of page.items ?? []) items.push(typed(resource, item as object) as T);
      if (!page.metadata.continue) return { items, resourceVersion: page.metadata.resourceVersion };
      paging = { limit: PAGE_SIZE, continue: page.metadata.continue };
    }
  }

  create<T, M extends Manifest>(resource: Resource<T>, manifest: M, options: WriteOptions = {}): Promise<T> {
    return this.transport.json({
      method: 'POST',
      path: resourcePath(resource, { namespace: manifest.metadata.namespace }),
      query: { ...WRITE, ...writeQuery(options) },
      body: typed(resource, manifest),
    });
  }

  /** Fails with a conflict if the object has changed since the version that it carries. */
  replace<T extends Stored>(
    resource: Resource<T>,
    object: T,
    subresource?: 'status',
    options: WriteOptions = {},
  ): Promise<T> {
    const path = resourcePath(resource, object.metadata, subresource);
    const query = { fieldManager: WRITE.fieldManager, ...writeQuery(options) };
    return this.transport.json({ method: 'PUT', path, query, body: typed(resource, object) });
  }

  /** A JSON merge patch. Put `metadata.resourceVersion` in it to make it conditional. */
  merge<T>(resource: Resource<T>, at: Address, patch: object, subresource?: 'status'): Promise<T> {
    return this.#patch(resourcePath(resource, at, subresource), 'merge-patch+json', patch);
  }

  /** A strategic merge patch, which only built-in kinds accept. */
  strategicMerge<T>(resource: Resource<T>, at: Address, patch: object, subresource?: 'status'): Promise<T> {
    return this.#patch(resourcePath(resource, at, subresource), 'strategic-merge-patch+json', patch);
  }

  /** Replaces the whole spec, unless it has been edited since this generation of the object was read. */
  replaceSpec<T>(
    resource: Resource<T>,
    read: Address & { uid: string; generation: number },
    spec: object,
    fieldManager: string,
  ): Promise<T> {
    const patch = [
      { op: 'test', path: '/metadata/uid', value: read.uid },
      { op: 'test', path: '/metadata/generation', value: read.generation },
      { op: 'replace', path: '/spec', value: spec },
    ];
    return this.#patch(resourcePath(resource, read), 'json-patch+json', patch, { fieldManager });
  }

  /** Server-side apply, taking over any field that another manager set. */
  apply<T, M extends Manifest>(
    resource: Resource<T>,
    manifest: M,
    fieldManager = WRITE.fieldManager,
    options: WriteOptions = {},
  ): Promise<T> {
    const path = resourcePath(resource, manifest.metadata);
    const query = { ...WRITE, fieldManager, force: true, ...writeQuery(options) };
    return this.#patch(path, 'apply-patch+yaml', typed(resource, manifest), query);
  }

  /** Deleting what is gone succeeds. Given a UID, it fails with a conflict rather than delete a namesake. */
  async delete(resource: Resource<unknown>, at: Address & { uid?: string }, options: object = {}): Promise<void> {
    const body = { propagationPolicy: 'Background', preconditions: { uid: at.uid }, ...options };
    await ifFound(this.transport.text({ method: 'DELETE', path: resourcePath(resource, at), body }));
  }

  close(): void {
    this.transport.close();
  }

  #patch<T>(path: string, type: string, body: object, query?: Query): Promise<T> {
    query ??= { fieldManager: WRITE.fieldManager };
    return this.transport.json({ method: 'PATCH', path, query, body, contentType: `application/${type}` });
  }
}

function writeQuery({ dryRun }: WriteOptions): Query {
  return { dryRun: dryRun ? 'All' : undefined };
}

function typed({ apiVersion, kind }: Resource<unknown>, manifest: object): object {
  return { apiVersion, kind, ...manifest };
}
