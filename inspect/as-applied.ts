import type { KubeObject } from '../api/objects.js';
import type { ObjectReader, Source } from '../plan/object-reader.js';
import type { Kube } from '../platform/kube/client.js';
import { isNotFound } from '../platform/kube/errors.js';
import { withFreshReads } from '../platform/kube/fresh-reads.js';
import { keyOf } from '../platform/kube/reflector.js';

interface Listed {
  objects: KubeObject[];
  refusal?: ReturnType<ObjectReader['refusal']>;
}

/** Answers a pure question about the cluster as it would be with these objects stored, listing only what is asked for. */
export function queryAsApplied<R>(kube: Kube, stored: KubeObject[], question: (reader: ObjectReader) => R): Promise<R> {
  return withFreshReads((read) => {
    const listed = (source: Source): Listed => {
      const { resource, namespace, labelSelector } = source;
      const key = JSON.stringify([resource.apiVersion, resource.plural, namespace, labelSelector]);
      const known = read(key, () => list(kube, source, stored));
      // Going on with an empty list could lead the question to a source that it does not need, and the user may not list.
      if (!known) throw new Error(`${key} is not listed yet`);
      return known;
    };
    const all = <T extends KubeObject>(source: Source<T>): T[] => listed(source).objects as T[];
    return question({
      all,
      find: (source, at) => all(source).find(({ metadata }) => keyOf(metadata) === keyOf(at)),
      indexed: (source, index, key) => all(source).filter((object) => index(object).includes(key)),
      refusal: (source) => listed(source).refusal,
      hasPassed: (time) => time <= Date.now(),
    });
  });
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
    if (isNotFound(error)) return { objects: overlay, refusal: 'NotServed' };
    throw error;
  }
}
