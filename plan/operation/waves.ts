// What it takes to get from an Operation's AppDeployments to its spec. `windlass plan` prints it, and workflows follow it.
import type { AppDeployment } from '../../api/app-deployment.js';
import { digest } from '../../api/digest.js';
import { subdomain } from '../../api/names.js';
import type { Application, Operation } from '../../api/operation.js';
import { isDeleted } from '../../api/requests.js';
import { namesFor } from '../app-deployment/dependencies.js';
import { Problem } from '../problem.js';
import { findFault, layersOf, specFor } from './applications.js';
import { type Children, childrenOf, hasSpec, neededBy } from './children.js';
import { operationIdOf } from './identity.js';

export interface Planned {
  /** The application's name. */
  name: string;
  /** One that is kept still provisions again if the outputs of a dependency change. */
  action: 'add' | 'change' | 'keep' | 'remove';
  /** The name that its AppDeployment has, or will have. */
  appDeployment: string;
  /** What that is to hold, or for one that is removed, what it holds. */
  spec: AppDeployment['spec'];
  present?: AppDeployment;
}

/**
 * Each wave needs only earlier ones, and removals come last. `appDeployments` may include others of the namespace.
 * `applications` is the set to reach, if not the spec's. Throws a Problem if the spec would be refused.
 */
export function planWaves(
  operation: Operation,
  appDeployments: AppDeployment[],
  applications?: Application[],
): Planned[][] {
  const fault = applications ? undefined : findFault(operation);
  if (fault) throw new Problem(fault.message);
  const wanted = applications ?? operation.spec.applications;
  const id = operationIdOf(operation, appDeployments) ?? '<operationId>';
  const children = childrenOf(operation, appDeployments);

  const plan = (application: Application): Planned => {
    const { name, dependencies = [] } = application;
    const unusual = dependencies
      .map((entry) => [entry, appDeploymentName(id, entry, children)] as const)
      .filter(([entry, actual]) => !namesFor(entry, { opId: id }).includes(actual));
    const dependencyNames = unusual.length > 0 ? Object.fromEntries(unusual) : undefined;
    const spec = { ...specFor(operation, id, application), dependencyNames };
    const present = children.get(name);
    const action = !present || isDeleted(present) ? 'add' : hasSpec(present, spec) ? 'keep' : 'change';
    return { name, action, appDeployment: appDeploymentName(id, name, children), spec, present };
  };
  const dropped = [...children].filter(([name]) => !wanted.some((application) => application.name === name));
  return [...layersOf(wanted).map((layer) => layer.map(plan)), ...removalWaves(new Map(dropped))];
}

/** The usual name may be held by an application that has since been renamed. */
function appDeploymentName(id: string, application: string, children: Children): string {
  const present = children.get(application);
  if (present && !isDeleted(present)) return present.metadata.name;
  const usual = `${id}-${application}`;
  const holder = [...children.values()].find((child) => child !== present && child.metadata.name === usual);
  return holder ? subdomain(usual, `-${digest(holder.metadata.uid, 6)}`) : usual;
}

/** Dependants first. */
export function removalWaves(children: Children): Planned[][] {
  const nodes = [...children].map(([name, present]) => ({ name, present, dependencies: neededBy(present, children) }));
  const layers = layersOf(nodes);
  // Edits by hand can have made a cycle, which must be removed too.
  const placed = new Set(layers.flat());
  return [...layers, nodes.filter((node) => !placed.has(node))]
    .filter((layer) => layer.length > 0)
    .reverse()
    .map((layer) =>
      layer.map(({ name, present }) => ({
        name,
        action: 'remove',
        appDeployment: present.metadata.name,
        spec: present.spec,
        present,
      })),
    );
}
