// Makes a rendered template an object of its owner's, and tells the owner's objects from those of others.
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { digest } from '../../api/digest.js';
import { NAME_PATTERN } from '../../api/names.js';
import type { KubeObject, Metadata, Resource } from '../../api/objects.js';
import type { StampedRef, StepStatus } from '../../api/stamping-status.js';
import { type ChainStep, RUN_ANNOTATION, type Template } from '../../api/stamping.js';
import { excerpt } from '../../api/text.js';
import { type Fields, isFields } from '../fields.js';
import { Problem } from '../problem.js';
import type { Outputs, StampingInput } from './input.js';
import { withoutTtl } from './jobs.js';
import { type Labels, labelsFor } from './labels.js';

/** What a template gave, without the metadata that only the server sets. */
export interface Rendered extends Fields {
  apiVersion: string;
  kind: string;
  metadata: { name?: string; generateName?: string; labels?: Labels; annotations?: Labels; finalizers?: string[] };
}

export interface Stamp extends Rendered {
  metadata: Rendered['metadata'] & Pick<Metadata, 'name' | 'namespace' | 'ownerReferences'>;
}

/** One step, rendered. */
export interface RenderedStep {
  step: ChainStep;
  template: Template;
  rendered: Rendered;
  before: StepStatus | undefined;
  /** The salts of its inputs that come from Secrets. */
  salts: string[];
  /** For a gate: the url and revision that it is to let through. */
  deployment?: Outputs;
}

/** Whoever can read status must not be able to try out guesses at a Secret that went into the value. */
export function saltedDigest(value: unknown, salts: string[]): string {
  return digest(salts.length > 0 ? [salts, value] : value);
}

/** Throws a Problem unless the value can be an object in this namespace. */
export function asRendered(value: unknown, namespace: string | undefined): Rendered {
  if (!isFields(value)) throw new Problem('the result is not an object');
  const { apiVersion, kind, metadata, ...content } = value;
  if (!isText(apiVersion) || !isText(kind)) throw new Problem('the result needs an apiVersion and a kind');
  const { name, generateName, labels, annotations, finalizers, namespace: chosen } = isFields(metadata) ? metadata : {};
  if (chosen && chosen !== namespace) {
    throw new Problem(`.metadata.namespace must be left out: objects are stamped only in ${namespace}`);
  }
  if (!isText(name || generateName))
    throw new Problem('the result needs a .metadata.name or generateName that is text');
  if (isText(name) && (name.length > 253 || /[/%]|^\.\.?$/.test(name))) {
    throw new Problem('.metadata.name must have at most 253 characters, and neither / nor %');
  }
  checkTextMaps({ labels, annotations });
  const kept = Object.entries({ ...(name ? { name } : { generateName }), labels, annotations, finalizers });
  const body = isSecret({ apiVersion, kind }) ? withoutStringData(content) : content;
  return { apiVersion, kind, metadata: Object.fromEntries(kept.filter(([, part]) => part != null)), ...body };
}

/** Server-side apply does not remove a key that was given as stringData, which the server never stores. */
function withoutStringData({ stringData, ...content }: Fields): Fields {
  if (stringData == null) return content;
  const entries = isFields(stringData) ? Object.entries(stringData) : undefined;
  if (!entries?.every(([, text]) => typeof text === 'string' || text === null))
    throw new Problem('.stringData must hold only text');
  const base64 = (text: string): string =>
    btoa(Array.from(utf8ToBytes(text), (byte) => String.fromCharCode(byte)).join(''));
  const encoded = entries.map(([key, text]) => [key, base64((text as string | null) ?? '')] as const);
  return { ...content, data: { ...(isFields(content.data) && content.data), ...Object.fromEntries(encoded) } };
}

function checkTextMaps(maps: Fields): void {
  for (const [field, map] of Object.entries(maps)) {
    if (!isFields(map ?? {})) throw new Problem(`.metadata.${field} must be an object`);
    const bad = Object.entries(map ?? {}).find(([, text]) => typeof text !== 'string' && text !== null);
    if (bad) throw new Problem(`.metadata.${field}.${excerpt(bad[0])} must be text`);
  }
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

/** In place of the server's random suffix, so that making it twice makes one object. It fits in a label. */
export function generatedName(prefix: string, identity: unknown): string {
  const name = (base: string): string => base + digest(identity, 8);
  const base = prefix.slice(0, 55);
  return NAME_PATTERN.test(name(base)) ? name(base) : name(prefix);
}

export function stampOf({ owner }: StampingInput, rendered: Rendered, name: string, labels: Labels): Stamp {
  const {
    apiVersion,
    kind,
    metadata: { uid, namespace, name: ownerName },
  } = owner;
  const { generateName, ...metadata } = rendered.metadata;
  const ownerReferences = [{ apiVersion, kind, name: ownerName, uid, controller: true, blockOwnerDeletion: true }];
  return {
    ...rendered,
    metadata: { ...metadata, name, namespace, labels: { ...metadata.labels, ...labels }, ownerReferences },
  };
}

/**
 * With generateName, the object that the step already has keeps its name. A Job gets no TTL, because it would be put
 * back each time that it was deleted, and so run for ever.
 */
export function mutableStamp(stamping: StampingInput, { step, template, rendered, before }: RenderedStep): Stamp {
  const { name, generateName = '' } = rendered.metadata;
  const earlier = before?.run || before?.stampedRef?.kind !== rendered.kind ? undefined : before.stampedRef.name;
  const generated = (): string =>
    earlier?.startsWith(generateName)
      ? earlier
      : generatedName(generateName, [stamping.owner.metadata.name, step.name]);
  return stampOf(stamping, withoutTtl(rendered), name ?? generated(), labelsFor(stamping, step, template));
}

/**
 * Whose it is, if it is not this owner's or a predecessor's of the same name. A restore can drop the reference, and
 * `kubectl replace` the labels too.
 */
export function otherOwner(
  { owner, ownerLabels, onlyRuns }: StampingInput,
  { metadata }: KubeObject,
): string | undefined {
  const holder = metadata.ownerReferences?.find(({ controller }) => controller);
  if (holder) {
    const isOurs =
      groupOf(holder) === groupOf(owner) && holder.kind === owner.kind && holder.name === owner.metadata.name;
    return isOurs ? undefined : `${holder.kind} ${holder.name}`;
  }
  const hasLabels = Object.entries(ownerLabels).every(([key, value]) => metadata.labels?.[key] === value);
  // A Runnable's one label is often copied, as Tekton does from a run to its children.
  const isMarked = hasLabels && (!onlyRuns || metadata.annotations?.[RUN_ANNOTATION.input] !== undefined);
  const isRecorded = owner.status?.resources?.some(({ uid }) => uid === metadata.uid);
  return isMarked || isRecorded ? undefined : 'someone else';
}

type Typed = Pick<StampedRef, 'apiVersion' | 'kind'>;

function groupOf({ apiVersion }: Typed): string {
  return apiVersion.includes('/') ? (apiVersion.split('/')[0] ?? '') : '';
}

/** The same for every version of a kind. */
export function kindKey(typed: Typed): string {
  return `${typed.kind}.${groupOf(typed)}`;
}

export function objectKey(ref: StampedRef): string {
  return `${kindKey(ref)}/${ref.name}`;
}

export function isSecret({ apiVersion, kind }: Partial<Typed>): boolean {
  return apiVersion === 'v1' && kind === 'Secret';
}

export function refTo(resource: Resource<unknown>, { namespace, name }: Stamp['metadata']): StampedRef {
  const { apiVersion, kind, plural } = resource;
  return { apiVersion, kind, namespace, name, resource: [plural, groupOf(resource)].filter(Boolean).join('.') };
}

export function resourceOf({ apiVersion, kind, resource = '' }: StampedRef): Resource<KubeObject> {
  return { apiVersion, kind, plural: resource.split('.')[0] ?? '' };
}
