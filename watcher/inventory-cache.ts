import { LABEL } from '../api/labels.js';
import type { KubeObject, Resource } from '../api/objects.js';
import type { InventoryEntry } from '../api/schema.js';
import type { Kube } from '../platform/kube/client.js';
import { Reflector } from '../platform/kube/reflector.js';
import type { CacheHandlers } from './kind-cache.js';
import { type Orphans, trimManagedFields } from './orphans.js';
import { ownerOf } from './owners.js';

/** The objects that Windlass keeps in place for their owners, so that it hears when one is edited or deleted. */
export class InventoryCache {
  readonly reflectors = new Map<string, Reflector<KubeObject>>();

  constructor(kube: Kube, resources: Resource<KubeObject>[], handlers: CacheHandlers, orphans: Orphans) {
    for (const resource of new Set(resources)) {
      const reflector = new Reflector(kube, resource, {
        labelSelector: LABEL.ownerKind,
        trim: (object) => ({ ...object, metadata: trimManagedFields(object) }),
        onChange: (before, after) => {
          orphans.sawChild(before, after);
          for (const owner of [before, after].map(ownerOf)) if (owner) handlers.changed(owner);
        },
        onTrouble: handlers.trouble(resource.plural),
      });
      this.reflectors.set(resource.kind, reflector);
    }
  }

  get(entry: InventoryEntry): KubeObject | undefined {
    return this.reflectors.get(entry.kind)?.get(entry);
  }
}
