// Text as it goes into status.

/** At most `limit` UTF-16 units, the ellipsis included, and never half a character. */
export function excerpt(text: string, limit = 200): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** In whole seconds, as Kubernetes writes a time. */
export function timestamp(time = Date.now()): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
