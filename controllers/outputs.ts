// Puts outputs where they belong: plain ones in status, secret ones in a Secret.
import type { SecretOutputs } from '../api/app-deployment.js';
import { digest } from '../api/digest.js';
import type { Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';
import { isMarkedFor, outputsSecretName, ownerMarks } from '../api/names.js';
import { type Secret, secrets } from '../api/objects.js';
import type { CommonStatus } from '../api/schema.js';
import type { Published, Sorted } from '../plan/app-deployment/outputs.js';
import { Problem } from '../plan/problem.js';
import { removeMarked } from './children.js';
import { decodeSecret, encodeValue } from '../platform/kube/secrets.js';
import { saltOf } from './secrets.js';
import type { Owner } from './owner.js';

type OutputsOwner = Owner<Managed<unknown, CommonStatus & Published>>;

export async function publish(owner: OutputsOwner, { plain, secret }: Sorted): Promise<void> {
  if (secret.size === 0 && owner.status.secretOutputs) await removeOutputsSecret(owner);
  owner.status.secretOutputs = secret.size > 0 ? await store(owner, secret) : undefined;
  owner.status.outputs = Object.keys(plain).length > 0 ? plain : undefined;
}

/** What is published now, with the secret values. */
export async function readPublished(owner: OutputsOwner): Promise<Sorted> {
  const { outputs = {}, secretOutputs } = owner.status;
  const stored = secretOutputs && (await owner.kube.get(secrets, owner.beside(secretOutputs.secretName)));
  const values = stored && isMarkedFor(stored, owner.ref) ? decodeSecret(stored) : {};
  return { plain: outputs, secret: new Map(Object.entries(values)) };
}

/** Throws a Problem if the name is taken by a Secret that is not ours to overwrite. */
export async function readOutputsSecret(owner: OutputsOwner): Promise<Secret | undefined> {
  const name = outputsSecretName(owner.ref.name);
  const secret = await owner.kube.get(secrets, owner.beside(name));
  if (secret && !isMarkedFor(secret, owner.ref)) {
    const needer = owner.ref.kind === 'AppDeployment' ? 'spec.secretOutputs' : 'A secret output';
    throw new Problem(`${needer} needs the Secret ${name}, which exists and was not made by Windlass`);
  }
  return secret;
}

async function store(owner: OutputsOwner, values: Map<string, string>): Promise<SecretOutputs> {
  const existing = await readOutputsSecret(owner);
  const secretName = outputsSecretName(owner.ref.name);
  const data = Object.fromEntries([...values].map(([key, value]) => [key, encodeValue(value)]));
  const salt = saltOf(existing);
  const marks = ownerMarks(owner.ref);
  const annotations = { ...existing?.metadata.annotations, ...marks.annotations, [ANNOTATION.salt]: salt };
  const stored = { secretName, keys: Object.keys(data).sort(), digest: digest([salt, data]) };
  if (existing?.metadata.annotations?.[ANNOTATION.salt] && digest(existing.data) === digest(data)) return stored;
  await (existing
    ? owner.kube.replace(secrets, { ...existing, metadata: { ...existing.metadata, annotations }, data })
    : owner.kube.create(secrets, {
        metadata: { ...owner.beside(secretName), labels: marks.labels, annotations },
        data,
      }));
  return stored;
}

export function removeOutputsSecret(owner: OutputsOwner): Promise<void> {
  return removeMarked(owner, secrets, owner.beside(outputsSecretName(owner.ref.name)));
}
