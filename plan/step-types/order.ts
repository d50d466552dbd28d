// The three step types, as far as the rest of Windlass has to tell them apart.
import type { Application } from '../../api/operation.js';
import { STEP_TYPES, TYPE_CANNOT_CHANGE } from '../../api/step-types.js';
import type { JobOrder } from '../jobs/manifest.js';
import type { ManifestsOrder } from './manifests.js';
import type { WorkflowOrder } from './workflow.js';

/** What one attempt carries out. */
export type Order = (JobOrder & { type?: undefined }) | ManifestsOrder | WorkflowOrder;

/** The fields of a spec that say what provisions it and what tears it down. */
export type StepSpec = Pick<Application, 'provision' | 'teardown' | 'manifests' | 'workflow'>;

export function typeOf(spec: StepSpec): (typeof STEP_TYPES)[number] {
  return STEP_TYPES.find((type) => spec[type]) ?? 'provision';
}

export function typeChange(before: StepSpec | undefined, after: StepSpec): string | undefined {
  return before && typeOf(before) !== typeOf(after) ? TYPE_CANNOT_CHANGE : undefined;
}

/** The part of a spec whose change makes it provision again. */
export function provisionOf({ provision, manifests, workflow }: StepSpec): unknown {
  return provision ?? manifests ?? (workflow && { ...workflow, teardown: undefined });
}

/** The part of a spec that says how it is torn down. Undefined if it is not. */
export function teardownOf({ teardown, manifests, workflow }: StepSpec): unknown {
  return teardown ?? manifests ?? (workflow?.teardown && { ...workflow, provision: undefined });
}

export function hasTeardown(spec: StepSpec | undefined): boolean {
  return spec !== undefined && teardownOf(spec) !== undefined;
}

/** `spec` with the teardown of `other`. One of another type could not remove what `spec` has made. */
export function withTeardownOf<T extends StepSpec>(spec: T, other: StepSpec): T {
  if (typeChange(spec, other)) return spec;
  const { teardown, manifests, workflow } = other;
  return { ...spec, teardown, manifests, workflow };
}
