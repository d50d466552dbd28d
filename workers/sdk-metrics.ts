import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { TelemetryOptions } from '@temporalio/worker';
import type { Health } from '../platform/health.js';

/** The SDK serves its metrics on a port of its own. That stays on loopback, and they are passed on with ours. */
export async function sdkMetrics(health: Health): Promise<TelemetryOptions['metrics']> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const bindAddress = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
  await once(probe.close(), 'close');
  health.exporters.push(async () => (await fetch(`http://${bindAddress}/metrics`)).text());
  return { prometheus: { bindAddress, countersTotalSuffix: true, unitSuffix: true, useSecondsForDurations: true } };
}
