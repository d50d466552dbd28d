// Reads what a request says about where it should go.
import { BAGGAGE_PREFIX, type CallContext, VERSION_KEY } from '../api/gateway.js';

/** An answer of the gateway's own. */
export class Refusal {
  constructor(
    readonly status: number,
    readonly message: string,
    readonly headers: Record<string, string> = {},
  ) {}
}

export interface Address {
  path: string;
  /** Empty, or with its `?`. */
  query: string;
}

const NEEDS_RESOLVING = /\/\.|%2e|[\\#]/i;

/** With `.` and `..` resolved, so that the gateway and the component agree on what was asked for. */
export function addressOf(url: string): Address | undefined {
  if (!url.startsWith('/')) return undefined;
  const mark = url.indexOf('?');
  const [path, query] = mark < 0 ? [url, ''] : [url.slice(0, mark), url.slice(mark)];
  return { path: NEEDS_RESOLVING.test(path) ? new URL(`http://host${path}`).pathname : path, query };
}

export function hostOf(header = ''): string {
  const port = header.lastIndexOf(':');
  const host = (port < 0 ? header : header.slice(0, port)).toLowerCase();
  return host.endsWith('.') ? host.slice(0, -1) : host;
}

/** The version that the query names, and the query without it but otherwise byte for byte. */
export function takeVersion(query: string): { version?: string; query: string } {
  if (!query.includes(VERSION_KEY)) return { query };
  const pairs = query.slice(1).split('&');
  const others = pairs.filter((pair) => pair.split('=', 1)[0] !== VERSION_KEY);
  if (others.length === pairs.length) return { query };
  return {
    version: new URLSearchParams(query).get(VERSION_KEY) ?? '',
    query: others.length > 0 ? `?${others.join('&')}` : '',
  };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text.trim());
  } catch {
    return text.trim();
  }
}

/** Splits W3C baggage into Windlass's context and the rest. Libraries percent-encode what they pass on. */
export function readBaggage(header: string | string[] | undefined): {
  context: Partial<CallContext>;
  others: string[];
} {
  const context: Partial<CallContext> = {};
  const others: string[] = [];
  for (const member of header ? String(header).split(',') : []) {
    const [key = '', value = ''] = (member.split(';', 1)[0] ?? '').split('=', 2).map(decode);
    const name = key.toLowerCase().startsWith(BAGGAGE_PREFIX) ? key.slice(BAGGAGE_PREFIX.length) : undefined;
    if (name === 'system' || name === 'version' || name === 'app') context[name] ??= value;
    else if (name === undefined && key) others.push(member.trim());
  }
  return { context, others };
}
