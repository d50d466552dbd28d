// A link is in its consumer's status and nowhere else. The target works out from that what it has to apply.
import type { App, AppAddress, LinkState } from '../../api/app.js';
import { describeAddress } from '../../api/app-names.js';
import { isStalled } from '../../api/conditions.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import { isDirect, isUnmanaged } from './spec.js';

export function addressOf({
  metadata: { namespace = '', name },
}: {
  metadata: Partial<AppAddress> & { name: string };
}): AppAddress {
  return { namespace, name };
}

export function isSameApp(a: AppAddress, b: AppAddress): boolean {
  return a.namespace === b.namespace && a.name === b.name;
}

export function admits({ metadata, spec }: App, namespace: string): boolean {
  return (
    metadata.namespace === namespace || (spec.allowCallsFrom ?? []).some((one) => one === '*' || one === namespace)
  );
}

/** Names the Apps that link to it, but for those that are `leaving`. Empty if there are none. */
export function consumersOf({ status }: App, leaving: AppAddress[] = []): string {
  const staying = (status?.linkedBy ?? []).filter((link) => !leaving.some((one) => isSameApp(one, link)));
  return staying.map(describeAddress).join(', ');
}

/** The links to `target` among these Apps, in a fixed order. */
export function linksTo(target: App, others: App[]): LinkState[] {
  return others
    .filter((other) => admits(target, addressOf(other).namespace))
    .flatMap((other) => {
      const link = other.status?.links?.find((one) => isSameApp(one, addressOf(target)));
      return link ? [{ ...addressOf(other), revision: link.revision }] : [];
    })
    .sort((a, b) => (describeAddress(a) < describeAddress(b) ? -1 : 1));
}

/** A link that its target has not applied. Without `because`, that is only a matter of time. */
export interface OpenLink {
  to: string;
  because?: string;
}

export function openLinks(consumer: App, find: (address: AppAddress) => App | undefined): OpenLink[] {
  const from = addressOf(consumer);
  return (consumer.status?.links ?? []).flatMap((link) => {
    const to = describeAddress(link);
    const target = find(link);
    if (!target || !admits(target, from.namespace)) return [{ to, because: 'is gone, or closed to this namespace' }];
    const applied = target.status?.linkedBy?.some((one) => isSameApp(one, from) && one.revision === link.revision);
    return applied ? [] : [{ to, because: whyHeldUp(target) }];
  });
}

function whyHeldUp(target: App): string | undefined {
  const { work, failure, revision, lastGoodRevision } = target.status ?? {};
  if (isDeleted(target)) return 'is being removed';
  if (isSuspended(target) || isDirect(target) || isUnmanaged(target))
    return 'is suspended, or is not run by the watcher';
  const isStuck = failure && !work && (!lastGoodRevision || revision !== lastGoodRevision);
  // One failed attempt is not enough, since the next may apply the link.
  return (work && isStalled(target)) || isStuck ? 'is failing' : undefined;
}
