// The objects of a manifests step once they exist: their outputs, and how the watcher tells that one has changed.
import type { AppDeployment, AppDeploymentStatus } from '../../api/app-deployment.js';
import { digest } from '../../api/digest.js';
import { LABEL } from '../../api/labels.js';
import { accountUser } from '../../api/names.js';
import { type KubeObject, resource } from '../../api/objects.js';
import { isDeleted, isSuspended } from '../../api/requests.js';
import type { InventoryEntry } from '../../api/schema.js';
import { holdsOn } from '../app-deployment/holds.js';
import type { Outputs } from '../app-deployment/outputs.js';
import { drift, entryKey, fingerprint } from '../inventory.js';
import type { ObjectReader, Source } from '../object-reader.js';
import { attempt, Problem } from '../problem.js';
import { findOne } from '../stamping/path.js';
import { whyUnready } from './readiness.js';

/** What the objects are marked with. It is not AppDeployment, or a Job among them would pass for one of Windlass's own. */
export const OWNER_KIND = 'AppDeploymentManifests';

type Kept = NonNullable<AppDeploymentStatus['kept']>;

export interface Reading {
  values: Outputs;
  /** What is wrong with the first output that is not there. */
  missing?: string;
  /** Changes with the values. The UIDs are its salt, since a value may be a Secret's. */
  seen: string;
}

export function readOutputs(outputs: Kept['outputs'], objects: (KubeObject | undefined)[]): Reading {
  const found = Object.entries(outputs ?? {}).map(([name, { object: key, path }]) => {
    const live = objects.find((one) => one && entryKey({ kind: one.kind ?? '', name: one.metadata.name }) === key);
    const value = live && attempt(() => findOne(path, live));
    const isThere = value !== undefined && value !== null && value !== '' && !(value instanceof Problem);
    const isEncoded = live?.kind === 'Secret' && typeof value === 'string' && /^\W*data\b/.test(path);
    const lack = `${key} has nothing at ${path} for the output ${name}${value instanceof Problem ? ` (${value.message})` : ''}`;
    return { name, uid: live?.metadata.uid, ...(isThere ? { value: isEncoded ? decode(value) : value } : { lack }) };
  });
  return {
    values: Object.fromEntries(found.flatMap((one) => ('value' in one ? [[one.name, one.value]] : []))),
    missing: found.flatMap((one) => ('lack' in one ? one.lack : []))[0],
    seen: digest(found),
  };
}

function decode(base64: string): string {
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}

/** Whether the objects of its last good provision are to be put back when they change. */
export function isKeeping(app: AppDeployment): boolean {
  const { kept, appliedInput, work } = app.status ?? {};
  const isPaused = isDeleted(app) || isSuspended(app) || holdsOn(app).includes('suspended');
  return Boolean(kept && appliedInput) && !work?.job && !isPaused;
}

export interface ObjectNews {
  /** Worth a look at once. */
  urgent?: unknown;
  /** Any other change while an attempt is under way. These are bunched, since a status can change all the time. */
  minor?: string;
}

/** Empty while its objects are as status has them. */
export function objectNews(app: AppDeployment, reader: ObjectReader): ObjectNews {
  const { kept, inventory = [], work } = app.status ?? {};
  const isUnderWay = work?.job?.type === 'manifests';
  if (!kept || !(isUnderWay || isKeeping(app))) return {};
  const { namespace } = app.metadata;
  const sourceOf = ({ apiVersion, kind, plural }: InventoryEntry): Source => ({
    resource: resource(apiVersion, kind, plural),
    namespace,
    labelSelector: `${LABEL.ownerKind}=${OWNER_KIND}`,
    as: accountUser({ namespace, name: kept.serviceAccountName }),
  });
  const watched = inventory.filter((entry) => !reader.refusal(sourceOf(entry)));
  const find = (entry: InventoryEntry): KubeObject | undefined => reader.find(sourceOf(entry), entry);
  const objects = watched.map(find);
  if (isUnderWay) {
    const states = objects.map((live) => live && [fingerprint(live), !whyUnready(live)]);
    return {
      urgent: digest(states),
      minor: digest([work.job?.name, objects.map((live) => live?.metadata.resourceVersion)]),
    };
  }
  const { seen } = watched.length === inventory.length ? readOutputs(kept.outputs, objects) : kept;
  const changes = [...drift(watched, find), ...(seen === kept.seen ? [] : [seen])];
  return changes.length > 0 ? { urgent: changes } : {};
}
