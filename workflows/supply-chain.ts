import type { ObjectRef } from '../api/workflows.js';
import { lifecycle } from './lifecycle.js';

/**
 * Each look stamps every step whose inputs are there, and reads the outputs that let the next ones follow. The run stays
 * open while a step is under way, and ends when the Workload is Ready or has failed. A chain itself is only checked.
 */
export function runSupplyChain(ref: ObjectRef): Promise<string> {
  const summary = ref?.kind === 'Workload' ? 'Stamp the steps whose inputs are there' : 'Check its steps and templates';
  return lifecycle(ref, (run) => run.prepare(summary));
}
