import type { IncomingMessage, ServerResponse } from 'node:http';
import type { z } from 'zod';
import { HttpError } from './problems.js';

/** A little over what Kubernetes stores in one object. */
const BODY_LIMIT = 2 * 2 ** 20;

export interface Exchange {
  response: ServerResponse;
  /** Aborted when the browser stops waiting. */
  signal: AbortSignal;
}

export interface Route {
  method: string;
  pattern: RegExp;
  answer(input: unknown, exchange: Exchange): unknown;
}

/** `line` is such as `GET /api/apps/:name`. The query, the JSON body and the path's parts make up one input. */
export function route<T>(line: string, schema: z.ZodType<T>, answer: (input: T, exchange: Exchange) => unknown): Route {
  const [method = '', path = ''] = line.split(' ');
  return {
    method,
    pattern: new RegExp(`^${path.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`),
    answer(input, exchange) {
      const { data, error } = schema.safeParse(input);
      if (!error) return answer(data, exchange);
      throw new HttpError(400, error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'));
    },
  };
}

export async function dispatch(
  routes: Route[],
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const leaving = new AbortController();
  response.once('close', () => leaving.abort());
  const found = routes.find(({ method, pattern }) => method === request.method && pattern.test(url.pathname));
  if (!found) throw new HttpError(404, `The console has no ${request.method} ${url.pathname}.`);
  const parts = Object.entries(found.pattern.exec(url.pathname)?.groups ?? {}).map(decodePart);
  const input = { ...Object.fromEntries(url.searchParams), ...(await readBody(request)), ...Object.fromEntries(parts) };

  leaving.signal.throwIfAborted();
  const result = await found.answer(input, { response, signal: leaving.signal });
  if (!response.headersSent) sendJson(response, 200, result ?? null);
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function decodePart([name, text]: [string, string]): [string, string] {
  try {
    return [name, decodeURIComponent(text)];
  } catch {
    throw new HttpError(400, `${name}: it is not valid in a URL`);
  }
}

async function readBody(request: IncomingMessage): Promise<object> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The rest of a body that is too large is read and dropped, so that its sender gets to see the answer.
  for await (const chunk of request as AsyncIterable<Buffer>)
    if ((size += chunk.length) <= BODY_LIMIT) chunks.push(chunk);
  if (size > BODY_LIMIT) throw new HttpError(413, `The request is over the limit of ${BODY_LIMIT / 2 ** 20} MiB.`);
  try {
    const body: unknown = size === 0 ? {} : JSON.parse(Buffer.concat(chunks).toString());
    if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  } catch {
    // The parser's message would quote the body, which may hold a password.
  }
  throw new HttpError(400, 'The body must be a JSON object.');
}
