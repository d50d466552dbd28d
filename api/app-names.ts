// The names of what Windlass makes for an App.
import type { AppAddress } from './app.js';
import { digest } from './digest.js';
import { subdomain } from './names.js';

export function accountName(app: string): string {
  return subdomain(`windlass-app-${app}`);
}

export function generatedSecretName(app: string): string {
  return subdomain(app, '-generated');
}

export function linkSecretName(consumer: string, { namespace, name }: AppAddress): string {
  return subdomain(consumer, `-link-${digest([namespace, name], 10)}`);
}

export function describeAddress({ namespace, name }: AppAddress): string {
  return `${namespace}/${name}`;
}
