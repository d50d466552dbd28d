// Gives out the slots of a concurrency group. Its roster lists who may hold one, and its resourceVersion settles any race.
// An entry counts only while its holder's status names it, so the write that records a Job's result also frees the slot.
// The roster is a ControllerRevision, because a right over all Leases would cover those of the control plane.
import { randomBytes } from 'node:crypto';
import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { ANNOTATION, MANAGED_BY_WINDLASS } from '../../api/labels.js';
import { type ControllerRevision, controllerRevisions, pods } from '../../api/objects.js';
import type { Progress } from '../../api/progress.js';
import type { Slot } from '../../api/safe-changes.js';
import { working } from '../../plan/app-deployment/reports.js';
import {
  describeQueue,
  groupsOf,
  jobsStarted,
  limitOf,
  nextSlot,
  type Queue,
  queueOf,
} from '../../plan/app-deployment/slots.js';
import { isLive } from '../../plan/jobs/pods.js';
import { ignoring, isAlreadyExists } from '../../platform/kube/errors.js';
import { listChildren } from '../children.js';
import { lookAgain, waiting } from '../progress.js';
import type { AppOwner } from './neighbours.js';

interface Entry {
  name: string;
  /** Of the holder's `status.slot`. */
  id: string;
}

interface Holders {
  roster: ControllerRevision | undefined;
  entries: Entry[];
  limit: number;
}

const rosterName = (group: string): string => `windlass-group-${group}`;

/** Undefined once the object has a slot for its next Job, or needs none. `hinted` is the watcher's view of the queue. */
export async function awaitSlot(owner: AppOwner, isUndo: boolean, hinted?: Queue): Promise<Progress | undefined> {
  const { object: app, status } = owner;
  const group = app.spec.concurrency?.group;
  if (!group) return undefined;
  const place = { id: randomBytes(6).toString('hex'), group, since: new Date().toISOString(), jobs: jobsStarted(app) };
  const slot: Slot = (status.slot = { ...(nextSlot(app) ?? place), isUndo: isUndo || undefined });
  if (slot.held) return undefined;
  await owner.save();

  const queue = hinted ?? queueOf(app, group, await listMembers(owner, group));
  const holders = await readHolders(owner, group);
  // An activity that crashed may have got as far as the roster.
  if (!holders.entries.some(({ id }) => id === slot.id)) {
    const limit = Math.min(queue.limit, holders.limit);
    const names = holders.entries.map(({ name }) => name).sort();
    if (!queue.isTurn) return waitInQueue(owner, group, queue);
    if (names.length >= limit) {
      const read = async (): Promise<unknown> => readHolders(owner, group).then((now) => [now.entries, now.limit]);
      owner.waits.probe([owner.home, group], [holders.entries, holders.limit], read);
      return waitInQueue(owner, group, { ...queue, limit, holders: names });
    }
    if (!(await enter(owner, group, holders, { name: owner.ref.name, id: slot.id }))) return lookAgain();
  }
  slot.held = true;
  return undefined;
}

async function waitInQueue(owner: AppOwner, group: string, queue: Queue): Promise<Progress> {
  const wait = await waiting(owner, working(owner.object, describeQueue(group, queue), 'WaitingForSlot'));
  // At its turn it waits on a probe, which a worker's death would take with it.
  return { ...wait, isWatched: !queue.isTurn };
}

async function listMembers({ kube, home }: AppOwner, group: string): Promise<AppDeployment[]> {
  return (await kube.list(appDeployments, { namespace: home })).filter((app) => groupsOf(app).includes(group));
}

async function readHolders(owner: AppOwner, group: string): Promise<Holders> {
  const { kube, home } = owner;
  const roster = await kube.get(controllerRevisions, owner.beside(rosterName(group)));
  const listed = JSON.parse(roster?.metadata.annotations?.[ANNOTATION.holders] ?? '[]') as Entry[];
  const [entries, members]: [Entry[], AppDeployment[]] = [[], []];
  for (const entry of listed) {
    const holder = await kube.get(appDeployments, owner.beside(entry.name));
    if (holder) members.push(holder);
    // The pods of one that was abandoned, or removed by force, can outlast it.
    const ref = { kind: appDeployments.kind, namespace: home, name: entry.name };
    const holds = holder
      ? holder.status?.slot?.id === entry.id
      : (await listChildren({ kube, ref, home }, pods)).some(isLive);
    if (holds) entries.push(entry);
  }
  return { roster, entries, limit: limitOf(group, members) };
}

/** Resolves to false if another has created the roster first. Any other race is a conflict, after which the look is repeated. */
async function enter(owner: AppOwner, group: string, { roster, entries }: Holders, entry: Entry): Promise<boolean> {
  const annotations = { [ANNOTATION.holders]: JSON.stringify([...entries, entry]) };
  try {
    await (roster
      ? owner.records.replace(controllerRevisions, { ...roster, metadata: { ...roster.metadata, annotations } })
      : owner.records.create(controllerRevisions, {
          metadata: { ...owner.beside(rosterName(group)), labels: MANAGED_BY_WINDLASS, annotations },
          revision: 0,
          data: {},
        }));
    return true;
  } catch (error) {
    if (isAlreadyExists(error)) return false;
    throw error;
  }
}

/** A roster that lists no holder is made again when it is needed. */
export async function removeIdleRoster(owner: AppOwner): Promise<void> {
  const group = owner.object.spec.concurrency?.group;
  const { roster, entries } = group ? await readHolders(owner, group) : {};
  if (!roster || entries?.length) return;
  const { uid, resourceVersion } = roster.metadata;
  await ignoring(
    owner.kube.delete(controllerRevisions, roster.metadata, { preconditions: { uid, resourceVersion } }),
    409,
  );
}
