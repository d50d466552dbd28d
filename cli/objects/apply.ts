import pRetry from 'p-retry';
import { isObserved } from '../../api/conditions.js';
import { definitionOf } from '../../api/kinds.js';
import type { KubeObject } from '../../api/objects.js';
import { operations } from '../../api/operation.js';
import type { Target } from '../../inspect/target.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { isNotFound } from '../../platform/kube/errors.js';
import { pollUntil } from '../../platform/time.js';
import { connect } from './connect.js';
import { follow } from './follow.js';
import { describeEntry, readEntries } from './manifests.js';
import type { ClusterFlags, FileFlags, OutputFlags, WaitFlags } from './options.js';
import { inWriteOrder } from './order.js';
import { acknowledge, conclude, receipt, progressPrinter } from './outcomes.js';
import { warn } from './terminal.js';
import { changeOf, check, type Checked, refusal, write } from './write.js';

const SERVED_WITHIN_MS = 30_000;
const PASSED_ON_WITHIN_MS = 30_000;

export async function apply(flags: ClusterFlags & FileFlags & WaitFlags & OutputFlags): Promise<void> {
  const connection = connect(flags);
  const { kube } = connection;
  const checked = await check(kube, await readEntries(connection, flags));
  const followed: Target[] = [];
  const items: object[] = [];
  for (const entry of await inWriteOrder(kube, checked)) {
    const written = await writeOnceServed(kube, entry).catch((error: unknown) => {
      throw new UserError(`${refusal(entry, error)}\n${items.length} of ${checked.length} objects were applied.`);
    });
    const { namespace, name, uid } = written.metadata;
    const change = changeOf(entry.before, written);
    progressPrinter(flags)(`${describeEntry(entry)} ${change}`);
    items.push(receipt(written, change));
    const kind = definitionOf(written);
    if (kind?.status) followed.push({ kind, namespace, name, uid });
    if (entry.hasDependants) await awaitPassedOn(kube, written);
  }
  if (flags.wait === false) return acknowledge(items, flags);
  const outcomes = await follow(kube, followed, { until: 'ready', timeoutMs: flags.timeout, aside: !!flags.output });
  await conclude(outcomes, 'ready', flags);
}

/** An Operation reports on a new spec only once it has edited or held back its AppDeployments. Windlass may be down. */
async function awaitPassedOn(kube: Kube, { metadata }: KubeObject): Promise<void> {
  const isPassedOn = (): Promise<boolean> => kube.get(operations, metadata).then((live) => !live || isObserved(live));
  if (await pollUntil(isPassedOn, PASSED_ON_WITHIN_MS)) return;
  warn(`operation/${metadata.name} has not taken up its spec yet, so what depends on it may run twice`);
}

/** The API server begins to serve a kind a moment after its CRD is written. */
function writeOnceServed(kube: Kube, entry: Checked): Promise<KubeObject> {
  const timing = { retries: entry.unserved ? Infinity : 0, maxRetryTime: SERVED_WITHIN_MS, maxTimeout: 100 };
  return pRetry(() => write(kube, entry), { ...timing, shouldRetry: ({ error }) => isNotFound(error) });
}
