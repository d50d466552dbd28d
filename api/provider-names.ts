// The names and labels of a provider's objects: openMCP's own, except where those would be invalid or collide.
import { shake128 } from '@noble/hashes/sha3.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { digest } from './digest.js';
import { LABEL } from './labels.js';
import { dnsLabel, jobName, labelValue, subdomain } from './names.js';
import type { KubeObject } from './objects.js';

interface Named {
  kind: string;
  name: string;
}

const PREFIX: Record<string, string> = { ClusterProvider: 'cp', ServiceProvider: 'sp', PlatformService: 'ps' };
const INSTANCE = 'app.kubernetes.io/instance';
const KIND = 'app.kubernetes.io/name';
const COMPONENT = 'app.kubernetes.io/component';

export const GENERATION_ANNOTATION = 'openmcp.cloud/provider-generation';

export function providerJobName({ kind, name }: Named, count: number): string {
  return jobName(PREFIX[kind] ?? '', `${name}-init`, count);
}

export type ProviderNames = Record<
  'original' | 'deployment' | 'container' | 'initAccount' | 'runAccount' | 'service' | 'topology',
  string
>;

export function providerNames({ kind, name }: Named): ProviderNames {
  const base = `${PREFIX[kind]}-${name}`;
  return {
    original: base,
    deployment: subdomain(base),
    container: dnsLabel(base),
    initAccount: subdomain(base, '-init'),
    // The provider `foo-init` would otherwise run as the init account of `foo`.
    runAccount: subdomain(base, base.endsWith('-init') ? `-${digest(base, 8)}` : ''),
    service: shortened(base.includes('.') ? dnsLabel(base) : base, '-metrics'),
    topology: labelValue(base),
  };
}

export function clusterBindingName(account: string): string {
  return `openmcp.cloud:${account}`;
}

/** The name with the kind's prefix, and openMCP's, which providers of different kinds would share. */
export function webhookSecretNames(provider: Named): { own: string; shared: string } {
  return {
    own: shortened(providerNames(provider).original, '-webhook-tls'),
    shared: shortened(provider.name, '-webhook-tls'),
  };
}

/** openMCP's way to fit 63 characters. Providers compute these names too, so it has to be the same. */
function shortened(base: string, suffix: string): string {
  if (base.length + suffix.length <= 63) return base + suffix;
  const bits = [...shake128(utf8ToBytes(base), { dkLen: 5 })].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  const hash = (bits.match(/.{5}/g) ?? [])
    .map((five) => 'abcdefghijklmnopqrstuvwxyz234567'[parseInt(five, 2)])
    .join('');
  return `${base.slice(0, 63 - suffix.length - hash.length - 2).replace(/\.$/, '')}--${hash}${suffix}`;
}

/** `managed-by` stays as openMCP has it, because the Services and monitors of existing providers select on it. */
export function providerLabels({ kind, name }: Named, component: 'init-job' | 'controller'): Record<string, string> {
  return { [LABEL.managedBy]: 'openmcp-operator', [KIND]: kind, [INSTANCE]: labelValue(name), [COMPONENT]: component };
}

export function isLabelledFor({ metadata: { labels = {} } }: KubeObject, { kind, name }: Named): boolean {
  return (
    labels[LABEL.managedBy] === 'openmcp-operator' && labels[KIND] === kind && labels[INSTANCE] === labelValue(name)
  );
}
