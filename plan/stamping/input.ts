// All that stamping is told about an owner. Nothing else in this folder knows the owner's kind.
import type { Managed } from '../../api/kind.js';
import type { CommonStatus } from '../../api/schema.js';
import type { StampingStatus } from '../../api/stamping-status.js';
import type { BlueprintParam, ChainStep, Template } from '../../api/stamping.js';
import type { Budget } from './budget.js';
import type { TemplateName } from './steps.js';

export type StampOwner = Managed<{ params?: { name: string; value?: unknown }[] }, CommonStatus & StampingStatus>;

export interface StampingInput {
  owner: StampOwner;
  /** The owner as templates see it. */
  subject: unknown;
  /** Whom objects are stamped as. */
  user: string;
  steps: ChainStep[];
  params: BlueprintParam[];
  template: (name: TemplateName) => Template | undefined;
  /** What is left for choosing and rendering the steps' templates in this look. */
  budget: Budget;
  /** The labels that say whose a stamped object is. */
  ownerLabels: Record<string, string>;
  /** Any further labels for a step's objects. */
  labels: (step: ChainStep) => Record<string, string>;
}
