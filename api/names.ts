// Generated names. Each is deterministic, valid, and distinct for distinct owners.
import { digest } from './digest.js';
import { ANNOTATION, LABEL, MANAGED_BY_WINDLASS } from './labels.js';
import type { KubeObject } from './objects.js';
import type { ObjectRef } from './workflows.js';

const LABEL_LENGTH = 63;
const NAME_LENGTH = 253;

export const NAME_PATTERN = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

/** A DNS label, as a namespace's name is. */
export const LABEL_PATTERN = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

function withSuffix(base: string, suffix: string, limit: number): string {
  return base.slice(0, limit - suffix.length).replace(/[-.]+$/, '') + suffix;
}

/** `<role>-<name>` for an object's first Job of a role, where that fits. `count` starts at 1. */
export function jobName(role: string, owner: string, count: number, indexed = false): string {
  const plain = `${role}-${owner}`;
  // The pods of an Indexed Job have the hostname `<job>-<index>`, which must be a DNS label.
  const limit = indexed ? LABEL_LENGTH - 7 : LABEL_LENGTH;
  if (count === 1 && plain.length <= limit && !(indexed && plain.includes('.'))) return plain;
  const suffix = `${count === 1 ? '' : `-${count}`}-${digest(owner, 8)}`;
  return withSuffix(plain.replaceAll('.', '-'), suffix, limit);
}

/** `<base><suffix>` as the name of most kinds of object, shortened where it is too long. */
export function subdomain(base: string, suffix = ''): string {
  const plain = base + suffix;
  return plain.length <= NAME_LENGTH ? plain : withSuffix(base, `-${digest(base, 8)}${suffix}`, NAME_LENGTH);
}

/** For what allows neither dots nor more than 63 characters, such as a container's name. */
export function dnsLabel(name: string): string {
  const fits = name.length <= LABEL_LENGTH && !name.includes('.');
  return fits ? name : withSuffix(name.replaceAll('.', '-'), `-${digest(name, 8)}`, LABEL_LENGTH);
}

export function outputsSecretName(owner: string): string {
  return subdomain(owner, '-outputs');
}

/** The name of something that is identified by its owner and its content: a revision or an Event. */
export function contentName(owner: ObjectRef, content: unknown): string {
  return withSuffix(owner.name, `-${digest([owner.kind, owner.name, content])}`, NAME_LENGTH);
}

/** No resource name holds an underscore, so a shortened value cannot equal another owner's whole name. */
export function labelValue(name: string): string {
  return name.length <= LABEL_LENGTH ? name : withSuffix(name, `_${digest(name)}`, LABEL_LENGTH);
}

interface Marks {
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

/** What marks an object as made for `owner`. They hold no UID, so that a restored owner finds its predecessor's. */
export function ownerMarks(owner: ObjectRef): Marks {
  return {
    labels: { ...MANAGED_BY_WINDLASS, [LABEL.ownerKind]: owner.kind, [LABEL.owner]: labelValue(owner.name) },
    annotations: { [ANNOTATION.ownerName]: owner.name },
  };
}

export function selectorOf(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}

export function ownerSelector(owner: ObjectRef): string {
  return selectorOf({ [LABEL.ownerKind]: owner.kind, [LABEL.owner]: labelValue(owner.name) });
}

export function markedOwner({ metadata }: KubeObject): { kind: string; name: string } | undefined {
  const kind = metadata.labels?.[LABEL.ownerKind];
  const name = metadata.annotations?.[ANNOTATION.ownerName];
  return kind && name ? { kind, name } : undefined;
}

export function isMarkedFor(object: KubeObject, owner: ObjectRef): boolean {
  const marked = markedOwner(object);
  return marked?.kind === owner.kind && marked.name === owner.name;
}

/** The user as whom a service account is known to the API server. */
export function accountUser({ namespace, name }: { namespace?: string; name: string }): string {
  return `system:serviceaccount:${namespace}:${name}`;
}
