import { generatedSecretName } from '../../sdk/names.js';
import type { ProvisionerBase } from '../../sdk/provisioner/index.js';

/** What an empty answer does to a password that can be generated. `isAnswered` says that one was typed earlier. */
export async function passwordHint(provisioner: ProvisionerBase, key: string, isAnswered: boolean): Promise<string> {
  if (isAnswered) return 'empty keeps it';
  // Outside apply, this finds a password that exists and refuses to make one.
  const exists = await provisioner.generatedSecret(key).then(Boolean, () => false);
  const secret = generatedSecretName(provisioner.app.metadata.name);
  return `empty ${exists ? 'keeps the generated one' : 'generates one'}, in the Secret ${secret}`;
}
