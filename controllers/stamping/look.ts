// One look at all of an owner's steps.
import type { StepStatus } from '../../api/stamping-status.js';
import { timestamp } from '../../api/text.js';
import type { Outputs, StampingInput, StampOwner } from '../../plan/stamping/input.js';
import { type Outcome, stepStatus } from '../../plan/stamping/outcome.js';
import { inOrder, inputsOf } from '../../plan/stamping/steps.js';
import { straysOf } from '../../plan/stamping/strays.js';
import type { Owner } from '../owner.js';
import { cleanUp } from './clean-up.js';
import { StampClient } from './site.js';
import { stampStep } from './step.js';
import { releaseTtls } from './ttl.js';

export interface Look {
  outcomes: Outcome[];
  /** Why an object that is no longer wanted could not be deleted. */
  refusal?: string;
}

/** Stamps what can be stamped, deletes what is no longer wanted, and puts both into the owner's draft status. */
export async function stampSteps(owner: Owner<StampOwner>, stamping: StampingInput): Promise<Look> {
  const site = new StampClient(owner, stamping);
  const outcomes = await runSideBySide(site);
  const { resources: before = [], strays = [] } = owner.status;
  const now = timestamp(Date.now());
  const after = outcomes.map((outcome) => {
    const past = before.find(({ name }) => name === outcome.step.name);
    const present = stepStatus(outcome, past, now);
    announceChanges(owner, past, present);
    return present;
  });
  owner.status.resources = after;
  owner.status.strays = straysOf(strays, before, after);
  const refusals = [await releaseTtls(site), await cleanUp(site, outcomes)];
  return { outcomes, refusal: refusals.find(Boolean) };
}

/** Each step starts as soon as those that it needs have ended. The outcomes are in the order of the list. */
async function runSideBySide(site: StampClient): Promise<Outcome[]> {
  const { steps } = site.stamping;
  const started = new Map<string, Promise<Outcome>>();
  const outcomesOf = (names: string[]): Promise<Outcome[]> =>
    Promise.all(names.flatMap((name) => started.get(name) ?? []));
  for (const step of inOrder(steps)) {
    const inputs = outcomesOf(inputsOf(step).map(({ from }) => from));
    started.set(
      step.name,
      inputs.then((done) => stampStep(site, step, outputsOf(done))),
    );
  }
  // No step may still be writing when the activity fails and the next one begins.
  await Promise.allSettled(started.values());
  return outcomesOf(steps.map(({ name }) => name));
}

function outputsOf(outcomes: Outcome[]): Map<string, Outputs> {
  return new Map(outcomes.flatMap(({ step, outputs }) => (outputs ? [[step.name, outputs] as const] : [])));
}

/** What a step has when it is first stamped is no change, and its creation has an Event of its own. */
function announceChanges(owner: Owner<StampOwner>, before: StepStatus | undefined, after: StepStatus): void {
  if (!before?.stampedRef && !before?.outputs) return;
  const changed = (after.outputs ?? []).filter(
    ({ name, digest }) => !before.outputs?.some((past) => past.name === name && past.digest === digest),
  );
  const digests = changed.map(({ name, digest }) => `${name} ${digest.slice(0, 19)}`).join(', ');
  if (digests) owner.announce('ResourceOutputChanged', `Step ${after.name} has new outputs: ${digests}`);
  const [past, present] = [before, after].map(({ conditions }) => conditions?.find(({ type }) => type === 'Healthy'));
  if (present && past?.status !== present.status) {
    owner.announce(
      'ResourceHealthyStatusChanged',
      `Step ${after.name}: Healthy is ${present.status} since ${present.lastTransitionTime}`,
    );
  }
}
