// Past specs and the logs of failed steps, kept as ControllerRevisions that are named after their content.
import { canonicalJson } from '../api/digest.js';
import { contentName, ownerMarks } from '../api/names.js';
import { controllerRevisions } from '../api/objects.js';
import { contentOf } from '../plan/revisions.js';
import { unlessExists } from '../platform/kube/errors.js';
import type { Owner } from './owner.js';

export type RevisionOwner = Pick<Owner, 'kube' | 'records' | 'ref' | 'object' | 'beside'>;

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
