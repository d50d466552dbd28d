// What an activity has found in its way, so that the workflow can sleep until that changes.
import { resourceQuotas, type Resource, serviceAccounts } from '../api/objects.js';
import type { Blocker } from '../api/schema.js';
import { hasCode, KubeError } from '../platform/kube/errors.js';
import type { Probe, Prober } from './prober.js';

type Where = Pick<Blocker, 'namespace' | 'name' | 'labelSelector' | 'resources'>;

/** These refusals have the same cause in every namespace. */
const CLUSTER_WIDE = /failed calling webhook "[^"]*"|no PriorityClass with name \S+|RuntimeClass "[^"]*" not found/;

export class Waits {
  /** Saved as `status.blockedBy` with the next report, which is how the watcher learns of them. */
  blockers: Blocker[] | undefined;

  /** Outside a worker there is no prober, and no workflow to wake. */
  constructor(
    private readonly workflowId: string,
    private readonly prober?: Prober,
  ) {}

  /** For what the watcher has the right to watch. */
  watch(until: Blocker['until'], { apiVersion, kind, plural }: Resource<unknown>, where: Where): void {
    const { namespace, name, labelSelector, resources } = where;
    (this.blockers ??= []).push({ until, apiVersion, kind, plural, namespace, name, labelSelector, resources });
  }

  /** For anything else. `seen` is what the activity found, and `read` finds out the same again. */
  probe<T>(cause: unknown[], seen: T, read: () => Promise<T>, options?: Pick<Probe, 'isBackup'>): void {
    const hasChanged = async (): Promise<boolean> => JSON.stringify(await read()) !== JSON.stringify(seen);
    this.prober?.add(this.workflowId, { key: JSON.stringify(cause), hasChanged, ...options });
  }

  /** For a request that the API server has refused. It is repeated as a dry run. */
  refused(error: unknown): void {
    if (!(error instanceof KubeError) || !error.request) return;
    const { message, request } = error;
    const namespace = /\/namespaces\/([^/]+)\//.exec(request.path)?.[1];
    const isBackup = this.watchLack(message, namespace);
    const cause = CLUSTER_WIDE.exec(message)?.slice(0, 1) ?? [namespace, message.replace(/^\S+ "[^"]*" is /, '')];
    const read = (): Promise<string> => request.dryRun().then(() => 'allowed', gistOf);
    this.probe(cause, gistOf(error), read, { isBackup });
  }

  /** Watches the service account or the quota that a refusal names. Returns whether it names one. */
  watchLack(message: string, namespace: string | undefined): boolean {
    const account = /error looking up service account [^/]+\/([^:]+)/.exec(message)?.[1];
    if (account) this.watch('Created', serviceAccounts, { namespace, name: account });
    const [, quota, requested] = /exceeded quota: ([^,]+), requested: (\S+),/.exec(message) ?? [];
    const resources = requested?.split(',').map((amount) => amount.replace(/=.*/, ''));
    if (quota) this.watch('HasRoom', resourceQuotas, { namespace, name: quota, resources });
    return Boolean(account ?? quota);
  }

  clear(): void {
    this.blockers = undefined;
    this.prober?.forget(this.workflowId);
  }
}

/** A refusal without its amounts, ports and request IDs, which differ each time. Throws what is no answer at all. */
function gistOf(error: unknown): string {
  if (!(error instanceof KubeError) || hasCode(error, 401, 429)) throw error;
  return error.message.replace(/\S*\d\S*/g, '');
}
