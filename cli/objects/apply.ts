import { definitionOf, isDriven } from '../../api/kinds.js';
import type { KubeObject } from '../../api/objects.js';
import type { Target } from '../../inspect/target.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { isNotFound } from '../../platform/kube/errors.js';
import { pause } from '../../platform/time.js';
import { connect } from './connect.js';
import { follow } from './follow.js';
import { describeEntry, type Entry, readEntries } from './manifests.js';
import type { ClusterFlags, FileFlags, OutputFlags, WaitFlags } from './options.js';
import { acknowledge, conclude, receipt, teller } from './outcomes.js';
import { changeOf, check, type Checked, refusal, write } from './write.js';

const SERVED_WITHIN_MS = 30_000;

/** What workflows read comes before what starts them. Deletion takes the same stages in reverse. */
export function stageOf({ manifest, resource }: Entry): number {
  if (['Namespace', 'CustomResourceDefinition'].includes(manifest.kind)) return 0;
  const ours = definitionOf(manifest);
  if (!ours) return 1;
  return 2 + Number(isDriven(resource)) + 2 * Number(ours.scope === 'Namespaced');
}

export async function apply(flags: ClusterFlags & FileFlags & WaitFlags & OutputFlags): Promise<void> {
  const connection = connect(flags);
  const { kube } = connection;
  const checked = await check(kube, await readEntries(connection, flags));
  const followed: Target[] = [];
  const items: object[] = [];
  for (const entry of checked.toSorted((a, b) => stageOf(a) - stageOf(b))) {
    const written = await writeOnceServed(kube, entry).catch((error: unknown) => {
      throw new UserError(`${refusal(entry, error)}\n${items.length} of ${checked.length} objects were applied.`);
    });
    const { namespace, name, uid } = written.metadata;
    const change = changeOf(entry.before, written);
    teller(flags)(`${describeEntry(entry)} ${change}`);
    items.push(receipt(written, change));
    const kind = definitionOf(written);
    if (kind?.status) followed.push({ kind, namespace, name, uid });
  }
  if (flags.wait === false) return acknowledge(items, flags);
  const outcomes = await follow(kube, followed, { until: 'ready', timeoutMs: flags.timeout, aside: !!flags.output });
  await conclude(outcomes, 'ready', flags);
}

async function writeOnceServed(kube: Kube, entry: Checked): Promise<KubeObject> {
  for (const deadline = Date.now() + SERVED_WITHIN_MS; ; await pause(100)) {
    try {
      return await write(kube, entry);
    } catch (error) {
      if (!entry.unserved || !isNotFound(error) || Date.now() > deadline) throw error;
    }
  }
}
