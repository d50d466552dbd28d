import { StaleWriteError } from './fence.js';

/** The body of a refusal by the API server. */
export interface ApiStatus {
  code?: number;
  reason?: string;
  message?: string;
  details?: { retryAfterSeconds?: number; kind?: string; name?: string };
}

/** The API server answered, and said no. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  readonly code: number;
  readonly reason: string;
  readonly retryAfterMs: number | undefined;
  readonly details: ApiStatus['details'];
  /** What was refused, and a way to ask for it again without any effect. */
  request?: { method: string; path: string; dryRun(): Promise<unknown> };

  constructor(status: ApiStatus) {
    super(status.message || `the API server answered ${status.code}`);
    this.code = status.code ?? 500;
    this.reason = status.reason ?? '';
    this.details = status.details;
    const seconds = status.details?.retryAfterSeconds;
    this.retryAfterMs = seconds ? seconds * 1000 : undefined;
  }
}

/** No answer came, so a write may or may not have been applied. */
export class UnreachableError extends Error {
  override readonly name = 'UnreachableError';

  constructor(server: string, cause: unknown) {
    const { message, code } = cause as NodeJS.ErrnoException;
    super(`cannot reach the API server at ${server}: ${message || code}`, { cause });
  }
}

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof KubeError && codes.includes(error.code);
}

export function isNotFound(error: unknown): boolean {
  return hasCode(error, 404);
}

export function isForbidden(error: unknown): boolean {
  return hasCode(error, 403);
}

export function isAlreadyExists(error: unknown): boolean {
  return error instanceof KubeError && error.reason === 'AlreadyExists';
}

/** The object changed after it was read. */
export function isConflict(error: unknown): boolean {
  return hasCode(error, 409) && !isAlreadyExists(error);
}

/** An update found that its object was deleted after it was read. Repeating it can never succeed, but reading again will. */
export function isDeletedSinceRead(error: unknown): boolean {
  if (!(error instanceof KubeError) || error.code !== 404) return false;
  const { method = '', path = '' } = error.request ?? {};
  // A missing namespace or CRD is a 404 too, but not about the object. `details.kind` holds the plural.
  const object = `/${error.details?.kind}/${error.details?.name}`;
  const target = decodeURIComponent(path);
  return ['PUT', 'PATCH'].includes(method) && (target.endsWith(object) || target.endsWith(`${object}/status`));
}

/** A write was decided on a read that no longer holds, so the caller should read again. */
export function isOutdatedRead(error: unknown): boolean {
  return isConflict(error) || isDeletedSinceRead(error) || error instanceof StaleWriteError;
}

function says(error: unknown, words: RegExp): boolean {
  return error instanceof KubeError && words.test(error.message);
}

/** Whether this is the cluster's answer about one object, as opposed to trouble with the API server. */
export function isApiRefusal(error: unknown): error is KubeError {
  if (!(error instanceof KubeError) || isDeletedSinceRead(error)) return false;
  return (error.code < 500 && !hasCode(error, 401, 409, 429)) || says(error, /failed calling webhook/);
}

/** The object's content was refused. Server-side apply reports a field that misfits the schema as its own failure. */
export function isInvalid(error: unknown): boolean {
  return hasCode(error, 400, 413, 422) || says(error, /failed to create typed patch object/);
}

/** Server-side apply names the object before it says what is wrong with it. */
export function withoutPreamble(message: string): string {
  return message.replace(/^failed to create typed patch object \(.*?\): (errors:\s*)?/s, '');
}

/** An admission webhook or policy said no. */
export function isDenied(error: unknown): boolean {
  return says(error, /denied (the )?request/);
}

/** A full quota or a webhook that is down can refuse any write, and may last until someone acts. */
export function isHeldUp(error: unknown): boolean {
  return says(error, /exceeded quota|failed calling webhook/);
}

/** The cluster will not have this request, and may go on refusing it until someone acts. */
export function isWithheld(error: unknown): boolean {
  return isHeldUp(error) || isDenied(error) || isForbidden(error) || isInvalid(error);
}

/** Resolves to undefined where the API server refuses with one of these codes. */
export async function ignoring<T>(request: Promise<T>, ...codes: number[]): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

/** Resolves to undefined where the object does not exist. */
export function ifFound<T>(request: Promise<T>): Promise<T | undefined> {
  return ignoring(request, 404);
}

/** Treats AlreadyExists as success, for a creation that can run twice. */
export async function unlessExists(request: Promise<unknown>): Promise<void> {
  await request.catch((error: unknown) => {
    if (!isAlreadyExists(error)) throw error;
  });
}

/** Whether the same request may well succeed later. */
export function isTransient(error: unknown): boolean {
  if (error instanceof UnreachableError || isHeldUp(error) || isAlreadyExists(error)) return true;
  return error instanceof KubeError && (error.code >= 500 || error.code === 429 || error.code === 401);
}
