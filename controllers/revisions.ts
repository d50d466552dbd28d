// Past specs and the logs of failed steps, kept as ControllerRevisions that are named after their content.
import { canonicalJson } from '../api/digest.js';
import type { Managed } from '../api/kind.js';
import { contentName, ownerMarks } from '../api/names.js';
import { controllerRevisions } from '../api/objects.js';
import { isDeleted } from '../api/requests.js';
import type { ObjectRef } from '../api/workflows.js';
import { lastChange, recordChange } from '../plan/history.js';
import { contentOf } from '../plan/revisions.js';
import type { Address, Kube } from '../platform/kube/client.js';
import { isApiRefusal, unlessExists } from '../platform/kube/errors.js';

/** The part of an Owner that keeping revisions takes. */
export interface RevisionOwner {
  kube: Kube;
  records: Kube;
  ref: ObjectRef;
  object: Managed;
  beside(name: string): Address;
}

export async function saveRevision(owner: RevisionOwner, content: object, labels = {}): Promise<string> {
  const name = contentName(owner.ref, content);
  const marks = ownerMarks(owner.ref);
  const revision = {
    metadata: { ...owner.beside(name), ...marks, labels: { ...marks.labels, ...labels } },
    revision: owner.object.metadata.generation,
    // As one string, because Kubernetes rewrites an object here and then refuses any patch as a change to it.
    data: { json: Buffer.from(canonicalJson(content)).toString('base64') },
  };
  await unlessExists(owner.records.create(controllerRevisions, revision));
  return name;
}

export async function loadRevision<T extends object>(
  owner: RevisionOwner,
  name: string | undefined,
): Promise<T | undefined> {
  return name ? contentOf<T>(owner.ref, await owner.kube.get(controllerRevisions, owner.beside(name))) : undefined;
}

/** For a kind whose own revisions do not hold its spec. A refusal, such as of a quota, costs only the entry in the history. */
export async function recordSpec(owner: RevisionOwner): Promise<void> {
  const { object } = owner;
  if (isDeleted(object) || lastChange(object)?.generation === object.metadata.generation) return;
  try {
    recordChange(object, { revision: await saveRevision(owner, { spec: object.spec }) });
  } catch (error) {
    if (!isApiRefusal(error)) throw error;
  }
}
