// Objects for the tests that need no cluster.
import { routeOf } from '../../plan/supply-chain/route.js';

export const stored = (name, rest = {}, metadata = {}) => ({
  metadata: { name, uid: `uid-${name}`, resourceVersion: '1', generation: 1, ...metadata },
  ...rest,
});

export const template = (spec = {}, kind = 'ClusterTemplate') =>
  stored('template', { kind, spec: { lifecycle: 'mutable', ...spec } });

export const workload = (spec = {}, labels: object = { type: 'web' }) =>
  stored('app', { apiVersion: 'carto.run/v1alpha1', kind: 'Workload', spec }, { namespace: 'team', labels });

export const step = (name, rest = {}, kind = 'ClusterTemplate') => ({
  name,
  templateRef: { kind, name: 'template' },
  ...rest,
});

export const chain = (spec = {}, name = 'chain') =>
  stored(name, { spec: { selector: { type: 'web' }, resources: [], ...spec } });

export const route = (owner, ...chains) =>
  routeOf(owner, { chains, template: () => template(), hasAccount: () => true });

export const deliverable = (spec = {}, labels?: object) => ({ ...workload(spec, labels), kind: 'Deliverable' });

export const delivery = (spec = {}, name = 'delivery') => ({ ...chain(spec, name), kind: 'ClusterDelivery' });
