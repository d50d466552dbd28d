// Puts outputs where they belong: plain ones in status, secret ones in a Secret.
import type { SecretOutputs } from '../../api/app-deployment.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import { isMarkedFor, outputsSecretName, ownerMarks } from '../../api/names.js';
import { type Secret, secrets } from '../../api/objects.js';
import type { Sorted } from '../../plan/app-deployment/outputs.js';
import { Problem } from '../../plan/problem.js';
import { removeMarked } from '../children.js';
import { decodeSecret, encodeValue } from '../../platform/kube/secrets.js';
import { saltOf } from '../secrets.js';
import type { AppOwner } from './neighbours.js';

export async function publish(owner: AppOwner, { plain, secret }: Sorted): Promise<void> {
  if (secret.size === 0 && owner.status.secretOutputs) await removeOutputsSecret(owner);
  owner.status.secretOutputs = secret.size > 0 ? await store(owner, secret) : undefined;
  owner.status.outputs = Object.keys(plain).length > 0 ? plain : undefined;
}

/** What is published now, with the secret values. */
export async function readPublished(owner: AppOwner): Promise<Sorted> {
  const { outputs = {}, secretOutputs } = owner.status;
  const stored = secretOutputs && (await owner.kube.get(secrets, owner.beside(secretOutputs.secretName)));
  const values = stored && isMarkedFor(stored, owner.ref) ? decodeSecret(stored) : {};
  return { plain: outputs, secret: new Map(Object.entries(values)) };
}

/** Throws a Problem if the name is taken by a Secret that is not ours to overwrite. */
export async function readOutputsSecret(owner: AppOwner): Promise<Secret | undefined> {
  const name = outputsSecretName(owner.ref.name);
  const secret = await owner.kube.get(secrets, owner.beside(name));
  if (secret && !isMarkedFor(secret, owner.ref)) {
    throw new Problem(`spec.secretOutputs needs the Secret ${name}, which exists and was not made by Windlass`);
  }
  return secret;
}

async function store(owner: AppOwner, values: Map<string, string>): Promise<SecretOutputs> {
  const existing = await readOutputsSecret(owner);
  const secretName = outputsSecretName(owner.ref.name);
  const data = Object.fromEntries([...values].map(([key, value]) => [key, encodeValue(value)]));
  const salt = saltOf(existing);
  const marks = ownerMarks(owner.ref);
  const annotations = { ...existing?.metadata.annotations, ...marks.annotations, [ANNOTATION.salt]: salt };
  await (existing
    ? owner.kube.replace(secrets, { ...existing, metadata: { ...existing.metadata, annotations }, data })
    : owner.kube.create(secrets, {
        metadata: { ...owner.beside(secretName), labels: marks.labels, annotations },
        data,
      }));
  return { secretName, keys: Object.keys(data).sort(), digest: digest([salt, data]) };
}

export function removeOutputsSecret(owner: AppOwner): Promise<void> {
  return removeMarked(owner, secrets, owner.beside(outputsSecretName(owner.ref.name)));
}
