import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import type { Operation } from '../../api/operation.js';
import { pendingRetry } from '../../api/requests.js';
import type { ObjectReader } from '../object-reader.js';
import { childrenOf } from './children.js';
import { expiryOf } from './expiry.js';
import { nextMove } from './next-move.js';
import { type Planned as Change, planWaves, removalWaves } from './waves.js';
import type { Planned } from '../preview.js';
import { Problem } from '../problem.js';
import { acceptRetry } from '../work.js';
import { simulate } from '../app-deployment/preview.js';

export function previewOperation(applied: Operation, reader: ObjectReader): Planned[] {
  const object = structuredClone(applied);
  const isRetried = pendingRetry(object) !== undefined;
  acceptRetry(object, (object.status ??= {}));
  const present = reader.all({ resource: appDeployments, namespace: object.metadata.namespace });
  const expired = reader.hasPassed(expiryOf(object) ?? Infinity);
  if (expired) {
    const removals = removalsOf(object, removalWaves(childrenOf(object, present)), 0, 'the Operation has expired');
    return [...removals, { object, action: 'stall', what: '-', why: 'It has expired. Move its ttl or expireAt' }];
  }
  try {
    const waves = planWaves(object, present);
    const move = nextMove(object, { appDeployments: present, expired });
    if (move.to !== 'rest' || move.report.state === 'ready') return stepsOf(object, waves, isRetried);
    return [
      { object, action: move.report.state === 'stalled' ? 'stall' : 'wait', what: '-', why: move.report.message },
    ];
  } catch (error) {
    if (error instanceof Problem) return [{ object, action: 'stall', what: '-', why: error.message }];
    throw error;
  }
}

function stepsOf(object: Operation, waves: Change[][], isRetried: boolean): Planned[] {
  const staying = waves.flat().filter(({ action }) => action !== 'remove');
  const inTermsOfApplications = (text = ''): string =>
    staying.reduce((said, { appDeployment, name }) => said.replaceAll(appDeployment, name), text);
  const provisions = simulate(
    staying.map((change) => asWritten(object, change, isRetried)),
    [],
  ).map((planned, index): Planned => {
    const what = staying[index]?.name ?? '';
    const jobs = (): ReturnType<NonNullable<Planned['jobs']>> =>
      (planned.jobs?.() ?? []).map((order) => ({
        ...order,
        field: order.field.replace('spec.', `spec.applications[${what}].`),
      }));
    return { ...planned, object, what, why: inTermsOfApplications(planned.why), jobs };
  });
  const last = Math.max(0, ...provisions.map(({ order = 0 }) => order));
  return [...provisions, ...removalsOf(object, waves, last, 'it is no longer listed')];
}

function removalsOf(object: Operation, waves: Change[][], after: number, why: string): Planned[] {
  return waves
    .filter((wave) => wave[0]?.action === 'remove')
    .flatMap((wave, index) =>
      wave.map(({ name }): Planned => ({ object, action: 'remove', what: name, why, order: after + index + 1 })),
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
