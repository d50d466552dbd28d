import { type AppDeployment, appDeployments } from '../../api/app-deployment.js';
import type { Operation } from '../../api/operation.js';
import type { Lookout } from '../lookout.js';
import { expiryOf } from '../operation/expiry.js';
import { nextMove } from '../operation/next-move.js';
import { type Planned as Change, planWaves } from '../operation/waves.js';
import type { Planned } from '../preview.js';
import { Problem } from '../problem.js';
import { acceptRetry } from '../work.js';
import { rehearse } from './app-deployment.js';

function preview(applied: Operation, world: Lookout): Planned[] {
  const object = structuredClone(applied);
  acceptRetry(object, (object.status ??= {}));
  const present = world.all({ resource: appDeployments, namespace: object.metadata.namespace });
  const expired = world.hasPassed(expiryOf(object) ?? Infinity);
  if (expired) return [{ object, action: 'remove', what: 'everything', why: 'it has expired', order: 1 }];
  try {
    const waves = planWaves(object, present);
    const move = nextMove(object, { appDeployments: present, expired });
    if (move.to !== 'rest' || move.report.state === 'ready') return stepsOf(object, waves);
    return [
      { object, action: move.report.state === 'stalled' ? 'stall' : 'wait', what: '-', why: move.report.message },
    ];
  } catch (error) {
    if (error instanceof Problem) return [{ object, action: 'stall', what: '-', why: error.message }];
    throw error;
  }
}

function stepsOf(object: Operation, waves: Change[][]): Planned[] {
  const staying = waves.flat().filter(({ action }) => action !== 'remove');
  const inTermsOfApplications = (text = ''): string =>
    staying.reduce((said, { appDeployment, name }) => said.replaceAll(appDeployment, name), text);
  const provisions = rehearse(
    staying.map((change) => asWritten(object, change)),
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
  const removals = waves
    .filter((wave) => wave[0]?.action === 'remove')
    .flatMap((wave, index) =>
      wave.map(({ name }): Planned => ({
        object,
        action: 'remove',
        what: name,
        why: 'it is no longer listed',
        order: last + index + 1,
      })),
    );
  return [...provisions, ...removals];
}

/** The Operation goes on, so it will ask an application that has failed to try again. */
function asWritten(
  { metadata: { namespace } }: Operation,
  { action, present, spec, appDeployment: name }: Change,
): AppDeployment {
  const { apiVersion, kind } = appDeployments;
  if (action === 'add' || !present)
    return { apiVersion, kind, metadata: { namespace, name, uid: '', resourceVersion: '', generation: 1 }, spec };
  return {
    ...present,
    spec: action === 'keep' ? present.spec : spec,
    status: { ...present.status, failure: undefined },
  };
}

export function previewOperations(applied: Operation[], world: Lookout): Planned[] {
  return applied.flatMap((operation) => preview(operation, world));
}
