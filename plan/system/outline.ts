import { deployments } from '../../api/objects.js';
import type { System, VersionState } from '../../api/system.js';
import type { SystemDeployment } from '../../api/system-deployment.js';
import { type Outliner, pointerTo, type State, type StepSummary, usualSummary } from '../outline.js';
import { usesOf } from './components.js';

const STATES: Partial<Record<VersionState, State>> = {
  Ready: 'ready',
  Failed: 'failed',
  Deprecated: 'idle',
  Retired: 'idle',
};

/** Each version with the Deployments that it brought. One that has ended is shown only while some of them still run. */
function versionSteps({ metadata: { namespace }, status }: System): StepSummary[] {
  const broughtBy = (version: string): StepSummary['objects'] =>
    (status?.components ?? [])
      .filter((component) => component.version === version)
      .map(({ deployment }) => pointerTo(deployments, { namespace, name: deployment }));
  const steps = (status?.versions ?? []).map(({ version, state, failure }): StepSummary => {
    const step = { name: version, objects: broughtBy(version) };
    if (version !== status?.release)
      return {
        ...step,
        phase: state,
        state: STATES[state] ?? 'working',
        reason: failure?.reason,
        message: failure?.message,
      };
    return status.phase === 'Degraded'
      ? { ...step, phase: 'Degraded', state: 'failed' }
      : { ...step, phase: 'Released', state: 'ready' };
  });
  const deleted = new Set(status?.components?.map(({ version }) => version));
  for (const { name } of steps) deleted.delete(name);
  return [
    ...[...deleted].map((name): StepSummary => ({ name, phase: 'Deleted', state: 'idle', objects: broughtBy(name) })),
    ...steps.filter(({ state, objects }) => state !== 'idle' || objects.length > 0),
  ].map((step) => (step.state === 'idle' ? { ...step, message: 'Later versions use what it brought' } : step));
}

function appSteps(version: SystemDeployment): StepSummary[] {
  const { metadata, spec, status } = version;
  const { state, phase } = usualSummary(version);
  const runs = ['Deploying', 'Ready', 'Degraded', 'Draining'].includes(status?.phase ?? '');
  return Object.keys(spec.apps).map((name) => ({
    name,
    state,
    phase,
    message: status?.apps?.[name] && `Last changed by version ${status.apps[name]}`,
    objects: (runs ? usesOf(version) : [])
      .filter(({ app }) => app === name)
      .map(({ deployment }) => pointerTo(deployments, { namespace: metadata.namespace, name: deployment })),
  }));
}

export const systemOutliner: Outliner<System> = { steps: versionSteps };

export const systemDeploymentOutliner: Outliner<SystemDeployment> = { steps: appSteps };
