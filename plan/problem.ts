/** Something wrong with what a user gave us. Trying again cannot help, and the message says what to change. */
export class Problem extends Error {
  override readonly name = 'Problem';
}

/** `a, b, c, d, e and others`, so that a message stays short and changes seldom. */
export const NAMED_AT_MOST = 5;

export function listSome(items: string[]): string {
  return items.slice(0, NAMED_AT_MOST).join(', ') + (items.length > NAMED_AT_MOST ? ' and others' : '');
}
