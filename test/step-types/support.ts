// What lies outside Windlass for the two step types, and applications of each type that write to one ledger.
import { join } from 'node:path';
import { createNamespace } from '../../platform/temporal.js';
import { Ledger } from '../faults/rig/ledger.js';
import { Command, ROOT } from '../support/command.js';
import { grantAll } from '../support/rights.js';
import type { Sandbox } from '../support/sandbox.js';
import type { Stack } from '../support/stack.js';
import { gadget, installGadgets, runGadgets } from './gadgets.js';

export async function startWorker({ cluster, dir, processes, temporal }: Stack, script: string) {
  await createNamespace(temporal, 'platform');
  const env = { TEMPORAL_ADDRESS: cluster.temporal.address, LEDGERS: dir };
  const worker = new Command(process.execPath, [join(ROOT, script)], { env });
  processes.push(worker);
  await worker.says(/polling/i);
  return worker;
}

const started = new WeakMap<Stack, Promise<unknown>>();

/** Starts the team's worker and the Gadgets' controller, once for each stack, and lets `default` apply anything. */
export async function prepare(box: Sandbox) {
  const { stack } = box;
  const gadgets = () => installGadgets(stack.kube).then(() => runGadgets(stack, stack.stopped));
  if (!started.has(stack))
    started.set(stack, Promise.all([startWorker(stack, 'test/step-types/team/worker.js'), gadgets()]));
  await Promise.all([started.get(stack), grantAll(box.kube, box.namespace)]);
  return new Ledger(box);
}

export const TYPES = ['job', 'manifests', 'workflow'] as const;

/** Its output `value` is `<name>:<step>(<the values of its dependencies>)`, whatever its type. */
export function stepOf(box: Sandbox, type: string, name: string, { step = 'up', fails = false, needs = [] } = {}) {
  const shared = { dependencies: needs, retry: { attempts: 1, initialBackoff: '100ms' } };
  if (type === 'workflow')
    return { ...shared, workflow: { target: 'team', provision: 'up', teardown: 'down', input: { name, step, fails } } };
  if (type === 'manifests') {
    const given = needs
      .toSorted()
      .map((one) => `$(deps.${one}.outputs.value)$`)
      .join();
    const outputs = { value: { object: `Gadget/${name}`, path: '.status.value' } };
    return { ...shared, manifests: { objects: [gadget(name, step, { fails, given })], outputs } };
  }
  const given = needs
    .toSorted()
    .map((one) => `$DEP_${one.toUpperCase()}_VALUE`)
    .join();
  const script = `printf '{"value": "${name}:${step}(%s)"}' "${given}" > /dev/termination-log`;
  const ledger = new Ledger(box);
  return { ...shared, provision: ledger.job(name, step, { fails, script }), teardown: ledger.job(name, 'down') };
}
