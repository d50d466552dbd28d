import { type JobSpec, secrets } from '../../api/objects.js';
import { secretUses } from '../../plan/jobs/secrets.js';
import type { Owner } from '../owner.js';

/** Names the first Secret, or key of one, for lack of which the Job's pod cannot start. */
export async function findMissingSecret(owner: Owner, { template }: JobSpec): Promise<string | undefined> {
  const required = secretUses(template.spec).filter(({ optional }) => !optional);
  for (const name of new Set(required.map((use) => use.name))) {
    const secret = await owner.kube.get(secrets, owner.beside(name));
    if (!secret) return `the Secret ${name}`;
    const keys = required.flatMap((use) => (use.name === name ? use.keys : []));
    const lost = keys.find((key) => secret.data?.[key] === undefined);
    if (lost) return `the key ${lost} of the Secret ${name}`;
  }
  return undefined;
}
