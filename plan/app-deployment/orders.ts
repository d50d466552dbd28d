// The Jobs of an AppDeployment.
import type { AppDeployment } from '../../api/app-deployment.js';
import { durationMs } from '../../api/duration.js';
import type { JobSpec } from '../../api/objects.js';
import { type JobOrder, literalEnv } from '../jobs/manifest.js';
import { type Dependency, type Inputs, inputsFrom, publishedBy } from './dependencies.js';
import { outputEnv, type Published } from './outputs.js';

/** Everything needed to run a provision again, or to tear it down after the spec has been broken. */
export interface Revision {
  input: string;
  provision: JobSpec;
  teardown?: JobSpec;
  secretOutputs?: string[];
  inputs: Inputs;
  /** The rest of the spec, for the history. */
  spec?: object;
}

export function revisionOf({ spec }: AppDeployment, input: string, inputs: Inputs): Revision {
  const { provision, teardown, ...rest } = spec;
  return { input, provision, teardown, secretOutputs: spec.secretOutputs, inputs, spec: rest };
}

export function provisionOrder(app: AppDeployment, { provision, inputs }: Revision): JobOrder {
  return order(app, 'provision', provision, sourcesOf(inputs));
}

export function teardownOrder(app: AppDeployment, teardown: JobSpec, inputs: Inputs): JobOrder {
  return order(app, 'teardown', teardown, withOwnOutputs(app, inputs));
}

/** Empty if it has no plan. */
export function planOrders(app: AppDeployment, inputs: Inputs): JobOrder[] {
  return app.spec.plan ? [order(app, 'plan', app.spec.plan, withOwnOutputs(app, inputs))] : [];
}

function withOwnOutputs(app: AppDeployment, inputs: Inputs): Source[] {
  return [...sourcesOf(inputs), { prefix: 'OUTPUT', from: app.metadata.name, published: publishedBy(app) }];
}

/** A teardown gets the outputs of dependencies as they are now, else as they were. A Secret that is gone is left out. */
export function teardownInputs(dependencies: Dependency[], provisionedWith: Inputs = {}): Inputs {
  const past = Object.entries(provisionedWith).map(([entry, { outputs }]) => [entry, { outputs }] as const);
  return { ...Object.fromEntries(past), ...inputsFrom(dependencies) };
}

interface Source {
  prefix: string;
  from: string;
  published: Published;
}

function sourcesOf(inputs: Inputs): Source[] {
  return Object.entries(inputs).map(([entry, published]) => ({ prefix: `DEP_${entry}`, from: entry, published }));
}

function order({ spec }: AppDeployment, role: string, job: JobSpec, sources: Source[]): JobOrder {
  const env = [...(spec.opId ? [literalEnv('OPERATION_ID', spec.opId)] : []), ...outputEnv(sources)];
  return { role, field: `spec.${role}`, spec: job, env, timeoutMs: durationMs(spec.timeout) };
}
