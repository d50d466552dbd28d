// The page's own addresses. They are fragments, so the server needs to know none of them.
import type { Ref } from '../../contract.js';
import { segments } from './api.js';

/** In place of the namespace of a cluster-scoped object. */
export const NO_NAMESPACE = '-';

type At = Omit<Ref, 'kind'>;

export const to = {
  overview: '#/',
  environments: '#/environments',
  order: (namespace: string, blueprint: string) => `#/${segments('environments', namespace, blueprint)}`,
  store: '#/store',
  installed: '#/installed',
  object: ({ kind, namespace = NO_NAMESPACE, name }: Ref) => `#/${segments('objects', kind, namespace, name)}`,
  install: (appId: string) => `#/${segments('store', appId)}`,
  app: ({ namespace = '', name }: At) => `#/${segments('installed', namespace, name)}`,
  removal: ({ namespace = '', name }: At) => `#/${segments('installed', namespace, name, 'remove')}`,
};

export function here(): { path: string[]; query: URLSearchParams } {
  const [path = '', query] = location.hash.replace(/^#\/?/, '').split('?');
  try {
    return { path: path.split('/').filter(Boolean).map(decodeURIComponent), query: new URLSearchParams(query) };
  } catch {
    return { path: [path], query: new URLSearchParams() };
  }
}

/** Keeps a view's filters in its address, for the Back button and for bookmarks. */
export function remember(filters: Record<string, string>): void {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  history.replaceState(null, '', `${location.hash.split('?')[0] || '#/'}${query && `?${query}`}`);
}

/** An address from the cluster becomes a link only if it is a web address. */
export function webAddress(text: string | undefined): string | undefined {
  return text && /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : undefined;
}
