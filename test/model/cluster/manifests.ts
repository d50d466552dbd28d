// Between the oracle's terms and Kubernetes objects. The names here are those of the manual.
import type { AppView, ObjectView, PodStart, Spec, Specs, View } from '../oracle/log.js';

const apiVersion = 'controller.azure.github.com/v1alpha1';
export const appDeployments = { apiVersion, kind: 'AppDeployment', plural: 'appdeployments' };
export const operations = { apiVersion, kind: 'Operation', plural: 'operations' };

export const RETRY = 'windlass.dev/retry';
export const SUSPEND = 'windlass.dev/suspend';

/** With no retries by Kubernetes, each pod is one attempt. */
function jobSpec(variables: Record<string, string>) {
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  return { backoffLimit: 0, template: { spec: { containers: [{ name: 'work', image: 'busybox:1.37', env }] } } };
}

export function appDeploymentSpec(app: string, { script, dependencies, attempts, onFailure, hasTeardown }: Spec) {
  const { version, output, reports } = script;
  return {
    provision: jobSpec({ APP: app, SCRIPT: JSON.stringify({ version, output, reports }) }),
    ...(hasTeardown && { teardown: jobSpec({ APP: app }) }),
    dependencies,
    retry: { attempts, initialBackoff: '100ms', maxBackoff: '100ms' },
    onFailure,
  };
}

export function operationSpec(specs: Specs) {
  const applications = Object.entries(specs).map(([name, spec]) => ({
    name,
    ...appDeploymentSpec(name, spec),
    onFailure: undefined,
  }));
  return { applications, onFailure: Object.values(specs)[0].onFailure };
}

function variablesOf({ spec }): Record<string, string> {
  return Object.fromEntries(spec.containers[0].env.map(({ name, value }) => [name, value]));
}

export function startOf(pod): PodStart {
  const { APP: app, SCRIPT: script, WINDLASS_STEP_ID: stepId, ...others } = variablesOf(pod);
  const env = Object.fromEntries(Object.entries(others).filter(([name]) => /^(DEP|OUTPUT)_/.test(name)));
  const job = pod.metadata.labels['batch.kubernetes.io/job-name'];
  return { is: 'start', app, script: script && JSON.parse(script), env, job, stepId };
}

function objectView({ metadata, status }): ObjectView {
  const undoFailed = status?.conditions?.some(({ reason }) => reason === 'UndoFailed');
  const observed =
    status?.observedGeneration === metadata.generation && status.handledRetry === metadata.annotations?.[RETRY];
  return { phase: undoFailed ? 'UndoFailed' : status?.phase, observed };
}

function appView(app): [string, AppView] {
  const { metadata, spec, status } = app;
  const { APP: name, SCRIPT: script } = variablesOf(spec.provision.template);
  const holds = metadata.annotations?.['windlass.dev/held']?.split(',') ?? [];
  const view = {
    ...objectView(app),
    script: JSON.parse(script),
    dependencies: spec.dependencies ?? [],
    outputs: status?.outputs,
    job: status?.work?.job?.name,
    suspended: metadata.annotations?.[SUSPEND] === 'true' || holds.includes('suspended'),
    held: holds.includes('order'),
  };
  return [name, view];
}

export function viewOf(apps: object[], operation): View {
  const outputs = Object.fromEntries((operation?.status?.applications ?? []).map((one) => [one.name, one.outputs]));
  return { apps: Object.fromEntries(apps.map(appView)), operation: operation && { ...objectView(operation), outputs } };
}
