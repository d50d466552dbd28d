// The one token of a System's components. It outlives every version, so none of them restarts a pod.
import { randomBytes } from 'node:crypto';
import { SYSTEM_ANNOTATION, TOKEN_KEY, tokenDigest, tokenSecretName } from '../../api/gateway.js';
import { isMarkedFor, ownerMarks } from '../../api/names.js';
import { type Pod, type Secret, secrets } from '../../api/objects.js';
import { ownershipOf } from '../../plan/blockers.js';
import { systemLabels } from '../../plan/system/workloads.js';
import { removeMarked } from '../children.js';
import { awaitsPod } from '../deployments.js';
import { decodeSecret } from '../../platform/kube/secrets.js';
import type { SystemOwner } from './survey.js';

const TOKENS_HONOURED = 5;

export function tokenIn(secret: Secret): string {
  return decodeSecret(secret)[TOKEN_KEY] ?? '';
}

/** Makes the Secret if it is missing. Resolves to what is in the way, if anything. */
export async function keepToken(owner: SystemOwner): Promise<string | undefined> {
  const { kube, ref, status } = owner;
  const name = tokenSecretName(ref.name);
  const secret =
    (await kube.get(secrets, owner.beside(name))) ??
    (await kube.create(secrets, {
      metadata: { ...owner.beside(name), ...ownerMarks(ref) },
      immutable: true,
      stringData: { [TOKEN_KEY]: randomBytes(32).toString('hex') },
    }));
  const current = tokenDigest(tokenIn(secret));
  const earlier = status.tokenDigests ?? [];
  if (earlier[0] === current) return undefined;
  if (!isMarkedFor(secret, ref) || !/^[0-9a-f]{64}$/.test(tokenIn(secret))) {
    const read = (): Promise<string> => kube.get(secrets, secret.metadata).then(ownershipOf);
    owner.waits.probe([secret.metadata.uid], ownershipOf(secret), read);
    return `Secret ${name} exists and was not made by Windlass`;
  }
  if (earlier.length > 0) owner.announce('Repaired', `Secret ${name} has a new token, so every pod is replaced`);
  status.tokenDigests = [...new Set([current, ...earlier])].slice(0, TOKENS_HONOURED);
  return undefined;
}

/** A replaced token is honoured until no pod has it. Resolves to whether that is still to come. */
export async function retireTokens(owner: SystemOwner): Promise<boolean> {
  const [current = '', ...replaced] = owner.status.tokenDigests ?? [];
  if (replaced.length === 0) return false;
  const hasOldToken = ({ metadata }: Pod): boolean =>
    !current.startsWith(metadata.annotations?.[SYSTEM_ANNOTATION.token] ?? '');
  if (await awaitsPod(owner, systemLabels(owner.object), hasOldToken)) return true;
  owner.status.tokenDigests = [current];
  return false;
}

export function removeToken(owner: SystemOwner): Promise<void> {
  return removeMarked(owner, secrets, owner.beside(tokenSecretName(owner.ref.name)));
}
