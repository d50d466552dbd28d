import type { Provider } from '../../api/provider.js';
import type { Planned } from '../preview.js';
import { hasFailed, isIgnored, nextMove } from './next-move.js';
import { digestsOf, initOrder } from './workloads.js';
import { acceptRetry } from '../work.js';

export function previewProvider(applied: Provider): Planned[] {
  const object = structuredClone(applied);
  const status = (object.status ??= {});
  const step = (what: string, rest: Omit<Planned, 'object' | 'what'>): Planned => ({ object, what, ...rest });
  if (isIgnored(object)) return [step('init', { action: 'wait', why: 'openmcp.cloud/operation is ignore' })];
  if (!status.settings)
    return ['init', 'rollout'].map((what, index) => step(what, { action: 'run', order: index + 1, why: 'it is new' }));

  acceptRetry(object, status);
  const first = nextMove(object);
  if (first.to === 'rest') return [step('init', { action: 'wait', why: first.report.message })];
  if (first.to === 'stop' || first.to === 'release')
    return [step('init', { action: 'stall', why: 'It is being deleted' })];
  if (hasFailed(object)) return [step(status.failure?.step ?? '', { action: 'stall', why: status.failure?.message })];

  const inits = first.to === 'init' || first.to === 'relocate';
  const afterInit = nextMove({ ...object, status: { ...status, initInput: digestsOf(object).init } });
  return [
    inits
      ? step('init', { action: 'run', order: 1, why: 'what it sees has changed', jobs: () => [initOrder(object)] })
      : step('init', { action: 'reuse', why: 'what it sees is the same' }),
    afterInit.to === 'serve'
      ? step('rollout', { action: 'reuse', why: 'its pods are the same' })
      : step('rollout', { action: 'run', order: inits ? 2 : 1, why: 'the Deployment has changed' }),
  ];
}
