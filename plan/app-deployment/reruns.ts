// A rerun provisions an unchanged spec again. The count of reruns is part of the input, so it is an update like any other.
import type { AppDeployment } from '../../api/app-deployment.js';
import { ANNOTATION } from '../../api/labels.js';
import { isDeleted, pendingRerun } from '../../api/requests.js';
import type { SeenSource } from '../../api/safe-changes.js';
import { UNOBSERVED } from '../../api/schema.js';
import { sameOutputs } from './dependencies.js';

export type RerunSource = Pick<SeenSource, 'kind' | 'name'>;

export function recordRerun(app: AppDeployment, cause: string): void {
  const status = (app.status ??= {});
  status.rerun = { count: (status.rerun?.count ?? 0) + 1, cause };
  // This may be saved before the next report, and the old result must not pass for the rerun's.
  status.observedGeneration = UNOBSERVED;
}

export function acceptRerun(app: AppDeployment): void {
  const asked = pendingRerun(app);
  if (asked === undefined) return;
  recordRerun(app, `${ANNOTATION.rerun} was set`);
  (app.status ??= {}).handledRerun = asked;
}

export function rerunSources({ spec }: AppDeployment): RerunSource[] {
  return (spec.rerunOn ?? []).map(({ configMap, secret = '' }) =>
    configMap ? { kind: 'ConfigMap', name: configMap } : { kind: 'Secret', name: secret },
  );
}

export function lastSeen({ status }: AppDeployment, { kind, name }: RerunSource): SeenSource | undefined {
  return status?.rerunOn?.find((seen) => seen.kind === kind && seen.name === name);
}

/** Whether two objects have seen different versions of one source, so that one of them has yet to act on a change. */
export function disagreeOnSources(one: AppDeployment, other: AppDeployment): boolean {
  return (
    !isDeleted(other) &&
    (one.status?.rerunOn ?? []).some((seen) => (lastSeen(other, seen) ?? seen).version !== seen.version)
  );
}

/** Why a provision is due for this input, where the spec does not show it. */
export function causeOfUpdate({ status }: AppDeployment, input: string): string | undefined {
  const last = status?.attemptedInput ?? status?.appliedInput;
  if (!last) return undefined;
  if (last.split('-')[2] !== input.split('-')[2]) return status?.rerun?.cause;
  return sameOutputs(last, input) ? undefined : "its dependencies' outputs changed";
}
