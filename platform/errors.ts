/** A problem that the person running Windlass has to fix. It is shown as its message alone, and never retried. */
export class UserError extends Error {
  override readonly name = 'UserError';
  exitCode = 1;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
