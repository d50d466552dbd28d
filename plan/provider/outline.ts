import type { Kind } from '../../api/kind.js';
import { definitionOf } from '../../api/kinds.js';
import type { Provider } from '../../api/provider.js';
import { type Outliner, pointerTo, type StatusSummary, usualSummary } from '../outline.js';
import { jobStep } from '../jobs/outline.js';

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

export const providerOutliner: Outliner<Provider> = {
  steps: (provider) => [
    jobStep(definitionOf(provider) as Kind, provider, 'init', initSummary(provider)),
    {
      name: 'run',
      ...runSummary(provider),
      objects: (provider.status?.inventory ?? []).map((entry) => pointerTo(entry, entry)),
    },
  ],
};
