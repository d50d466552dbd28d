// How far the waves have got. An application goes ahead once its own dependencies are done, whatever else its wave does.
import type { AppDeployment } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { isDeleted } from '../../api/requests.js';
import { holdsOn } from '../app-deployment/holds.js';
import { type Children, lookupIn, stateOfChild } from './children.js';
import { lookalikes } from './renames.js';
import type { Planned } from './waves.js';
import type { Write } from './writes.js';

export interface Survey {
  /** Holds come first, so that nothing runs an old spec on new outputs. */
  writes: Write[];
  /** The applications that are under way, and those that have failed for good. */
  busy: string[];
  failed: string[];
  /** One is undoing itself, and will then count as failed. */
  failing: boolean;
  /** All are Ready as planned. */
  done: boolean;
  dropped: Children;
}

interface Options {
  /** Missing AppDeployments are created without waiting their turn. They still run in order. */
  allAtOnce?: boolean;
  /** Those that count as done, once they have their spec, whatever their state. */
  isBesideThePoint?: (child: AppDeployment) => boolean;
}

export function survey(waves: Planned[][], children: Children, { allAtOnce, isBesideThePoint }: Options = {}): Survey {
  const lookup = lookupIn(children);
  const wanted = waves.flat().filter(({ action }) => action !== 'remove');
  const unlisted = waves.flat().flatMap(({ action, present }) => (action === 'remove' && present ? [present] : []));
  const ready = new Set<string>();
  const found: Survey = { writes: [], busy: [], failed: [], failing: false, done: false, dropped: new Map(children) };
  const hold = ({ name, present }: Planned): void => {
    if (present && !isDeleted(present) && !holdsOn(present).includes('order'))
      found.writes.unshift({ name, present, held: true });
  };

  for (const planned of wanted) {
    const { name, action, spec, present } = planned;
    const isItsTurn = (spec.dependencies ?? []).every((dependency) => ready.has(dependency));
    found.dropped.delete(name);
    if (!present) {
      if (isItsTurn || allAtOnce) found.writes.push(creation(planned, unlisted));
    } else if (isDeleted(present)) {
      found.busy.push(name);
    } else if (!isItsTurn) {
      if (action === 'change') hold(planned);
    } else if (action === 'change' || holdsOn(present).includes('order')) {
      found.writes.push({ name, present, spec: action === 'change' ? spec : undefined, held: false });
    } else {
      const state = isBesideThePoint?.(present) ? 'ready' : stateOfChild(present, lookup);
      if (state === 'ready') ready.add(name);
      else found[state === 'failed' ? 'failed' : 'busy'].push(name);
      found.failing ||= state === 'failing';
    }
  }

  // If a crash came between two edits, what depends on both would run after the first alone. So the others are held first.
  const [, ...later] = found.writes.filter(({ held }) => held === false);
  const unheld = later.filter(({ present }) => present && !holdsOn(present).includes('order'));
  if (unheld.length > 0) found.writes = unheld.map(({ name, present }) => ({ name, present, held: true }));

  found.done = ready.size === wanted.length;
  const wouldFollow = ({ action, spec }: Planned): boolean => action === 'remove' && Boolean(spec.dependencies?.length);
  if (!found.done) waves.flat().filter(wouldFollow).forEach(hold);
  return found;
}

function creation({ name, appDeployment, spec }: Planned, dropped: AppDeployment[]): Write {
  const uids = lookalikes(spec, dropped).map(({ metadata }) => metadata.uid);
  return { name, appDeployment, spec, annotations: uids.length > 0 ? { [ANNOTATION.mayReplace]: uids.join() } : {} };
}
