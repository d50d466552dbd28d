import type { Definition, Managed } from '../api/kind.js';

/** An object of one of Windlass's kinds that someone has asked about. */
export interface Target {
  kind: Definition;
  namespace?: string;
  name: string;
  /** If set, another object of the same name counts as this one being gone. */
  uid?: string;
}

export interface Found extends Target {
  object: Managed;
}

export function found(kind: Definition, object: Managed): Found {
  const { namespace, name, uid } = object.metadata;
  return { kind, namespace, name, uid, object };
}

/** `appdeployment/web`, as kubectl and the commands take it. */
export function label({ kind, name }: Target): string {
  return `${kind.kind.toLowerCase()}/${name}`;
}
