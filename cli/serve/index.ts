import { setMaxListeners } from 'node:events';
import type { HostSettings } from '../../provisioners/host/settings.js';
import type { ActivitySettings } from '../../controllers/owner.js';
import { publishSettings } from '../../controllers/provider/settings.js';
import { publishGatewayUrls, type SystemSettings } from '../../controllers/system/settings.js';
import { isOn, type Reach } from '../../api/families.js';
import { DEFINITIONS, within } from '../../api/kinds.js';
import { type Crd, crdName, crds, isEstablished, isOurCrd } from '../../api/manifests/crds.js';
import { ACCOUNT, WATCHER_LEASE } from '../../api/manifests/rbac.js';
import { namespaces } from '../../api/objects.js';
import { Election } from '../../platform/election.js';
import { UserError } from '../../platform/errors.js';
import { Health } from '../../platform/health.js';
import { Kube } from '../../platform/kube/client.js';
import type { KubeSettings } from '../../platform/kube/config.js';
import { createLogger, type Logger, Outage } from '../../platform/log.js';
import { untilReached } from '../../platform/retry.js';
import type { LogSettings, TemporalSettings } from '../../platform/settings.js';
import { TemporalAccess } from '../../platform/temporal-access.js';
import { temporalSecurity } from '../../platform/temporal-security.js';
import { aborted, pause } from '../../platform/time.js';
import { Watcher } from '../../watcher/index.js';
import type { ServerFlags, WorkerFlags } from '../settings.js';
import { Binding, type ClusterIdentity, workerIdentity } from './binding.js';
import { parseReceivers, parseWorkflowTargets } from './lists.js';

export type Part = 'watcher' | 'worker';

export type ServeSettings = KubeSettings &
  TemporalSettings &
  LogSettings &
  Reach &
  ServerFlags &
  WorkerFlags &
  HostSettings &
  SystemSettings;

/** What the parts of one process share. */
interface Process {
  kube: Kube;
  access: TemporalAccess;
  settings: ServeSettings;
  health: Health;
  log: Logger;
}

/** How long a stopping process waits for its parts. The next worker carries on whatever is cut off. */
const DRAIN_MS = 10_000;

export function serveCommand(parts: Part[], flags: ServeSettings, signal: AbortSignal): Promise<void> {
  return serve(parts, { ...flags, temporalSecurity: temporalSecurity() }, createLogger(flags), signal);
}

/** Runs the parts until the signal is aborted, or one of them fails. It waits out any outage. */
export async function serve(parts: Part[], settings: ServeSettings, log: Logger, signal: AbortSignal): Promise<void> {
  if (isOn(settings, 'environments') && !isOn(settings, 'appDeployments'))
    throw new UserError(
      'Environments are made of Operations. Add appDeployments to --families, or leave environments out.',
    );
  if (parts.includes('worker')) {
    requireProviderNamespace(settings);
    activitySettings(settings);
  }
  const [kube, access, health] = [Kube.connect(settings), new TemporalAccess(settings), new Health()];
  const shared = { kube, access, settings, health, log };
  const stopping = new AbortController();
  void aborted(signal).then(() => stopping.abort());
  const stop = stopping.signal;
  setMaxListeners(0, stop);
  const cluster = new Outage(log, 'the cluster');
  health.set('Start', () => cluster.trouble ?? 'not done');
  const probes = settings.healthAddress ? await health.listen(settings.healthAddress) : undefined;
  if (probes) log.info(`Serving health and metrics at ${probes.address}`);
  // This starts before anything connects, since a process may be waiting for its certificate to be renewed.
  void access.followRenewals(log, health.registry, stop);
  try {
    // A credential plugin can hold the first request up for longer than a process may take to stop.
    const identity = await Promise.race([
      untilReached(cluster, stop, () => checkCluster(kube, settings)),
      aborted(stop),
    ]);
    if (!identity) return;
    const binding = new Binding(kube, access.client, settings, shared);
    await binding.establish(identity, stop);

    const tasks = [binding.keep(stop)];
    if (parts.includes('watcher')) tasks.push(watch(shared, stop));
    if (parts.includes('worker')) tasks.push(work(shared, identity.id, stop));
    health.set('Start', () => (stop.aborted ? 'it is stopping' : undefined));
    await Promise.race([...tasks, aborted(stop)]).finally(() => {
      stopping.abort();
      return Promise.race([Promise.allSettled(tasks), pause(DRAIN_MS)]);
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    stopping.abort();
    probes?.close();
    kube.close();
  }
}

/** Two watchers at once do no harm. An election only saves the API server and Temporal the double load. */
function watch({ settings, access, ...shared }: Process, stop: AbortSignal): Promise<void> {
  const watcher = new Watcher({ ...shared, temporal: access.client, reach: settings });
  if (!settings.leaderElection) return watcher.run(stop);
  const lease = { namespace: settings.leaseNamespace ?? ACCOUNT.namespace, name: WATCHER_LEASE };
  const election = new Election(shared.kube, lease, shared.log);
  shared.health.set('Election', () => election.outage.trouble);
  return election.run((term) => watcher.run(term), stop);
}

async function work(
  { kube, access, settings, health, log }: Process,
  clusterId: string,
  stop: AbortSignal,
): Promise<void> {
  health.set('Worker', () => 'it has not started');
  const own = { identity: workerIdentity(clusterId), access, health, scraped: Boolean(settings.healthAddress) };
  const worker = { ...settings, ...activitySettings(settings), ...own };
  await untilReached(new Outage(log, 'the cluster'), stop, async () => {
    if (isOn(settings, 'providers')) await publishSettings(kube, worker.providers);
    if (isOn(settings, 'systems')) await publishGatewayUrls(kube, worker);
  });
  const { runWorker } = await import('../../workers/index.js');
  await runWorker(kube, worker, log, stop);
}

function activitySettings(
  flags: WorkerFlags & TemporalSettings,
): Required<Pick<ActivitySettings, 'providers' | 'allowClusterScoped' | 'receivers' | 'workflowTargets'>> {
  const { environment, providerNamespace: namespace, providerClusterRole, allowClusterScoped = false } = flags;
  return {
    providers: { environment, namespace, clusterRole: providerClusterRole || undefined },
    allowClusterScoped,
    receivers: parseReceivers(flags.receivers),
    workflowTargets: parseWorkflowTargets(flags.workflowTargets, flags.temporalNamespace),
  };
}

function requireProviderNamespace(settings: ServeSettings): void {
  if (!isOn(settings, 'providers') || (settings.namespaces?.includes(settings.providerNamespace) ?? true)) return;
  throw new UserError(
    `Add ${settings.providerNamespace}, where providers run, to --namespaces, or leave providers out of --families.`,
  );
}

/** Resolves to the cluster's identity once its CRDs are ours. */
async function checkCluster(kube: Kube, reach: Reach): Promise<ClusterIdentity> {
  const installed: Crd[] = [];
  for (const name of within(reach, DEFINITIONS).map(crdName)) {
    const crd = await kube.get(crds, { name });
    if (crd && !isOurCrd(crd)) {
      throw new UserError(
        `Another operator installed the CRD ${name}. Stop it, then run \`windlass install --replace-crds\`. ` +
          'To run beside it, leave its kinds out of --families.',
      );
    }
    if (!crd || !isEstablished(crd)) throw new Error(`the CRD ${name} is missing. Run \`windlass install\``);
    installed.push(crd);
  }
  const id = (await kube.get(namespaces, { name: 'kube-system' }))?.metadata.uid ?? kube.transport.server;
  return { id, crds: installed };
}
