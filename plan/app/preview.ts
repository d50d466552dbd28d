// No package is fetched or run for a preview, so it says which provisioners would run, and not what they would apply.
import type { App } from '../../api/app.js';
import { isDeleted } from '../../api/requests.js';
import { nextMove, NOTHING_RELATED } from './next-move.js';
import { documentOf, isSignalled, isUnmanaged, pinnedServices } from './spec.js';
import type { Planned } from '../preview.js';
import { attempt, Problem } from '../problem.js';
import { acceptRetry } from '../work.js';

export function previewApp(applied: App): Planned[] {
  const object = structuredClone(applied);
  const status = (object.status ??= {});
  const whole = (action: Planned['action'], why: string): Planned[] => [{ object, action, what: '-', why }];
  if (isDeleted(object)) return whole('stall', 'It is being deleted');
  if (isUnmanaged(object)) return whole('reuse', 'spec.provisioner is ignore');
  acceptRetry(object, status);
  if (isSignalled(object)) Object.assign(status, { appliedInput: undefined, failure: undefined });

  const move = nextMove(object, { ...NOTHING_RELATED, incoming: status.linkedBy ?? [] });
  if (move.to === 'rest' && move.report.state === 'idle') return whole('wait', move.report.message);
  const runs = move.to === 'run' && (move.step === 'create' || move.step === 'update');
  if (!runs && status.failure) return whole('stall', status.failure.message);
  const planned = attempt(() => (runs ? runsOf(object) : reusesOf(object)));
  return planned instanceof Problem ? whole('stall', planned.message) : planned;
}

function reusesOf(object: App): Planned[] {
  const services = pinnedServices(documentOf(object));
  return services.map(({ service }) => ({ object, action: 'reuse', what: service, why: 'the spec is the same' }));
}

function runsOf(object: App): Planned[] {
  const { packages = [], lastGoodRevision } = object.status ?? {};
  const services = pinnedServices(documentOf(object), lastGoodRevision ? packages : []);
  const runs = services.map(({ service, requested, name, version }): Planned => {
    const isInstalled = packages.some((one) => one.service === service && one.created);
    const action = isInstalled || (lastGoodRevision && packages.length === 0) ? 'update' : 'create';
    return { object, action: 'run', what: service, why: `${action} by ${version ? `${name}@${version}` : requested}` };
  });
  const removals = packages
    .filter(({ service }) => !services.some((one) => one.service === service))
    .reverse()
    .map(({ service }): Planned => ({ object, action: 'remove', what: service, why: 'it is no longer listed' }));
  return [...runs, ...removals].map((planned, index) => ({ ...planned, order: index + 1 }));
}
