import { dnsLabel } from '../api/names.js';

export { digest } from '../api/digest.js';

/** The parts joined into a name that every kind accepts, a Service included, whatever the App is called. */
export function objectName(...parts: string[]): string {
  const joined = parts
    .join('-')
    .toLowerCase()
    .replace(/[^a-z0-9.]+/g, (run) => (/^-+$/.test(run) ? run : '-'))
    .replace(/^[-.]+|[-.]+$/g, '');
  return dnsLabel(/^[a-z]/.test(joined) ? joined : `app-${joined || 'unnamed'}`);
}

export { generatedSecretName } from '../api/app-names.js';
