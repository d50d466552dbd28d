import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import { digest } from '../../api/digest.js';
import { ANNOTATION } from '../../api/labels.js';
import { type Operation, operations } from '../../api/operation.js';
import { pendingRetry } from '../../api/requests.js';
import type { ObjectReader } from '../object-reader.js';
import { findFault } from './applications.js';
import { childrenOf } from './children.js';
import { refusalToRemove, retentions } from './deletion-policy.js';
import { lookalikes, renames } from './renames.js';
import { written } from './writes.js';
import { whyRetained } from '../app-deployment/deletion-policy.js';
import { expiryOf } from './expiry.js';
import { nextMove } from './next-move.js';
import { type Planned as Change, planWaves, removalWaves } from './waves.js';
import type { Action, Planned } from '../preview.js';
import { Problem } from '../problem.js';
import { acceptRetry } from '../work.js';
import { simulate } from '../app-deployment/preview.js';
import { hasTeardown } from '../step-types/order.js';

/** What an Operation would do with its AppDeployments. */
interface Intent {
  object: Operation;
  waves: Change[][];
  /** Those that it would keep, change or add, as they would be written. */
  written: AppDeployment[];
  /** What there is to say in place of its steps, if it would take none. */
  instead?: Planned[];
}

/** A namespace's Operations and AppDeployments are played forward together, since one can depend on an application. */
export function previewJobKinds(applied: (Operation | AppDeployment)[], reader: ObjectReader): Planned[] {
  return [...new Set(applied.map(({ metadata }) => metadata.namespace))].flatMap((namespace) => {
    const here = applied.filter(({ metadata }) => metadata.namespace === namespace);
    const stored = reader.all({ resource: appDeployments, namespace });
    const renamed = here.filter(isOperation).flatMap((operation) => renamesOf(operation, stored));
    const present = stored.map((app) => renamed.find(({ before }) => before === app)?.after ?? app);
    const intents = here.filter(isOperation).map((operation) => intentOf(operation, present, reader));
    const plain = here.filter((object): object is AppDeployment => !isOperation(object));
    const planned = simulate([...plain, ...intents.flatMap((intent) => intent.written)], present);
    const theirs = new Set(intents.flatMap(({ waves }) => waves.flat().map(({ appDeployment }) => appDeployment)));
    const others = planned.filter(({ object }) => !theirs.has(object.metadata.name));
    return [
      ...renamed.map(({ step }) => step),
      ...intents.flatMap((intent) => intent.instead ?? stepsOf(intent, planned)),
      ...others.map((one) => ({ ...one, why: intents.reduce(withFullNames, one.why) })),
    ];
  });
}

function isOperation(object: Operation | AppDeployment): object is Operation {
  return object.kind === operations.kind;
}

function renamesOf(
  object: Operation,
  stored: AppDeployment[],
): { before?: AppDeployment; after: AppDeployment; step: Planned }[] {
  return (findFault(object) ? [] : renames(childrenOf(object, stored), object.spec.applications)).map((write) => ({
    before: write.present,
    after: written(object, write),
    step: { object, action: 'reuse', what: write.from, why: `it is renamed to ${write.name}` },
  }));
}

function intentOf(applied: Operation, present: AppDeployment[], reader: ObjectReader): Intent {
  const object = structuredClone(applied);
  // In a namespace that is still to be created, no dry run has given it the UID that names its AppDeployments.
  object.metadata.uid ||= digest(object.metadata.name, 32);
  const isRetried = pendingRetry(object) !== undefined;
  acceptRetry(object, (object.status ??= {}));
  const halt = (action: Action, why: string, before: Planned[] = []): Intent => ({
    object,
    waves: [],
    written: [],
    instead: [...before, { object, action, what: '-', why }],
  });
  const expired = reader.hasPassed(expiryOf(object) ?? Infinity);
  if (expired) {
    const children = childrenOf(object, present);
    const refusal = refusalToRemove(object, children, 'It has expired');
    if (refusal) return halt('stall', refusal.message);
    const removals = removalsOf(object, removalWaves(children), 0, 'the Operation has expired');
    return halt('stall', 'It has expired. Move its ttl or expireAt', removals);
  }
  try {
    const waves = planWaves(object, present);
    const move = nextMove(object, { appDeployments: present, expired });
    if (move.to === 'rest' && move.report.state !== 'ready')
      return halt(move.report.state === 'stalled' ? 'stall' : 'wait', move.report.message);
    return { object, waves, written: staying(waves).map((change) => asWritten(object, change, isRetried)) };
  } catch (error) {
    if (error instanceof Problem) return halt('stall', error.message);
    throw error;
  }
}

function staying(waves: Change[][]): Change[] {
  return waves.flat().filter(({ action }) => action !== 'remove');
}

/** Calls applications by their names, in place of their AppDeployments'. */
function withNames(text: string | undefined, waves: Change[][], prefix = ''): string | undefined {
  return waves.flat().reduce((said, { appDeployment, name }) => said?.replaceAll(appDeployment, prefix + name), text);
}

function withFullNames(text: string | undefined, { object, waves }: Intent): string | undefined {
  return withNames(text, waves, `operation/${object.metadata.name}/`);
}

function stepsOf({ object, waves }: Intent, all: Planned[]): Planned[] {
  const provisions = staying(waves).flatMap(({ name: what, appDeployment }): Planned[] => {
    const planned = all.find((one) => one.object.metadata.name === appDeployment);
    if (!planned) return [];
    const jobs = (): ReturnType<NonNullable<Planned['jobs']>> =>
      (planned.jobs?.() ?? []).map((order) => ({
        ...order,
        field: order.field.replace('spec.', `spec.applications[${what}].`),
      }));
    return [{ ...planned, object, what, why: withNames(planned.why, waves), jobs }];
  });
  const last = Math.max(0, ...provisions.map(({ order = 0 }) => order));
  return [...provisions, ...removalsOf(object, waves, last, 'it is no longer listed')];
}

function removalsOf(object: Operation, waves: Change[][], after: number, why: string): Planned[] {
  const removals = waves.filter((wave) => wave[0]?.action === 'remove');
  const leaving = new Map(removals.flat().flatMap(({ name, present }) => (present ? [[name, present]] : [])));
  const needed = retentions(leaving);
  const added = waves.flat().filter(({ action }) => action === 'add');
  const consequence = (name: string, child: AppDeployment): Pick<Planned, 'why' | 'destructive'> => {
    const retained = whyRetained(child) ?? needed.find((one) => one.name === name)?.annotations?.[ANNOTATION.retained];
    if (retained) return { why: `${why}. It is not torn down, because ${retained}` };
    if (!hasTeardown(child.spec)) return { why };
    const twin = added.find(({ spec }) => lookalikes(spec, [child]).length > 0)?.name;
    const advice = `. This looks like a rename. If it is, give ${twin} previousNames: [${name}]`;
    return { why: why + (twin ? advice : ''), destructive: true };
  };
  return removals.flatMap((wave, index) =>
    wave.map(({ name, present }): Planned => ({
      object,
      action: 'remove',
      what: name,
      order: after + index + 1,
      ...(present && consequence(name, present)),
    })),
  );
}

/** A retry of the Operation is passed on to the applications that have failed. */
function asWritten(
  { metadata: { namespace } }: Operation,
  { action, present, spec, appDeployment: name }: Change,
  isRetried: boolean,
): AppDeployment {
  const { apiVersion, kind } = appDeployments;
  if (action === 'add' || !present)
    return { apiVersion, kind, metadata: { namespace, name, uid: '', resourceVersion: '', generation: 1 }, spec };
  const status = { ...present.status, ...(isRetried && { failure: undefined }) };
  if (action === 'keep') return { ...present, status };
  return { ...present, metadata: { ...present.metadata, generation: present.metadata.generation + 1 }, spec, status };
}
