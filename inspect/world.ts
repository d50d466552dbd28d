import type { KubeObject } from '../api/objects.js';
import type { Index, ObjectReader, Source } from '../plan/object-reader.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { KubeError } from '../platform/kube/errors.js';
import { keyOf } from '../platform/kube/reflector.js';

interface Listed {
  objects: KubeObject[];
  refusal?: ReturnType<ObjectReader['refusal']>;
}

class NotListedYet extends Error {
  constructor(readonly source: Source) {
    super();
  }
}

const keyOfSource = ({ resource, namespace, labelSelector }: Source): string =>
  JSON.stringify([resource.apiVersion, resource.plural, namespace, labelSelector]);

/** Answers a pure question about the cluster as it would be with these objects stored, listing only what is asked for. */
export async function askWorld<R>(kube: Kube, stored: KubeObject[], question: (world: ObjectReader) => R): Promise<R> {
  const lists = new Map<string, Listed>();
  const read = (source: Source): Listed => {
    const listed = lists.get(keyOfSource(source));
    if (!listed) throw new NotListedYet(source);
    return listed;
  };
  const all = <T extends KubeObject>(source: Source<T>): T[] => read(source).objects as T[];
  const world: ObjectReader = {
    all,
    find: <T extends KubeObject>(source: Source<T>, at: Address) =>
      all(source).find(({ metadata }) => keyOf(metadata) === keyOf(at)),
    indexed: <T extends KubeObject>(source: Source<T>, index: Index<T>, key: string) =>
      all(source).filter((object) => index(object).includes(key)),
    refusal: (source) => read(source).refusal,
    hasPassed: (time) => time <= Date.now(),
  };
  for (;;) {
    try {
      return question(world);
    } catch (error) {
      if (!(error instanceof NotListedYet)) throw error;
      lists.set(keyOfSource(error.source), await list(kube, error.source, stored));
    }
  }
}

async function list(kube: Kube, { resource, namespace, labelSelector }: Source, stored: KubeObject[]): Promise<Listed> {
  const overlay = stored.filter(
    ({ apiVersion, kind, metadata }) =>
      !labelSelector &&
      apiVersion === resource.apiVersion &&
      kind === resource.kind &&
      (!namespace || metadata.namespace === namespace),
  );
  try {
    const present = await kube.list(resource, { namespace, labelSelector });
    return {
      objects: [...new Map([...present, ...overlay].map((object) => [keyOf(object.metadata), object])).values()],
    };
  } catch (error) {
    if (error instanceof KubeError && error.code === 404) return { objects: overlay, refusal: 'NotServed' };
    throw error;
  }
}
