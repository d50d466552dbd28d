import { join } from 'node:path';
import type { HostSettings } from '../../provisioners/host/settings.js';
import type { GatewayUrls } from '../../api/system.js';
import { startConsole } from '../../console/index.js';
import { type GatewaySettings, runGateway } from '../../gateway/index.js';
import { UserError } from '../../platform/errors.js';
import { createLogger } from '../../platform/log.js';
import type { LogSettings } from '../../platform/settings.js';
import { createNamespace, temporalClient } from '../../platform/temporal.js';
import { aborted } from '../../platform/time.js';
import type { CatalogFlags } from '../app/flags.js';
import { serve } from '../serve/index.js';
import { parseWorkflowTargets } from '../serve/lists.js';
import type { WorkerFlags } from '../settings.js';
import type { SystemDevFlags } from '../system/commands.js';
import { Quickstart } from './quickstart.js';
import { contextTarget, localTarget, type Target } from './target.js';
import { type WelcomeLinks, welcome } from './welcome.js';

export interface DevSettings extends LogSettings, WorkerFlags, HostSettings, SystemDevFlags, CatalogFlags {
  dir: string;
  once?: boolean;
  examples: boolean;
  context?: string;
}

export async function dev(settings: DevSettings, interrupted: AbortSignal): Promise<void> {
  const options = { dir: settings.dir, progress: (line: string) => console.log(line), signal: interrupted };
  try {
    const target = await (settings.context
      ? contextTarget(settings.context, options, settings.examples)
      : localTarget(options, settings));
    await runOn(target, settings, interrupted).finally(() => target.stop());
  } catch (error) {
    if (!interrupted.aborted) throw error;
    if (settings.once) throw new UserError('Interrupted before the quick start had finished.');
  }
}

async function runOn(target: Target, settings: DevSettings, interrupted: AbortSignal): Promise<void> {
  const stopping = new AbortController();
  void aborted(interrupted).then(() => stopping.abort());
  const logFile = join(settings.dir, 'logs', 'windlass.log');
  const log = createLogger(settings, logFile);
  await createTargetNamespaces(target, settings);
  const web = await startConsole({
    kube: target.kube,
    namespace: target.namespace,
    catalog: settings.catalog,
    provisioners: settings,
    onFault: (err) => log.error({ err }, 'The console failed a request'),
  });
  const windlass = serve(
    ['watcher', 'worker'],
    {
      ...settings,
      ...target.account,
      temporalAddress: target.temporal.address,
      temporalNamespace: 'default',
      temporalUi: target.temporal.uiUrl,
      ...(target.gateway && urlsOf(target.gateway)),
    },
    log,
    stopping.signal,
  );
  const parts = [windlass, ...(target.gateway ? [runGateway(target.gateway, log, stopping.signal)] : [])];
  const crashed = target.crashed.then((error) => Promise.reject(new UserError(error.message)));
  try {
    await Promise.race([guide(target, settings, { logFile, consoleUrl: web.url }, stopping.signal), ...parts, crashed]);
  } finally {
    console.log('Stopping');
    stopping.abort();
    web.close();
    await Promise.allSettled(parts);
  }
}

/** The local Temporal starts with only `default`. */
async function createTargetNamespaces({ temporal }: Target, { workflowTargets }: DevSettings): Promise<void> {
  const client = temporalClient({ temporalAddress: temporal.address, temporalNamespace: 'default' });
  for (const { temporalNamespace } of parseWorkflowTargets(workflowTargets, 'default'))
    await createNamespace(client, temporalNamespace);
  await client.connection.close();
}

function urlsOf({ bind, port, previewPort, internalPort }: GatewaySettings): GatewayUrls {
  return {
    gatewayUrl: `http://localhost:${port}`,
    gatewayPreviewUrl: `http://localhost:${previewPort}`,
    gatewayInternalUrl: `http://${bind}:${internalPort}`,
  };
}

async function guide(target: Target, settings: DevSettings, places: WelcomeLinks, signal: AbortSignal): Promise<void> {
  const quickstart = new Quickstart(target.kube, target.namespace, signal);
  if (settings.examples) console.log('Applying examples/quickstart');
  const ready = settings.examples && (await quickstart.apply());
  console.log(welcome(target, places, settings.examples && !settings.once));
  if (!settings.once) {
    console.log('Press Ctrl-C to stop.\n');
    return aborted(signal);
  }
  console.log('Deleting the quick start');
  await quickstart.delete();
  if (!ready) throw new UserError('The quick start did not become Ready.');
}
