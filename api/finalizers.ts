import type { Kind, Managed } from './kind.js';
import { FINALIZER } from './labels.js';

export function hasFinalizer({ metadata }: Managed): boolean {
  return metadata.finalizers?.includes(FINALIZER.teardown) ?? false;
}

/** Whether it has the finalizer of the operator that first defined the kind. A backup keeps that, but not status. */
export function hasInheritedFinalizer(kind: Kind, { metadata }: Managed): boolean {
  return metadata.finalizers?.some((name) => kind.inheritedFinalizers.includes(name)) ?? false;
}
