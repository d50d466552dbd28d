// Past specs, kept as ControllerRevisions that are named after their content.
import { canonicalJson } from '../api/digest.js';
import { contentName, ownerMarks } from '../api/names.js';
import { controllerRevisions } from '../api/objects.js';
import { unlessExists } from '../platform/kube/errors.js';
import type { Owner } from './owner.js';

export async function saveRevision(owner: Owner, content: object): Promise<string> {
  const name = contentName(owner.ref, content);
  const revision = {
    metadata: { ...owner.beside(name), ...ownerMarks(owner.ref) },
    revision: owner.object.metadata.generation,
    // As one string, because Kubernetes rewrites an object here and then refuses any patch as a change to it.
    data: { json: Buffer.from(canonicalJson(content)).toString('base64') },
  };
  await unlessExists(owner.kube.create(controllerRevisions, revision));
  return name;
}

/** Whoever may write revisions need not be allowed to run Jobs, so content that does not match its name is ignored. */
export async function loadRevision<T extends object>(
  owner: Pick<Owner, 'kube' | 'ref' | 'beside'>,
  name: string | undefined,
): Promise<T | undefined> {
  const revision = name ? await owner.kube.get(controllerRevisions, owner.beside(name)) : undefined;
  const stored = (revision?.data as { json?: string } | undefined)?.json;
  try {
    const content = JSON.parse(Buffer.from(stored ?? '', 'base64').toString()) as T;
    return contentName(owner.ref, content) === name ? content : undefined;
  } catch {
    return undefined;
  }
}
