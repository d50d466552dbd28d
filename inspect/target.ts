import type { Definition, Managed } from '../api/kind.js';
import { applicationNameOf, applicationPath } from '../plan/app-deployment/names.js';

/** An object of one of Windlass's kinds that someone has asked about. */
export interface Target {
  kind: Definition;
  namespace?: string;
  name: string;
  /** If set, another object of the same name counts as this one being gone. */
  uid?: string;
  /** What to call it instead of KIND/NAME. */
  alias?: string;
}

export interface Found extends Target {
  object: Managed;
}

export function found(kind: Definition, object: Managed): Found {
  const { namespace, name, uid } = object.metadata;
  return { kind, namespace, name, uid, alias: aliasOf(object), object };
}

/** `operation/pr-1/tofu` for an Operation's AppDeployment, whose own name begins with a long ID. */
export function aliasOf(object: Managed): string | undefined {
  const name = applicationNameOf(object);
  return name && applicationPath(name);
}

/** `appdeployment/web`, as the commands take it. */
export function label({ kind, name, alias }: Target): string {
  return alias ?? `${kind.kind.toLowerCase()}/${name}`;
}
