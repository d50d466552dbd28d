// Releases a deleted object that is abandoned, whether or not Windlass and Temporal are running.
import { carryOn, startStep } from '../../controllers/lifecycle.js';
import type { Kind, Managed } from '../../api/kind.js';
import { ALL_KINDS, isDriven } from '../../api/kinds.js';
import { ANNOTATION, FINALIZER } from '../../api/labels.js';
import { isOwnedBy, listObjects } from '../../inspect/list.js';
import { type Found, label } from '../../inspect/target.js';
import { systems } from '../../api/system.js';
import { systemDeployments } from '../../api/system-deployment.js';
import { isReleased } from '../../plan/due.js';
import { messageOf } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { ifFound } from '../../platform/kube/errors.js';
import { pause } from '../../platform/time.js';
import { ownerFor, contextFor } from './as-user.js';
import { warn } from './terminal.js';

/** Windlass has more rights to tidy up with, so it gets the first chance. */
const HEAD_START_MS = 2000;
const LOOKS = 10;

export async function letGo(kube: Kube, target: Found, headStartMs = HEAD_START_MS): Promise<void> {
  const { kind } = target;
  if (!isDriven(kind)) return kind === systemDeployments ? letVersionGo(kube, target) : undefined;
  const held = async (): Promise<Managed | undefined> => {
    const object = await kube.get(kind, target);
    return object && object.metadata.uid === target.uid && !isReleased(kind, object) ? object : undefined;
  };
  for (const deadline = Date.now() + headStartMs; Date.now() < deadline && (await held());) await pause(100);
  if (!(await held())) return;

  await letChildrenGo(kube, target);
  const trouble = await releaseAsWorkflow(kube, kind, target.object).catch(messageOf);
  const left = await held();
  if (!left) return;
  await ownerFor(kube, kind, left).removeFinalizers();
  warn(`What Windlass made for ${label(target)} may be left behind: ${trouble}`);
}

/** Its System's workflow removes its components when it next runs. */
async function letVersionGo(kube: Kube, target: Found): Promise<void> {
  const version = await kube.get(systemDeployments, target);
  if (!version || version.metadata.uid !== target.uid) return;
  const system = await kube.get(systems, { namespace: target.namespace, name: version.spec.system });
  if (system?.status?.release === version.spec.version)
    return warn(`${label(target)} is released, and will go once another version is.`);
  const { resourceVersion, finalizers } = version.metadata;
  const metadata = { resourceVersion, finalizers: finalizers?.filter((name) => name !== FINALIZER.teardown) };
  await ifFound(kube.merge(systemDeployments, target, { metadata }));
}

async function letChildrenGo(kube: Kube, target: Found): Promise<void> {
  if (!target.namespace) return;
  const { objects } = await listObjects(
    kube,
    ALL_KINDS.filter(({ scope }) => scope === 'Namespaced'),
    target.namespace,
  );
  for (const child of objects.filter((one) => isOwnedBy(one, [target]))) {
    await ifFound(kube.merge(child.kind, child, { metadata: { annotations: { [ANNOTATION.abandon]: 'true' } } }));
    await kube.delete(child.kind, child);
    await letGo(kube, child, 0);
  }
}

/** The workflow's own two activities. Their writes are conditional, so a run that wakes up meanwhile does no harm. */
async function releaseAsWorkflow(kube: Kube, kind: Kind, object: Managed): Promise<string> {
  const around = contextFor(kube, kind, object);
  const { namespace, name, uid } = object.metadata;
  const ref = { kind: kind.kind, namespace, name, uid };
  let progress = await carryOn(around, ref);
  for (let looks = 0; looks < LOOKS && progress.state !== 'ended'; looks++) {
    const isDue = progress.state === 'due' && progress.step === 'release';
    if (!isDue) await pause(200);
    progress = await (progress.state === 'due' && isDue ? startStep(around, ref, progress) : carryOn(around, ref));
  }
  return progress.state === 'waiting' ? progress.on : 'its release did not finish';
}
