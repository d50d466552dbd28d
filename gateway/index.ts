// The gateway: it lists and watches, and serves from what it last saw whatever is down.
import { setMaxListeners } from 'node:events';
import { isIPv6 } from 'node:net';
import { SYSTEM_LABEL } from '../api/gateway.js';
import { type KubeObject, pods } from '../api/objects.js';
import { type System, systems } from '../api/system.js';
import { type SystemDeployment, systemDeployments } from '../api/system-deployment.js';
import { UserError } from '../platform/errors.js';
import { Health } from '../platform/health.js';
import { Kube } from '../platform/kube/client.js';
import type { KubeSettings } from '../platform/kube/config.js';
import { Reflector } from '../platform/kube/reflector.js';
import { type Logger, Outage } from '../platform/log.js';
import { aborted } from '../platform/time.js';
import { trimPod } from './backends.js';
import { closeInOrder, Listener } from './listener.js';
import { GatewayLease } from './lease.js';
import { Router } from './router.js';
import { StateStore } from './state.js';

export interface GatewaySettings extends KubeSettings {
  bind: string;
  /** Where workers reach this very replica. By default, where it is bound. */
  advertise?: string;
  port: number;
  previewPort: number;
  internalPort: number;
  stateStoreUrl?: string;
  healthAddress?: string;
  gatewayLeaseNamespace?: string;
  /** How long requests under way get once it is told to stop. */
  graceMs?: number;
}

/** With the last internal calls, within Kubernetes' default grace period of 30 s. */
const GRACE_MS = 25_000;

/** Serves until the signal is aborted, and then lets its requests end. */
export async function runGateway(settings: GatewaySettings, log: Logger, signal: AbortSignal): Promise<void> {
  const host = advertisedHost(settings);
  const kube = Kube.connect(settings);
  const router = new Router(
    log,
    settings.stateStoreUrl ? await StateStore.open(settings.stateStoreUrl, log) : undefined,
  );
  const outside = new Listener(router.handler('public'));
  const preview = new Listener(router.handler('preview'));
  const internal = new Listener(router.handler('internal'));
  // Routes are kept fresh for as long as any request is under way.
  const finished = new AbortController();
  setMaxListeners(0, finished.signal);
  let lease: GatewayLease | undefined;
  let probes: { close(): void } | undefined;
  try {
    if (settings.healthAddress) probes = await serveHealth(router, settings.healthAddress, log);
    const ports = {
      port: await outside.listen(settings.bind, settings.port),
      previewPort: await preview.listen(settings.bind, settings.previewPort),
      internalPort: await internal.listen(settings.bind, settings.internalPort),
    };
    lease = new GatewayLease(kube, `http://${host}:${ports.internalPort}`, log, settings.gatewayLeaseNamespace);
    // Before the first list, so that a workflow which does not see this gateway need not wait for it.
    await lease.announce(signal);
    void lease.keep(finished.signal);
    await Promise.race([follow(kube, router, log, finished.signal), aborted(signal)]);
    signal.throwIfAborted();
    router.phase = 'serving';
    log.info(ports, 'Gateway ready');
    await aborted(signal);
    router.phase = 'stopping';
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await closeInOrder([outside, preview], internal, settings.graceMs ?? GRACE_MS);
    finished.abort();
    await lease?.leave();
    probes?.close();
    router.close();
    kube.close();
  }
}

async function serveHealth(router: Router, address: string, log: Logger): Promise<{ close(): void }> {
  const health = new Health();
  health.set('Gateway', () => (router.phase === 'serving' ? undefined : `it is ${router.phase}`));
  router.counts.register(health.registry);
  const probes = await health.listen(address);
  log.info(`Serving health and metrics at ${probes.address}`);
  return probes;
}

function advertisedHost({ bind, advertise = bind }: GatewaySettings): string {
  if (advertise === '0.0.0.0' || advertise === '::')
    throw new UserError(`With --bind ${bind}, give --advertise: the address at which workers reach this replica.`);
  return isIPv6(advertise) ? `[${advertise}]` : advertise;
}

/** Starts the watches, and resolves once each has its first list. */
async function follow(kube: Kube, { table, backends }: Router, log: Logger, signal: AbortSignal): Promise<void> {
  const trouble = (plural: string): ((error: unknown) => void) => {
    const outage = new Outage(log, `the watch on ${plural}`);
    return (error) => (error === undefined ? outage.recovered() : outage.failed(error));
  };
  const reflectors = [
    new Reflector<System>(kube, systems, {
      trim: (system) => ({
        ...bare(system),
        status: { ...system.status, inventory: undefined, components: undefined },
      }),
      onChange: (before, after) => table.setSystem(before, after),
      onTrouble: trouble(systems.plural),
    }),
    new Reflector<SystemDeployment>(kube, systemDeployments, {
      trim: (version) => ({ ...bare(version), status: undefined }),
      onChange: (before, after) => table.setVersion(before, after),
      onTrouble: trouble(systemDeployments.plural),
    }),
    new Reflector(kube, pods, {
      labelSelector: SYSTEM_LABEL.deployment,
      trim: trimPod,
      onChange: (before, after) => backends.setPod(before, after),
      onTrouble: trouble(pods.plural),
    }),
  ];
  for (const reflector of reflectors) void reflector.run(signal);
  await Promise.all(reflectors.map(({ synced }) => synced));
}

function bare<T extends KubeObject>(object: T): T {
  return { ...object, metadata: { ...object.metadata, managedFields: undefined, annotations: undefined } };
}
