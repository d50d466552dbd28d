import { Problem as SpecProblem } from '../../plan/problem.js';
import { messageOf, UserError } from '../../platform/errors.js';
import { KubeError, UnreachableError } from '../../platform/kube/errors.js';
import type { OrForbidden, Problem } from '../contract.js';

/** A request that the console itself turns down. */
export class HttpError extends Error {
  override readonly name = 'HttpError';

  constructor(
    readonly status: 400 | 401 | 403 | 404 | 409 | 413,
    message: string,
  ) {
    super(message);
  }
}

const CAUSES: Record<number, Problem['cause']> = { 401: 'token', 403: 'forbidden', 404: 'missing', 503: 'away' };

export function problemOf(error: unknown): Problem & { status: number } {
  const status = statusOf(error);
  const expired = error instanceof KubeError && error.code === 401;
  const message = expired ? 'the cluster does not accept the credentials in your kubeconfig' : messageOf(error);
  return { status, cause: CAUSES[status] ?? (status < 500 ? 'refused' : 'fault'), message };
}

function statusOf(error: unknown): number {
  if (error instanceof HttpError) return error.status;
  if (error instanceof UnreachableError) return 503;
  // 401 is kept for the console's own token.
  if (error instanceof KubeError) return error.code >= 500 || [401, 429].includes(error.code) ? 503 : error.code;
  return error instanceof UserError || error instanceof SpecProblem ? 422 : 500;
}

/** A missing right costs one part of a page, and not the page. */
export async function orForbidden<T>(reading: Promise<T>): Promise<OrForbidden<T>> {
  try {
    return { value: await reading };
  } catch (error) {
    if (error instanceof KubeError && error.code === 403) return { refusal: error.message };
    throw error;
  }
}
