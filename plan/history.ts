// The list of an object's last revisions. Each names the ControllerRevision that holds its spec.
import type { Report } from '../api/conditions.js';
import type { Managed } from '../api/kind.js';
import { isDeleted } from '../api/requests.js';
import type { Change } from '../api/schema.js';
import { excerpt } from '../api/text.js';
import type { HistoryEntry } from '../api/workflows.js';
import { listSome } from './problem.js';

const DEFAULT_LIMIT = 10;
const MESSAGE_LENGTH = 400;

/**
 * The part of a revision that a rollback needs. A revision that is there to undo a step holds the large fields at its top
 * level, and `spec` has only the others. Without `spec`, the others are not part of the history.
 */
export interface RecordedSpec {
  spec?: object;
  provision?: unknown;
  teardown?: unknown;
  applications?: unknown;
}

export function specFrom({ spec, provision, teardown, applications }: RecordedSpec, current: object): object {
  return {
    ...(spec ?? current),
    ...(provision ? { provision, teardown } : {}),
    ...(applications ? { applications } : {}),
  };
}

const WITH_HISTORY = ['AppDeployment', 'Operation', 'ClusterProvider', 'ServiceProvider', 'PlatformService', 'App'];

export function hasHistory({ kind }: Managed): boolean {
  return WITH_HISTORY.includes(kind);
}

export function lastChange({ status }: Managed): Change | undefined {
  return status?.history?.at(-1);
}

/** Call it before `lastGoodRevision` moves on. Another attempt at the last change adds no entry. */
export function recordChange(object: Managed, details: Pick<Change, 'revision' | 'cause' | 'approvedBy'>): void {
  const status = (object.status ??= {});
  const { generation } = object.metadata;
  const history = status.history ?? [];
  const last = history.at(-1);
  if (last && last.revision === details.revision) return void (last.generation = generation);
  if (last) last.outcome ??= last.revision === status.lastGoodRevision ? 'Succeeded' : 'Superseded';
  history.push({ number: (last?.number ?? 0) + 1, generation, time: new Date().toISOString(), ...details });
  const { revisionHistoryLimit = DEFAULT_LIMIT } = object.spec as { revisionHistoryLimit?: number };
  status.history = revisionHistoryLimit > 0 ? history.slice(-revisionHistoryLimit) : undefined;
}

/** What was provisioned before it had a history is its first entry, so that the next change can be rolled back. */
export function seedHistory({ status }: Managed): void {
  if (status?.lastGoodRevision)
    status.history ??= [{ number: 1, revision: status.lastGoodRevision, outcome: 'Succeeded' }];
}

/** A success is final. A failure is not, since a retry may follow. */
export function recordOutcome(object: Managed, { state, message }: Report): void {
  const last = lastChange(object);
  if (last?.generation !== object.metadata.generation || last.outcome === 'Succeeded' || isDeleted(object)) return;
  if (state === 'ready') Object.assign(last, { outcome: 'Succeeded', message: undefined });
  if (state === 'stalled') Object.assign(last, { outcome: 'Failed', message: excerpt(message, MESSAGE_LENGTH) });
  if (state === 'reconciling') last.outcome = last.message = undefined;
}

export function revisionsInHistory({ status }: Managed): string[] {
  return (status?.history ?? []).flatMap(({ revision }) => revision ?? []);
}

export function describeChange({ number, cause, changed }: HistoryEntry): string {
  const parts = [
    ...(changed?.length ? [`Changed ${listSome(changed)}`] : []),
    ...(cause ? [`Ran because ${cause}`] : []),
  ];
  return (
    parts.join('. ') || (changed ? 'The same spec' : number === 1 ? 'The first spec on record' : 'Changed the spec')
  );
}
