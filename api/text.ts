// Text as it goes into status.

/** Anything longer, such as base64 or a sentence in Chinese, is cut where the limit falls. */
const LAST_WORD = /\s\S{0,80}$/;

/** At most `limit` UTF-16 units, the ellipsis included, and never half a word or half a character. */
export function excerpt(text: string, limit = 200): string {
  if (text.length <= limit) return text;
  const space = text.slice(0, limit).search(LAST_WORD);
  return `${text
    .slice(0, space > 0 ? space : limit - 1)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd()}…`;
}

/** In whole seconds, as Kubernetes writes a time. */
export function timestamp(time = Date.now()): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
