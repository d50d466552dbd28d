// What the oracle remembers of one AppDeployment, and how its pods and its user change that.
import type { PodEnd, Script, Spec, Values } from './log.js';

/** A provision runs again when this changes. */
export interface Input {
  script: Script;
  env: Values;
}

export type Undo = 'rollback' | 'compensate';
export type StepName = 'provision' | Undo | 'teardown';

export interface Step {
  app: string;
  name: StepName;
  /** A step that runs the teardown Job has no script. */
  script?: Script;
  env: Values;
}

export interface RunningPod {
  step: Step;
  job: string;
  stepId: string;
  /** A retry request replaces a running Job: Windlass first owes the pod's deletion, and then has made it. */
  replacement?: 'owed' | 'made';
}

export class App {
  deleted = false;
  suspended = false;
  /** Its Operation holds it back until the applications before it are done. */
  held = false;
  pod?: RunningPod;
  outputs?: Values;
  /** A provision pod has run, and no teardown has finished since. */
  needsTeardown = false;
  /** The provision that is in effect. There is none after an attempt that ended halfway. */
  applied?: Input;
  lastGood?: Input;
  /** The provision that has failed at least once and has attempts left. */
  retrying?: { input: Input; failures: number; stepId: string };
  /** The provision that ran out of attempts, and the undo that is still owed for it. */
  failure?: { input: Input; undo?: Undo };
  /** The dependencies that cannot be torn down before this one. */
  uses: string[] = [];

  constructor(
    readonly name: string,
    public spec: Spec,
  ) {}

  suspend(suspended: boolean) {
    this.suspended = suspended;
  }

  retry() {
    if (!this.failure?.undo) this.failure = undefined;
    if (this.retrying) this.retrying.failures = 0;
    if (this.pod) this.pod.replacement ??= 'owed';
  }

  start(pod: RunningPod) {
    this.pod = pod;
    if (pod.step.name !== 'provision') return;
    this.failure = undefined;
    this.uses = [...new Set([...this.uses, ...this.spec.dependencies])];
  }

  /** Returns whether the step is finished. A pod that was told to stop is unfinished, whatever its exit code. */
  end({ exitCode, interruption, outputs }: PodEnd): boolean {
    const { pod } = this;
    this.pod = undefined;
    const finished = exitCode === 0 && !interruption && !pod.replacement;
    if (finished) this.#finish(pod.step, outputs);
    else if (pod.step.name === 'provision') this.#failAttempt(pod, outputs);
    return finished;
  }

  #finish({ name, script, env }: Step, outputs?: Values) {
    this.retrying = undefined;
    this.needsTeardown = script !== undefined;
    this.applied = script && { script, env };
    this.outputs = script && (outputs ?? this.outputs);
    if (name === 'provision') this.lastGood = this.applied;
    if (this.failure) this.failure.undo = undefined;
  }

  #failAttempt({ step: { script, env }, stepId, replacement }: RunningPod, outputs?: Values) {
    this.needsTeardown = true;
    this.applied = undefined;
    // A first provision can write its outputs before it fails, to tell the teardown what to remove.
    if (!this.lastGood) this.outputs = outputs ?? this.outputs;
    const input = { script, env };
    const failures = (this.retrying?.failures ?? 0) + (replacement ? 0 : 1);
    const exhausted = failures >= this.spec.attempts;
    this.retrying = exhausted ? undefined : { input, failures, stepId };
    if (exhausted) this.failure = { input, undo: this.#undo() };
  }

  #undo(): Undo | undefined {
    if (this.spec.onFailure === 'Keep') return undefined;
    if (this.lastGood) return 'rollback';
    return this.spec.hasTeardown ? 'compensate' : undefined;
  }
}
