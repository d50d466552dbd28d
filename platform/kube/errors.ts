/** The body of a refusal by the API server. */
export interface ApiStatus {
  code?: number;
  reason?: string;
  message?: string;
  details?: { retryAfterSeconds?: number };
}

/** The API server answered, and said no. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  readonly code: number;
  readonly reason: string;
  readonly retryAfterMs: number | undefined;

  constructor(status: ApiStatus) {
    super(status.message || `the API server answered ${status.code}`);
    this.code = status.code ?? 500;
    this.reason = status.reason ?? '';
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

export function isNotFound(error: unknown): boolean {
  return error instanceof KubeError && error.code === 404;
}

export function isAlreadyExists(error: unknown): boolean {
  return error instanceof KubeError && error.reason === 'AlreadyExists';
}

/** The object changed after it was read. */
export function isConflict(error: unknown): boolean {
  return error instanceof KubeError && error.code === 409 && !isAlreadyExists(error);
}

/** Resolves to undefined where the object does not exist. */
export async function ifFound<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isNotFound(error)) return undefined;
    throw error;
  }
}
