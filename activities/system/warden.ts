import type { Client } from '@temporalio/client';
import type { Kube } from '../../platform/kube/client.js';
import type { Logger } from '../../platform/log.js';
import { aborted } from '../../platform/time.js';
import type { SystemSettings } from './settings.js';

/** Runs beside each worker, until the signal is aborted. */
export function watchOverSystems(
  _around: { kube: Kube; temporal: Client; settings: SystemSettings; log: Logger },
  signal: AbortSignal,
): Promise<void> {
  return aborted(signal);
}
