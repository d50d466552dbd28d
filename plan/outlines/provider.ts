import type { Kind } from '../../api/kind.js';
import type { Provider } from '../../api/provider.js';
import { type Outliner, pointerTo, type StatusSummary, usualSummary } from '../outline.js';
import { jobStep } from './jobs.js';

const NOT_STARTED: StatusSummary = { state: 'waiting', phase: 'NotStarted' };

function initSummary({ status }: Provider): StatusSummary {
  if (status?.failure?.step === 'init') return { state: 'failed', phase: 'Failed' };
  return status?.initInput ? { state: 'ready', phase: 'Done' } : NOT_STARTED;
}

function runSummary(provider: Provider): StatusSummary {
  const { work, serving, failure } = provider.status ?? {};
  if (work && work.step !== 'init') return usualSummary(provider);
  if (serving) return { state: 'ready', phase: 'Serving', message: serving.image };
  return failure?.step === 'rollout' ? { state: 'failed', phase: 'Failed' } : NOT_STARTED;
}

export function providerOutliner(kind: Kind): Outliner<Provider> {
  return {
    steps: (provider) => [
      jobStep(kind, provider, 'init', initSummary(provider)),
      {
        name: 'run',
        ...runSummary(provider),
        objects: (provider.status?.inventory ?? []).map((entry) => pointerTo(entry, entry)),
      },
    ],
  };
}
