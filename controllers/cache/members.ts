// Reads a namespace's unclaimed members, and what they are made with.
import { digest } from '../../api/digest.js';
import { configMaps, secrets } from '../../api/objects.js';
import { type Operation, operations } from '../../api/operation.js';
import { inputsOf, UNCLAIMED } from '../../plan/cache/members.js';
import { mapConcurrently } from '../../platform/concurrency.js';
import type { Kube } from '../../platform/kube/client.js';

export async function readMembers(
  kube: Kube,
  namespace: string | undefined,
  template: Operation['spec'],
): Promise<{ members: Operation[]; madeWith: string }> {
  const [members, versions] = await Promise.all([
    kube.list(operations, { namespace, labelSelector: UNCLAIMED.labelSelector }),
    mapConcurrently(
      inputsOf(template, namespace),
      async (input) => (await kube.versionOf(input.kind === 'Secret' ? secrets : configMaps, input)) ?? '',
    ),
  ]);
  return { members, madeWith: digest(versions) };
}
