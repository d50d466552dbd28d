// The objects in a user's files, each with where it is served.
import { z } from 'zod';
import { definitionOf } from '../../api/kinds.js';
import type { KubeObject, Resource } from '../../api/objects.js';
import { type Document, type FieldPath, readDocuments } from '../../platform/documents.js';
import { UserError } from '../../platform/errors.js';
import type { Connection } from './connect.js';
import type { ClusterFlags, FileFlags } from './options.js';

export interface Entry {
  manifest: z.output<typeof manifestSchema>;
  resource: Resource<KubeObject>;
  /** Its CRD is in the files, and not yet in the cluster. */
  unserved?: boolean;
  locate: Document['locate'];
}

const text = z
  .string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text, so quote it') })
  .min(1, 'is empty');
const manifestSchema = z.looseObject(
  {
    apiVersion: text,
    kind: text,
    metadata: z
      .looseObject({ name: text, namespace: text.or(z.literal('')).nullish() }, { error: 'is missing' })
      .transform((metadata) => ({ ...metadata, namespace: metadata.namespace || undefined })),
  },
  { error: 'this is not a Kubernetes object, with apiVersion, kind and metadata' },
);
const crdSchema = z.object({
  spec: z.object({ group: z.string(), scope: z.string(), names: z.object({ kind: z.string(), plural: z.string() }) }),
});

type Parsed = Pick<Entry, 'manifest' | 'locate'>;
type Served = Resource<KubeObject> & { namespaced: boolean; unserved?: boolean };

/** Throws at the first fault, with its file and line. */
export async function readEntries(connection: Connection, flags: FileFlags & ClusterFlags): Promise<Entry[]> {
  if (!flags.filename) throw new UserError('Name the manifests with -f: a file, a folder, or - for standard input.');
  const documents = await readDocuments(flags.filename, { asKubectl: true, recursive: flags.recursive });
  const parsed = documents.flatMap(({ value, locate }) => parse(value, locate));
  if (parsed.length === 0) throw new UserError(`${flags.filename.join(', ')}: there is no object in it.`);

  const served = new Map<string, Served>();
  const entries = new Map<string, Entry>();
  for (const one of parsed) {
    const { manifest, locate } = one;
    const type = `${manifest.kind} (${manifest.apiVersion})`;
    const where = served.get(type) ?? (await discover(connection, one, parsed));
    served.set(type, where);
    const given = manifest.metadata.namespace;
    if (where.namespaced && given && flags.namespace && given !== flags.namespace) {
      throw new UserError(
        `${locate(['metadata', 'namespace'])}: it is in namespace ${given}, but -n says ${flags.namespace}.`,
      );
    }
    manifest.metadata.namespace = where.namespaced ? (given ?? connection.namespace) : undefined;
    const key = [type, manifest.metadata.namespace, manifest.metadata.name].join(' ');
    const earlier = entries.get(key);
    if (earlier)
      throw new UserError(`${locate()}: ${manifest.kind} ${manifest.metadata.name} is also at ${earlier.locate()}.`);
    entries.set(key, { ...one, resource: definitionOf(manifest) ?? where, unserved: where.unserved });
  }
  return [...entries.values()];
}

/** A list, as `kubectl get -o yaml` prints it, stands for its items. */
function parse(value: unknown, locate: Document['locate']): Parsed[] {
  const { kind, items } = value as { kind?: unknown; items?: unknown };
  if (typeof kind === 'string' && kind.endsWith('List') && Array.isArray(items)) {
    return items.flatMap((item, index) => parse(item ?? '', (path = []) => locate(['items', index, ...path])));
  }
  const result = manifestSchema.safeParse(value);
  if (result.success) return [{ manifest: withoutServerFields(result.data), locate }];
  const { path = [], message } = result.error.issues[0] ?? {};
  throw new UserError(`${locate(path as FieldPath)}: ${[path.join('.'), message].join(' ').trim()}.`);
}

/** Drops the fields that the server sets, so that what `kubectl get` printed can be applied again. */
function withoutServerFields({ status, metadata, ...rest }: Entry['manifest']): Entry['manifest'] {
  const { managedFields, resourceVersion, uid, generation, creationTimestamp, ...own } = metadata as Record<
    string,
    unknown
  >;
  return { ...rest, metadata: own as typeof metadata };
}

async function discover({ kube }: Connection, { manifest, locate }: Parsed, all: Parsed[]): Promise<Served> {
  const { apiVersion, kind } = manifest;
  const served = await kube.discover(apiVersion, kind);
  if (served) return served;
  const crd = all
    .filter((other) => other.manifest.kind === 'CustomResourceDefinition')
    .map((other) => crdSchema.safeParse(other.manifest).data?.spec)
    .find((spec) => spec?.names.kind === kind && apiVersion.startsWith(`${spec.group}/`));
  if (crd)
    return { apiVersion, kind, plural: crd.names.plural, namespaced: crd.scope === 'Namespaced', unserved: true };
  const remedy = definitionOf(manifest) ? ' Run `windlass install`.' : '';
  throw new UserError(`${locate(['kind'])}: the cluster has no kind ${kind} in ${apiVersion}.${remedy}`);
}

export function describeEntry({ manifest }: Entry): string {
  return `${manifest.kind.toLowerCase()}/${manifest.metadata.name}`;
}
