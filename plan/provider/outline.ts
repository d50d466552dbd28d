import type { Kind } from '../../api/kind.js';
import { definitionOf } from '../../api/kinds.js';
import { OPERATION_ANNOTATION, type Provider } from '../../api/provider.js';
import { FAILED, NOT_STARTED, type Outliner, pointerTo, type StatusSummary, usualSummary } from '../outline.js';
import { jobStep } from '../jobs/outline.js';
import { isIgnored } from './next-move.js';

/** The status of an ignored provider is no longer written, so what it says is under way or awaited is not. */
function summary(provider: Provider): StatusSummary {
  const usual = usualSummary(provider);
  if (!isIgnored(provider) || provider.status?.work?.job || ['ready', 'failed'].includes(usual.state)) return usual;
  const message = `Nothing is done for it while ${OPERATION_ANNOTATION} is ignore`;
  return { state: 'idle', phase: 'Ignored', reason: 'Ignored', message };
}

/** A cancellation names the workflow, and not the step that it stopped. */
function failedStep({ status }: Provider): 'init' | 'run' | undefined {
  const { failure, initInput } = status ?? {};
  if (!failure) return undefined;
  return failure.step === 'init' || (failure.reason === 'Cancelled' && !initInput) ? 'init' : 'run';
}

function initSummary(provider: Provider): StatusSummary {
  if (failedStep(provider) === 'init') return FAILED;
  if (provider.status?.work?.step === 'init') return summary(provider);
  return provider.status?.initInput ? { state: 'ready', phase: 'Done' } : NOT_STARTED;
}

function runSummary(provider: Provider): StatusSummary {
  const { work, serving } = provider.status ?? {};
  const whole = summary(provider);
  if ((work && work.step !== 'init') || whole.reason === 'ProviderNotReady') return whole;
  if (failedStep(provider) === 'run')
    return serving ? { ...FAILED, message: `The last good version is ${serving.image}` } : FAILED;
  return serving ? { state: 'ready', phase: 'Serving', message: serving.image } : NOT_STARTED;
}

export const providerOutliner: Outliner<Provider> = {
  summary,
  steps: (provider) => [
    jobStep(definitionOf(provider) as Kind, provider, 'init', initSummary(provider)),
    {
      name: 'run',
      ...runSummary(provider),
      objects: (provider.status?.inventory ?? []).map((entry) => pointerTo(entry, entry)),
    },
  ],
};
