// The Cache that a Requirement with a template and `enableCache` asks for.
import { caches, DEFAULT_POOL_SIZE } from '../../api/cache.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import type { Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { timestamp } from '../../api/text.js';
import { memberSpec, originalKey } from '../../plan/cache/members.js';
import { ifFound, unlessExists } from '../../platform/kube/errors.js';
import type { RequirementOwner } from './order.js';

const LIFETIME_MS = 2 * 3_600_000;
/** In a namespace that has so many, a Requirement makes no further one. */
const MOST_POOLS = 10;

/** Resolves to the names of the Caches that have this template. It renews those that Windlass made, or makes one. */
export async function keepPool(owner: RequirementOwner, template: Operation['spec']): Promise<string[]> {
  const { kube, object, home } = owner;
  const all = await kube.list(caches, { namespace: home });
  // One that has an owner is a Blueprint's, whose limits a claim from here would get round.
  const fitting = all.filter(
    (cache) =>
      !isDeleted(cache) &&
      !cache.metadata.ownerReferences?.some(({ kind }) => kind === 'Blueprint') &&
      digest(memberSpec(cache.spec.operationTemplate)) === digest(memberSpec(template)),
  );
  const expireTime = timestamp(Date.now() + LIFETIME_MS);
  const annotations = { [ANNOTATION.renewedUntil]: expireTime };
  for (const { metadata, spec } of fitting) {
    const isOurs = spec.expireTime !== undefined && spec.expireTime === metadata.annotations?.[ANNOTATION.renewedUntil];
    if (isOurs) await ifFound(kube.merge(caches, metadata, { metadata: { annotations }, spec: { expireTime } }));
  }
  if (fitting.length === 0 && all.length < MOST_POOLS) {
    // Different templates can have the original operator's key.
    const usual = `cache-${originalKey(template)}`;
    const name = all.some(({ metadata }) => metadata.name === usual)
      ? `${usual}-${digest(memberSpec(template), 8)}`
      : usual;
    const spec = { operationTemplate: template, size: object.spec.cacheSize ?? DEFAULT_POOL_SIZE, expireTime };
    await unlessExists(kube.create(caches, { metadata: { ...owner.beside(name), annotations }, spec }));
  }
  return fitting.map(({ metadata }) => metadata.name);
}
