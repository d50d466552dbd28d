// Finds the object that a Runnable's selector asks for, as the Runnable's account.
import type { KubeObject } from '../../api/objects.js';
import type { Runnable, Selection } from '../../api/runnable.js';
import { Problem } from '../../plan/problem.js';
import { checkSelector, selectAmong, selectionSource } from '../../plan/runnable/selection.js';
import type { StampingInput } from '../../plan/stamping/input.js';
import type { Owner } from '../owner.js';
import { refusalOf, StepFault } from '../stamping/fault.js';
import { StampClient } from '../stamping/site.js';

interface Selected {
  selected?: KubeObject;
  /** For the watcher. Absent if the kind could not be listed. */
  selection?: Selection;
  problem?: Problem | StepFault;
}

export async function select(owner: Owner<Runnable>, stamping: StampingInput): Promise<Selected> {
  const runnable = owner.object;
  if (!runnable.spec.selector) return {};
  const site = new StampClient(owner, stamping);
  try {
    const { namespaced, ...served } = await site.requireKind(checkSelector(runnable.spec.selector));
    const resource: Selection['resource'] = { ...served, scope: namespaced ? 'Namespaced' : 'Cluster' };
    const { namespace, labelSelector } = selectionSource(runnable, resource);
    const find = async (): Promise<ReturnType<typeof selectAmong>> =>
      selectAmong(runnable, stamping, await site.kube.list<KubeObject>(resource, { namespace, labelSelector }));
    const { seen, ...found } = await find();
    const unwatched = (await site.watchRefusal(resource)) === undefined ? undefined : true;
    if (unwatched) owner.waits.probe([runnable.metadata.uid, seen], seen, async () => (await find()).seen);
    return { ...found, selection: { resource, seen, unwatched } };
  } catch (error) {
    if (error instanceof Problem || error instanceof StepFault) return { problem: error };
    return { problem: refusalOf(owner.waits, error, 'its kind cannot be listed', false) };
  }
}
