// What the oracle is told: a log of what users and pods did, and what the cluster shows.

export type Values = Record<string, string>;

/** What a provision pod is asked to do. Any change to it is a change to `spec.provision`. */
export interface Script {
  version: number;
  /** The pod's output follows from this number. */
  output: number;
  /** A `derived` output also follows from the pod's inputs, so a change spreads to the next dependant. */
  reports: 'fixed' | 'derived' | 'nothing';
}

export type OnFailure = 'Compensate' | 'Keep';

export interface Spec {
  script: Script;
  dependencies: string[];
  attempts: number;
  onFailure: OnFailure;
  hasTeardown: boolean;
}

export type Specs = Record<string, Spec>;

/** The target of a request that is made of the Operation. No application has this name. */
export const OPERATION = 'operation';

/** The ways in which someone other than Windlass tells a pod to stop. */
export const INTERRUPTIONS = ['deadline', 'eviction', 'deletion', 'kubelet'] as const;
export type Interruption = (typeof INTERRUPTIONS)[number];

/** What a user asks of the API server. */
export type Request =
  | { is: 'apply'; app: string; spec: Spec }
  | { is: 'applyOperation'; applications: Specs }
  | { is: 'delete' | 'retry' | 'suspend' | 'resume'; target: string };

export interface PodStart {
  is: 'start';
  app: string;
  /** A teardown pod has none. */
  script?: Script;
  /** Its DEP_ and OUTPUT_ variables. */
  env: Values;
  job: string;
  stepId: string;
}

/** Windlass has deleted a pod that was running. */
export interface PodStop {
  is: 'stop';
  app: string;
}

export interface PodEnd {
  is: 'end';
  app: string;
  exitCode: number;
  interruption?: Interruption;
  outputs?: Values;
}

export type Entry = Request | PodStart | PodStop | PodEnd;

export interface ObjectView {
  /** `UndoFailed` stands for the phase Failed with that reason, since such an object is still at work. */
  phase?: string;
  /** Whether its status has taken in its latest spec and retry request. */
  observed: boolean;
}

export interface AppView extends ObjectView {
  script: Script;
  dependencies: string[];
  outputs?: Values;
  /** The Job whose result is not yet in status. */
  job?: string;
  suspended: boolean;
  held: boolean;
}

/** One namespace, as kubectl would show it. */
export interface View {
  apps: Record<string, AppView>;
  operation?: ObjectView & { outputs: Record<string, Values | undefined> };
}

export type Rule =
  | 'order'
  | 'count'
  | 'inputs'
  | 'step ID'
  | 'false success'
  | 'progress'
  | 'leftovers'
  | 'approval'
  | 'limit'
  | 'protection'
  | 'sharing';

export class Violation extends Error {
  constructor(
    readonly rule: Rule,
    message: string,
  ) {
    super(message);
  }
}
