// What a person can ask of an object that has a status. Each request is an annotation.
import type { Managed } from '../api/kind.js';
import { ANNOTATION } from '../api/labels.js';
import type { Resource } from '../api/objects.js';
import { isHealthReason } from '../api/reasons/app.js';
import { canBeRerun, isDeleted, isSuspended } from '../api/requests.js';
import { stepsOf, summaryOf } from '../plan/kinds.js';
import { UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import { type Found, label, type Target } from './target.js';

const ANNOTATIONS = {
  retry: () => ({ [ANNOTATION.retry]: new Date().toISOString() }),
  rerun: () => ({ [ANNOTATION.rerun]: new Date().toISOString() }),
  suspend: () => ({ [ANNOTATION.suspend]: 'true' }),
  resume: () => ({ [ANNOTATION.suspend]: null }),
  abandon: () => ({ [ANNOTATION.abandon]: 'true' }),
};

export function requireRerunnable(target: Found): void {
  if (!canBeRerun(target.object))
    throw new UserError(`${label(target)} cannot be rerun. AppDeployments and Operations can.`);
  if (isDeleted(target.object)) throw new UserError(`${label(target)} is being deleted.`);
}

/** Why the request will change nothing, if it will not. */
export function whyNeedless(request: keyof typeof ANNOTATIONS, object: Managed): string | undefined {
  if (request === 'suspend' && isSuspended(object)) return 'is suspended already';
  if (request === 'resume' && !isSuspended(object)) return 'was not suspended';
  const { state, reason } = summaryOf(object);
  if (request === 'retry' && isHealthReason(reason)) return 'is installed, and a retry mends neither pods nor links';
  const isWell = state === 'ready' && !stepsOf(object).some(({ state }) => state === 'failed');
  if (request !== 'retry' || !isWell) return undefined;
  const { spec } = object as Managed & { spec: HasSecretOutputs & { applications?: HasSecretOutputs[] } };
  const keepsSecret = [spec, ...(spec.applications ?? [])].some(({ secretOutputs }) => secretOutputs?.length);
  return `is Ready, so a retry runs nothing${keepsSecret ? ', unless a Secret of its outputs has been lost' : ''}`;
}

type HasSecretOutputs = { secretOutputs?: string[] };

/** The patch names the UID, so it fails if another object has taken the name. */
export function annotateRequest(kube: Kube, request: keyof typeof ANNOTATIONS, target: Target): Promise<Managed> {
  const metadata = { uid: target.uid, annotations: ANNOTATIONS[request]() };
  return kube.merge(target.kind as Resource<Managed>, target, { metadata });
}
