// All that stamping is told about an owner. Nothing else in this folder knows the owner's kind.
import type { Managed } from '../../api/kind.js';
import type { CommonStatus } from '../../api/schema.js';
import type { StampingStatus } from '../../api/stamping-status.js';
import type { BlueprintParam, ChainStep, Template, TemplateKind } from '../../api/stamping.js';
import type { Fields } from '../fields.js';
import type { Budget } from './budget.js';

export type StampOwner = Managed<unknown, CommonStatus & StampingStatus>;

export interface TemplateName {
  kind: TemplateKind;
  name: string;
}

export type FindTemplate = (name: TemplateName) => Template | undefined;

export interface Outputs {
  values: Fields;
  /** Set when the values are a Secret's contents. It changes with them, and stands in for them in status. */
  secretDigest?: string;
  /** With `secretDigest`: something lasting that only the Secret's readers know. */
  salt?: string;
  /** With `secretDigest`: the texts to keep out of what later steps report. */
  secrets?: string[];
}

export interface StampingInput {
  owner: StampOwner;
  /** What every template can read, such as the owner as `workload`. */
  context: Outputs;
  /** Whom objects are stamped as. */
  user: string;
  steps: ChainStep[];
  params: BlueprintParam[];
  ownerParams: { name: string; value?: unknown }[];
  template: FindTemplate;
  /** What is left for choosing and rendering the steps' templates in this look. */
  budget: Budget;
  /** The labels that say whose a stamped object is. */
  ownerLabels: Record<string, string>;
  /** Any further labels for a step's objects. */
  labels: (step: ChainStep) => Record<string, string>;
  /**
   * The owner has one step, and stamps only runs, as a Runnable does. They have no labels about the step, and each
   * starts at once, beside any that are unfinished.
   */
  onlyRuns?: boolean;
}
