// Systems and versions for tests, with the defaults that the API server would add.
import { systems } from '../../api/system.js';
import { systemDeployments } from '../../api/system-deployment.js';

export function systemObject(spec = {}, status = {}, metadata = {}) {
  return {
    metadata: { namespace: 'shop', name: 'order', uid: 'system', generation: 1, ...metadata },
    spec: systems.spec.parse(spec),
    status,
  };
}

export function versionObject(version: string, apps, { created = 0, system = 'order', namespace = 'shop' } = {}) {
  const creationTimestamp = new Date(created * 1000).toISOString();
  return {
    metadata: {
      namespace,
      name: `${system}-${version}`,
      uid: `${namespace}-${version}`,
      generation: 1,
      creationTimestamp,
    },
    spec: systemDeployments.spec.parse({ system, version, apps }),
  };
}

/** One app, whose first component has the route `/`. */
export function oneApp(components, adapters = {}) {
  return { web: { components, adapters: { http: [{ component: Object.keys(components)[0] }], ...adapters } } };
}
