// A custom resource with a controller of its own, which notes in the ledger of its namespace what it is asked to do.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { crds } from '../../api/manifests/crds.js';
import { resource } from '../../api/objects.js';
import { Reflector } from '../../platform/kube/reflector.js';
import { until } from '../support/until.js';

export const gadgets = resource('example.com/v1', 'Gadget');

export async function installGadgets(kube) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }];
  const spec = { group: 'example.com', scope: 'Namespaced', names: { kind: 'Gadget', plural: 'gadgets' }, versions };
  await kube.apply(crds, { metadata: { name: 'gadgets.example.com' }, spec });
  await until('Gadgets to be served', () => kube.discover(gadgets.apiVersion, gadgets.kind));
}

/** `given` is put into the spec, and `value` of the status follows from it and from `step`. */
export function gadget(name: string, step: string, { fails = false, given = '' } = {}) {
  const { apiVersion, kind } = gadgets;
  return { apiVersion, kind, metadata: { name, finalizers: ['example.com/gadget'] }, spec: { step, fails, given } };
}

/** It takes one thing at a time for each Gadget, and waits while the file `hold.<name>.<step>` exists. */
export function runGadgets({ kube, dir }, signal: AbortSignal) {
  const queues = new Map<string, Promise<unknown>>();
  const carryOut = async ({ metadata, spec }) => {
    const { namespace, name, generation, deletionTimestamp } = metadata;
    const [step, fails] = deletionTimestamp ? ['down', false] : [spec.step, spec.fails];
    const note = (event) => appendFileSync(join(dir, namespace, 'ledger'), `${name} ${step} ${event}\n`);
    note('began');
    await until(
      'the hold to end',
      () => signal.aborted || !existsSync(join(dir, namespace, `hold.${name}.${step}`)),
      Infinity,
    );
    note(fails ? 'failed' : 'ok');
    const conditions = [{ type: fails ? 'Stalled' : 'Ready', status: 'True', message: fails ? 'no room' : '' }];
    const status = { observedGeneration: generation, conditions, value: `${name}:${step}(${spec.given})` };
    await (deletionTimestamp
      ? kube.merge(gadgets, metadata, { metadata: { finalizers: null } })
      : kube.merge(gadgets, metadata, { status }, 'status'));
  };
  const reflector = new Reflector(kube, gadgets, {
    onChange(before, after) {
      if (
        !after ||
        (before?.metadata.uid === after.metadata.uid && before.metadata.generation === after.metadata.generation)
      )
        return;
      const { uid } = after.metadata;
      queues.set(
        uid,
        Promise.resolve(queues.get(uid))
          .then(() => carryOut(after))
          .catch(console.error),
      );
    },
  });
  void reflector.run(signal);
  return reflector.synced;
}
