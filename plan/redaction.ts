// Blanks secret values out of text that people will see.

/** Shorter ones would match everywhere. */
const SHORTEST_SECRET = 4;
const HIDDEN = '[redacted]';

/** Hides each secret as it is, line by line, and as JSON, a URL or base64 has it. */
export function redact(text: string, secrets: string[]): string {
  // A Secret that was made from a file often ends in a newline, which scripts drop.
  const trimmed = new Set(secrets.flatMap((secret) => [secret, secret.trim()]));
  const known = [...trimmed].filter((secret) => secret.length >= SHORTEST_SECRET);
  const hidden = known
    .flatMap(formsOf)
    .filter((form) => form.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, form) => rest.replaceAll(form, HIDDEN), text);
  // Languages differ in which characters they escape for a URL, so a word is also judged by what it decodes to.
  const reveals = (decoded: string): boolean => known.some((secret) => decoded.includes(secret));
  return hidden.replace(/\S+/g, (word) => (/[%+]/.test(word) && urlDecodings(word).some(reveals) ? HIDDEN : word));
}

function formsOf(secret: string): string[] {
  const bytes = new TextEncoder().encode(secret);
  const inUrl = encodeURIComponent(new TextDecoder().decode(bytes));
  // Within a longer text, as in `user:password`, base64 can begin a group of three bytes at any of these places.
  const groups = [0, 1, 2].map((start) => bytes.subarray(start, bytes.length - ((bytes.length - start) % 3)));
  const inBase64 = [bytes, ...groups.filter(({ length }) => length >= SHORTEST_SECRET)].map(base64Of);
  return [secret, ...secret.split(/\r?\n/), JSON.stringify(secret).slice(1, -1), inUrl, ...inBase64];
}

function base64Of(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

/** With `+` for a space, as in a query, and for itself. */
function urlDecodings(word: string): string[] {
  return [word, word.replaceAll('+', '%2B')].map(
    (form) => new URLSearchParams(`word=${form.replaceAll('&', '%26')}`).get('word') ?? '',
  );
}

/** Hides what follows `password:` or `"password"=` on a line, for values that were never stored anywhere. */
export function redactAssignments(text: string, keys: string[]): string {
  return keys.reduce((hidden, key) => {
    const name = key.replace(/[^a-z0-9]/gi, '.');
    return hidden.replace(new RegExp(`(${name}\\\\?["']?\\s*[:=]).*`, 'gi'), '$1 [redacted]');
  }, text);
}
