// What stamping knows about Jobs, which report their end in their own way and can delete themselves.
import { ANNOTATION } from '../../api/labels.js';
import { type Job, type KubeObject, trueCondition } from '../../api/objects.js';
import { type Fields, isFields } from '../fields.js';

export function isJob({ apiVersion, kind }: { apiVersion?: unknown; kind?: unknown }): boolean {
  return apiVersion === 'batch/v1' && kind === 'Job';
}

/** What the Job would say in a condition of type Succeeded, as Tekton's runs have. */
export function jobSucceeded(job: Job): { status: 'True' | 'False' | 'Unknown'; message?: string } {
  if (trueCondition(job, 'Complete')) return { status: 'True' };
  const failed = trueCondition(job, 'Failed');
  return failed ? { status: 'False', message: failed.message } : { status: 'Unknown', message: 'it has not finished' };
}

export function ttlOf(rendered: Fields): number | undefined {
  const ttl = isJob(rendered) && isFields(rendered.spec) ? rendered.spec.ttlSecondsAfterFinished : undefined;
  // Any other value is left for the API server to refuse.
  return typeof ttl === 'number' && Number.isSafeInteger(ttl) && ttl >= 0 ? ttl : undefined;
}

export function withoutTtl<T extends Fields>(rendered: T): T {
  if (ttlOf(rendered) === undefined) return rendered;
  const { ttlSecondsAfterFinished, ...spec } = rendered.spec as Fields;
  return { ...rendered, spec };
}

/** The TTL that a finished run has yet to be given. It was withheld, so that the run could not go before it was read. */
export function withheldTtl(run: KubeObject & { spec?: { ttlSecondsAfterFinished?: number } }): number | undefined {
  const ttl = run.metadata.annotations?.[ANNOTATION.ttl];
  if (!ttl || !isJob(run) || run.spec?.ttlSecondsAfterFinished !== undefined) return undefined;
  return jobSucceeded(run as Job).status === 'Unknown' ? undefined : Number(ttl);
}
