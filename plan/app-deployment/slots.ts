// The queue of a concurrency group. It follows from the members' status, and says only whose turn it is.
import type { AppDeployment } from '../../api/app-deployment.js';
import type { Slot } from '../../api/safe-changes.js';
import { listSome, NAMED_AT_MOST } from '../problem.js';

/** How one member sees its group. */
export interface Queue {
  limit: number;
  holders: string[];
  isTurn: boolean;
  /** So many are ahead that it is not told each time a slot changes hands. */
  isFarBack: boolean;
}

export const QUEUE_FRONT = 20;

/** An object whose group has been edited is in both, until its Job has ended. */
export function groupsOf({ spec, status }: AppDeployment): string[] {
  return [...new Set([spec.concurrency?.group, status?.slot?.group])].filter((group) => group !== undefined);
}

export function jobsStarted({ status }: AppDeployment): number {
  return Object.values(status?.jobCounts ?? {}).reduce((sum, count) => sum + count, 0);
}

/** The place that it has taken for its next Job. */
export function nextSlot(app: AppDeployment): Slot | undefined {
  const slot = app.status?.slot;
  return slot?.jobs === jobsStarted(app) && slot.group === app.spec.concurrency?.group ? slot : undefined;
}

export function hasSlot({ status }: AppDeployment): boolean {
  return Boolean(status?.slot?.held ?? status?.work?.job);
}

export function limitOf(group: string, members: AppDeployment[]): number {
  return Math.min(
    ...members.map(({ spec }) => (spec.concurrency?.group === group ? spec.concurrency.limit : Infinity)),
  );
}

/** Undos first, and then in order of arrival. */
function rank({ metadata, status }: AppDeployment): string {
  return `${status?.slot?.isUndo ? 0 : 1} ${status?.slot?.since} ${metadata.name}`;
}

export function waitersOf(members: AppDeployment[]): AppDeployment[] {
  const waiting = members.filter((member) => member.status?.slot && !hasSlot(member));
  return waiting.sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

/** One that has no place yet is taken to join at the back. */
export function queueOf(app: AppDeployment, group: string, members: AppDeployment[]): Queue {
  const others = members.filter(({ metadata }) => metadata.name !== app.metadata.name);
  const limit = limitOf(group, [app, ...others]);
  const holders = others.filter(hasSlot).map(({ metadata }) => metadata.name);
  const own = nextSlot(app) && rank(app);
  const ahead = others.filter((other) => other.status?.slot && !hasSlot(other) && (!own || rank(other) < own)).length;
  const isTurn = holders.length + ahead < limit;
  return { limit, holders: holders.sort().slice(0, NAMED_AT_MOST + 1), isTurn, isFarBack: ahead >= QUEUE_FRONT };
}

export function describeQueue(group: string, { limit, holders, isFarBack }: Queue): string {
  const slots = limit === 1 ? 'the slot' : `one of the ${limit} slots`;
  const wait = `Waiting for ${slots} of group ${group}${isFarBack ? `, behind ${QUEUE_FRONT} or more others` : ''}`;
  if (holders.length === 0) return `${wait}. Others came first`;
  return `${wait}. ${isFarBack ? 'Last seen held' : 'Held'} by ${listSome(holders)}`;
}
