/** Something wrong with what a user gave us. Trying again cannot help, and the message says what to change. */
export class Problem extends Error {
  override readonly name = 'Problem';
}

/** `a, b, c, d, e and others`, so that a message stays short and changes seldom. */
export const NAMED_AT_MOST = 5;

export function listSome(items: string[]): string {
  return items.slice(0, NAMED_AT_MOST).join(', ') + (items.length > NAMED_AT_MOST ? ' and others' : '');
}

/** Puts where a Problem arose before its message. */
export function within<R>(place: string, work: () => R): R {
  try {
    return work();
  } catch (error) {
    throw error instanceof Problem ? new Problem(`${place}: ${error.message}`) : error;
  }
}

/** A Problem as a value. Any other error is thrown. */
export function attempt<R>(work: () => R): R | Problem {
  try {
    return work();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** Resolves to the message of the Problem that the work ends in, if it does. */
export async function problemOf(work: Promise<unknown>): Promise<string | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof Problem) return error.message;
    throw error;
  }
}
