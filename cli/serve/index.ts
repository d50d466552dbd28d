import { setMaxListeners } from 'node:events';
import type { AppSettings } from '../../activities/app/settings.js';
import type { ActivitySettings } from '../../activities/index.js';
import { publishSettings } from '../../activities/provider/settings.js';
import type { SystemSettings } from '../../activities/system/settings.js';
import { watchOverSystems } from '../../activities/system/warden.js';
import { DEFINITIONS } from '../../api/kinds.js';
import { crdName, crds, isEstablished, isOurCrd } from '../../api/manifests/crds.js';
import { namespaces } from '../../api/objects.js';
import { UserError } from '../../platform/errors.js';
import { Kube } from '../../platform/kube/client.js';
import type { KubeSettings } from '../../platform/kube/config.js';
import { createLogger, type Logger, Outage } from '../../platform/log.js';
import { untilReached } from '../../platform/retry.js';
import type { LogSettings, TemporalSettings } from '../../platform/settings.js';
import { temporalClient } from '../../platform/temporal.js';
import { aborted, pause } from '../../platform/time.js';
import { runWatcher } from '../../watcher/index.js';
import type { WorkerFlags } from '../settings.js';
import { Binding, workerIdentity } from './binding.js';

export type Part = 'watcher' | 'worker';

export type ServeSettings = KubeSettings & TemporalSettings & LogSettings & WorkerFlags & AppSettings & SystemSettings;

/** Whatever is cut off after this is carried on by the next worker. */
const DRAIN_MS = 10_000;

export function serveCommand(parts: Part[], settings: ServeSettings, signal: AbortSignal): Promise<void> {
  return serve(parts, settings, createLogger(settings), signal);
}

/** Runs the parts until the signal is aborted, or one of them fails. It waits out any outage. */
export async function serve(parts: Part[], settings: ServeSettings, log: Logger, signal: AbortSignal): Promise<void> {
  const kube = Kube.connect(settings);
  const temporal = temporalClient(settings);
  const stopping = new AbortController();
  void aborted(signal).then(() => stopping.abort());
  const stop = stopping.signal;
  // Every watch and every pause listens to it.
  setMaxListeners(0, stop);
  try {
    const clusterId = await untilReached(new Outage(log, 'the cluster'), stop, () => checkCluster(kube));
    const binding = new Binding(kube, temporal, settings, log);
    await binding.establish(clusterId, stop);

    const tasks = [binding.keep(stop)];
    if (parts.includes('watcher')) tasks.push(runWatcher(kube, temporal, log, stop));
    if (parts.includes('worker')) {
      const worker = { ...settings, ...activitySettings(settings), identity: workerIdentity(clusterId) };
      await untilReached(new Outage(log, 'the cluster'), stop, () => publishSettings(kube, worker.providers));
      tasks.push(watchOverSystems({ kube, temporal, settings: worker, log }, stop));
      tasks.push(import('../../workers/index.js').then(({ runWorker }) => runWorker(kube, worker, log, stop)));
    }
    await Promise.race([...tasks, aborted(stop)]).finally(() => {
      stopping.abort();
      return Promise.race([Promise.allSettled(tasks), pause(DRAIN_MS)]);
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    kube.close();
  }
}

function activitySettings(flags: WorkerFlags): Pick<ActivitySettings, 'providers' | 'allowClusterScoped'> {
  const { environment, providerNamespace: namespace, providerClusterRole, allowClusterScoped = false } = flags;
  return { providers: { environment, namespace, clusterRole: providerClusterRole || undefined }, allowClusterScoped };
}

/** Resolves to the cluster's identity once its CRDs are ours. */
async function checkCluster(kube: Kube): Promise<string> {
  for (const name of DEFINITIONS.map(crdName)) {
    const crd = await kube.get(crds, { name });
    if (crd && !isOurCrd(crd)) {
      throw new UserError(
        `Another operator installed the CRD ${name}. Stop it, then run \`windlass install --replace-crds\`.`,
      );
    }
    if (!isEstablished(crd)) throw new Error(`the CRD ${name} is missing. Run \`windlass install\``);
  }
  return (await kube.get(namespaces, { name: 'kube-system' }))?.metadata.uid ?? kube.transport.server;
}
