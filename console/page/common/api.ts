import PQueue from 'p-queue';
import type { Problem, Ref } from '../../contract.js';

const TOKEN = 'windlass-token';

/** Moves the token out of the address bar, into storage that only this origin can read. */
export function takeToken(): boolean {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (!given) return false;
  localStorage.setItem(TOKEN, given);
  history.replaceState(null, '', '/#/');
  return true;
}

class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof ApiError ? error.problem : { cause: 'fault', message: (error as Error).message };
}

export async function open(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${localStorage.getItem(TOKEN)}`, 'content-type': 'application/json' };
  const response = await fetch(`/api/${path}`, { ...init, headers }).catch(() => {
    throw new ApiError({ cause: 'away', message: 'the console has stopped answering' });
  });
  if (!response.ok) throw new ApiError((await response.json()) as Problem);
  return response;
}

export async function get<T>(path: string): Promise<T> {
  return (await (await open(path)).json()) as T;
}

export async function send<T>(path: string, body: object, method = 'POST'): Promise<T> {
  return (await (await open(path, { method, body: JSON.stringify(body) })).json()) as T;
}

/** The page's writes go one at a time. Otherwise the page's own earlier write would look like someone else's edit. */
export const writes = new PQueue({ concurrency: 1 });

export function segments(...parts: string[]): string {
  return parts.map(encodeURIComponent).join('/');
}

export function objectPath({ kind, namespace, name }: Ref, ...rest: string[]): string {
  return segments('objects', kind, name, ...rest) + (namespace ? `?namespace=${encodeURIComponent(namespace)}` : '');
}

export function appPath({ namespace = '', name }: Omit<Ref, 'kind'>, ...rest: string[]): string {
  return segments('apps', namespace, name, ...rest);
}
