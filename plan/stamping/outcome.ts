// What became of each step in one look, and the status that says so.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { StepStatus, ConditionState } from '../../api/stamping-status.js';
import type { ChainStep } from '../../api/stamping.js';
import { goYaml } from './go-yaml.js';
import { conditionState } from './health.js';
import type { Outputs } from './input.js';
import { inputsOf } from './steps.js';

export interface Outcome {
  step: ChainStep;
  /** `done` means that its object is as the template says, or that it needs none. */
  state: 'done' | 'awaitsInputs' | 'failed';
  submitted: ConditionState;
  health: ConditionState;
  outputs?: Outputs;
  /** Laid over the step's earlier status, which so keeps what was stamped before. */
  record: Partial<StepStatus>;
  /** It waits for something other than a change to a watched object, so its workflow stays open to be woken. */
  waits?: boolean;
  /** Why its present object has no outputs, even if an earlier run's are passed on. */
  missing?: string;
}

export const EXPIRED = 'Expired';

/** What a condition that is False means for the owner, with the gravest first. */
const TROUBLES = ['Failed', 'Waiting', 'Progressing', EXPIRED] as const;

function troubleOf({ state, submitted, health, waits, record }: Outcome): (typeof TROUBLES)[number] | undefined {
  if (state === 'failed') return waits ? 'Waiting' : 'Failed';
  if (health.reason === EXPIRED) return EXPIRED;
  if (submitted.status !== 'False' && health.status !== 'False') return undefined;
  return record.reconciling ? 'Progressing' : 'Failed';
}

/** The phase of an owner whose Ready condition is False. */
export function gravestTrouble(outcomes: Outcome[]): (typeof TROUBLES)[number] | undefined {
  return TROUBLES.find((trouble) => outcomes.some((outcome) => troubleOf(outcome) === trouble));
}

const PREVIEW_BYTES = 1024;
export const SECRET_PREVIEW = '(from a Secret)\n';

export const SUBMITTED = conditionState('True', 'ResourceSubmissionComplete');

/** The last that is False, else the first that is Unknown. */
export function readiness(conditions: ConditionState[]): ConditionState {
  const { status, reason, message } =
    conditions.findLast((one) => one.status === 'False') ??
    conditions.find((one) => one.status !== 'True') ??
    conditionState('True', 'Ready');
  return { status, reason, message };
}

export function stepStatus(outcome: Outcome, before: StepStatus | undefined, now: string): StepStatus {
  const { step, submitted, health, outputs, record } = outcome;
  const conditions = { ResourceSubmitted: submitted, Healthy: health, Ready: readiness([submitted, health]) };
  const inputs = inputsOf(step).map(({ from }) => ({ name: from }));
  return {
    ...before,
    seen: undefined,
    unwatched: undefined,
    reconciling: undefined,
    ...record,
    name: step.name,
    inputs: inputs.length > 0 ? inputs : undefined,
    outputs: outputs ? describeOutputs(outputs, before, now) : before?.outputs,
    conditions: Object.entries(conditions).map(([type, present]) => {
      const past = before?.conditions?.find((condition) => condition.type === type);
      return { type, ...present, lastTransitionTime: past?.status === present.status ? past.lastTransitionTime : now };
    }),
  };
}

function describeOutputs(
  { values, secretDigest }: Outputs,
  before: StepStatus | undefined,
  now: string,
): StepStatus['outputs'] {
  const described = Object.entries(values).map(([name, value]) => {
    const bytes = utf8ToBytes(secretDigest ?? goYaml(value));
    const digest = `sha256:${bytesToHex(sha256(bytes))}`;
    // Streaming holds back a character that the limit cuts in two.
    const preview = secretDigest
      ? SECRET_PREVIEW
      : new TextDecoder().decode(bytes.subarray(0, PREVIEW_BYTES), { stream: true });
    const past = before?.outputs?.find((output) => output.name === name && output.digest === digest);
    return { name, preview, digest, lastTransitionTime: past?.lastTransitionTime ?? now };
  });
  return described.length > 0 ? described : undefined;
}

/** The owner's two conditions about its steps. Each names the step that is the cause, not one that waits for it. */
export function summarize(outcomes: Outcome[]): { submitted: ConditionState; healthy: ConditionState } {
  const rank = ({ state, record }: Outcome): number => (state === 'awaitsInputs' ? 2 : record.reconciling ? 1 : 0);
  const causesFirst = outcomes.toSorted((a, b) => rank(a) - rank(b));
  const worst = (part: 'submitted' | 'health'): ConditionState | undefined => {
    const having = (status: string): Outcome | undefined => causesFirst.find((one) => one[part].status === status);
    const outcome = having('False') ?? having('Unknown');
    return outcome && { ...outcome[part], message: `Step ${outcome.step.name}: ${outcome[part].message}` };
  };
  return {
    submitted: worst('submitted') ?? SUBMITTED,
    healthy: { ...(worst('health') ?? conditionState('True', '')), reason: 'HealthyConditionRule' },
  };
}
