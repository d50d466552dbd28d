// Which components are the same one.
import { digest } from '../../api/digest.js';
import type { Component, SystemDeployment } from '../../api/system-deployment.js';

/** One app's use of a component. */
export interface Use {
  app: string;
  name: string;
  component: Component;
  /** The name of its Deployment, which is its identity. */
  deployment: string;
}

const HASH_LENGTH = 10;

function isEmpty(value: unknown): boolean {
  return value === undefined || value === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
}

/** What its pods run. An empty list or map is the same as none. */
export function essenceOf({ replicas, ...rest }: Component): Omit<Component, 'replicas'> {
  return Object.fromEntries(Object.entries(rest).filter(([, value]) => !isEmpty(value))) as typeof rest;
}

/** Workers and gateways of every release must agree on this name, and a change to it would restart every pod. */
export function deploymentName(system: string, name: string, component: Component): string {
  const base = `${system}-${name}`.replaceAll('.', '-').slice(0, 62 - HASH_LENGTH);
  return `${base.replace(/-+$/, '')}-${digest([system, name, essenceOf(component)], HASH_LENGTH)}`;
}

/** Hashing is the cost of every judgement, and a version's apps never change. */
function perVersion<R>(compute: (version: SystemDeployment) => R): (version: SystemDeployment) => R {
  const known = new WeakMap<object, R>();
  return (version) => {
    if (!known.has(version.spec)) known.set(version.spec, compute(version));
    return known.get(version.spec) as R;
  };
}

export const usesOf = perVersion(({ spec }): Use[] =>
  Object.entries(spec.apps).flatMap(([app, { components }]) =>
    Object.entries(components).map(([name, component]) => ({
      app,
      name,
      component,
      deployment: deploymentName(spec.system, name, component),
    })),
  ),
);

/** Unlike a component, an app also changes with its adapters and its replica counts. */
export const appDigestsOf = perVersion((version): Map<string, string> => {
  const digests = Object.entries(version.spec.apps).map(([app, { adapters = {} }]): [string, string] => {
    const uses = usesOf(version).filter((use) => use.app === app);
    const counts = Object.fromEntries(uses.map(({ deployment, component }) => [deployment, component.replicas]));
    return [app, digest([counts, adapters.http ?? [], adapters.cron ?? [], adapters.stateStore])];
  });
  return new Map(digests);
});

export function digestOf(version: SystemDeployment): string {
  return digest(Object.fromEntries(appDigestsOf(version)));
}

export function fieldOf({ app, name }: Pick<Use, 'app' | 'name'>): string {
  return `spec.apps.${app}.components.${name}`;
}

/** One entry for each Deployment that these versions need: its use with the highest replica count. */
export function distill(versions: SystemDeployment[]): Map<string, Use> {
  const distinct = new Map<string, Use>();
  for (const use of versions.flatMap(usesOf)) {
    const highest = distinct.get(use.deployment)?.component.replicas ?? 0;
    if (use.component.replicas > highest) distinct.set(use.deployment, use);
  }
  return distinct;
}
