// The names of what Windlass makes for an App.
import type { AppAddress } from './app.js';
import { subdomain } from './names.js';

export function accountName(app: string): string {
  return subdomain(`windlass-app-${app}`);
}

export function generatedSecretName(app: string): string {
  return subdomain(app, '-generated');
}

/** Each version of a link's data has its own Secret, so a target never reads one that its consumer has not committed. */
export function linkSecretName(consumer: string, revision: string): string {
  return subdomain(consumer, `-link-${revision}`);
}

export function describeAddress({ namespace, name }: AppAddress): string {
  return `${namespace}/${name}`;
}
