import type { Runnable } from '../../api/runnable.js';
import { faultReport, runReport } from '../../plan/runnable/reports.js';
import { runRouteOf, withSelected } from '../../plan/runnable/route.js';
import type { Outcome } from '../../plan/stamping/outcome.js';
import type { Owner } from '../owner.js';
import { stampingDriver } from '../stamping/driver.js';
import { StepFault } from '../stamping/fault.js';
import { stampSteps } from '../stamping/look.js';
import { withLookup } from '../stamping/lookup.js';
import { select } from './select.js';

export const runnableDriver = stampingDriver<Runnable>(async (owner) => {
  const { basis, fault, stamping } = await withLookup(owner, (lookup) => runRouteOf(owner.object, lookup));
  if (fault) return { basis, report: faultReport(fault) };
  const { selected, selection, problem } = await select(owner, stamping);
  if (problem) {
    owner.status.selection = selection;
    const waits = problem instanceof StepFault && problem.waits;
    const report = faultReport({ reason: 'TemplateStampFailure', message: `spec.selector: ${problem.message}` }, waits);
    return { basis, report, waits: selection?.unwatched };
  }
  const { outcomes, refusal } = await stampSteps(owner, withSelected(stamping, selected));
  const [outcome] = outcomes as [Outcome];
  // Only now, because the step saves the draft on its way.
  owner.status.selection = selection;
  recordOutputs(owner, outcome);
  const waits = refusal !== undefined || outcome.waits || selection?.unwatched;
  return { basis, report: runReport(outcome, refusal), waits };
});

/** Whatever goes wrong, the outputs of the last success stay. */
function recordOutputs({ status }: Owner<Runnable>, { outputs, record }: Outcome): void {
  if (!outputs || outputs.secretDigest) return;
  status.outputs = Object.keys(outputs.values).length > 0 ? outputs.values : undefined;
  status.outputsFrom = record.passed?.name;
}
