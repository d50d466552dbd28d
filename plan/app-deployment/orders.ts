// What the attempts of an AppDeployment carry out.
import type { AppDeployment } from '../../api/app-deployment.js';
import { digest } from '../../api/digest.js';
import { durationMs } from '../../api/duration.js';
import { ANNOTATION } from '../../api/labels.js';
import type { JobSpec } from '../../api/objects.js';
import { type JobOrder, literalEnv } from '../jobs/manifest.js';
import { hasTeardown, type Order, type StepSpec } from '../step-types/order.js';
import { type Dependency, inputsFrom, publishedBy } from './dependencies.js';
import { type Inputs, outputEnv } from './outputs.js';

/** Everything needed to run a provision again, or to tear it down after the spec has been broken. */
export interface Revision {
  input: string;
  provision?: JobSpec;
  teardown?: JobSpec;
  secretOutputs?: string[];
  inputs: Inputs;
  /** The rest of the spec. The first release did not record it. */
  spec?: Omit<AppDeployment['spec'], 'provision' | 'teardown'>;
}

type Ordered = StepSpec & Pick<AppDeployment['spec'], 'dependencies' | 'secretOutputs'>;

export function revisionOf({ spec }: AppDeployment, input: string, inputs: Inputs): Revision {
  const { provision, teardown, ...rest } = spec;
  return { input, provision, teardown, secretOutputs: spec.secretOutputs, inputs, spec: rest };
}

export function specIn({ spec, provision, teardown, secretOutputs }: Revision): Ordered {
  return { ...spec, provision, teardown, secretOutputs };
}

export function provisionOrder(app: AppDeployment, revision: Revision): Order {
  return orderOf(app, 'provision', specIn(revision), revision.inputs);
}

export function teardownOrder(app: AppDeployment, spec: Ordered, inputs: Inputs): Order {
  return orderOf(app, 'teardown', spec, inputs);
}

/** Empty if it has no plan. */
export function planOrders(app: AppDeployment, inputs: Inputs): JobOrder[] {
  return app.spec.plan ? [jobOrder(app, 'plan', app.spec.plan, inputs)] : [];
}

/** All that has to pass a dry run before its provision may start. The provision is first. */
export function allOrders(app: AppDeployment, inputs: Inputs): Order[] {
  const { spec } = app;
  return [
    orderOf(app, 'provision', spec, inputs),
    ...(hasTeardown(spec) ? [teardownOrder(app, spec, inputs)] : []),
    ...planOrders(app, inputs),
  ];
}

/** A teardown gets the outputs of dependencies as they are now, else as they were. A Secret that is gone is left out. */
export function teardownInputs(dependencies: Dependency[], provisionedWith: Inputs = {}): Inputs {
  const past = Object.entries(provisionedWith).map(([entry, { outputs }]) => [entry, { outputs }] as const);
  return { ...Object.fromEntries(past), ...inputsFrom(dependencies) };
}

function orderOf(app: AppDeployment, role: 'provision' | 'teardown', spec: Ordered, inputs: Inputs): Order {
  const { manifests, workflow, dependencies = [], secretOutputs = [] } = spec;
  const [job, workflowType] = [spec[role], workflow?.[role]];
  const { namespace, name } = app.metadata;
  const operationId = app.spec.opId;
  if (job) return jobOrder(app, role, job, inputs);
  const references = { namespace, operationId, dependencies, inputs, params: (manifests ?? workflow)?.params };
  if (manifests) {
    const { inventory: present = [], kept } = app.status ?? {};
    const held = { holder: { namespace, name }, present, appliedAs: kept?.serviceAccountName };
    return { type: 'manifests', role, field: 'spec.manifests', manifests, references, secretOutputs, ...held };
  }
  if (!workflow || !workflowType) throw new Error(`the ${role} that was checked is gone`);
  const argument = {
    input: workflow.input ?? {},
    objectId: digest([namespace, name], 32),
    operationId,
    namespace,
    dependencies: Object.fromEntries(
      [...dependencies, ...Object.keys(inputs)].map((entry) => [entry, inputs[entry]?.outputs ?? {}]),
    ),
    outputs: app.status?.outputs ?? {},
  };
  return {
    type: 'workflow',
    role,
    field: 'spec.workflow',
    target: workflow.target,
    workflowType,
    argument,
    references,
  };
}

function jobOrder(app: AppDeployment, role: string, job: JobSpec, inputs: Inputs): JobOrder {
  const { opId, timeout, concurrency } = app.spec;
  const own = { prefix: 'OUTPUT', from: app.metadata.name, published: publishedBy(app) };
  const sources = [
    ...Object.entries(inputs).map(([from, published]) => ({ prefix: `DEP_${from}`, from, published })),
    ...(role === 'provision' ? [] : [own]),
  ];
  const env = [...(opId ? [literalEnv('OPERATION_ID', opId)] : []), ...outputEnv(sources)];
  // A group's limit counts Jobs, so a slot is not free before its Job has ended.
  const annotations = concurrency && { [ANNOTATION.awaitJob]: 'true' };
  return { role, field: `spec.${role}`, spec: job, env, timeoutMs: durationMs(timeout), annotations };
}
