import { readFileSync } from 'node:fs';
import { parse as parseIni } from 'ini';
import { messageOf } from '../../platform/errors.js';
import { PackageError } from './errors.js';
import type { HostSettings } from './settings.js';

const PUBLIC_REGISTRY = 'https://registry.npmjs.org/';

/** Options for npm's libraries. Of an .npmrc, only what says where registries are and how to reach them is taken. */
export function registryOptions({ provisionerRegistry, provisionerNpmrc }: HostSettings): Record<string, unknown> {
  const rc = provisionerNpmrc ? parse(read(provisionerNpmrc)) : new Map<string, string>();
  const cafile = rc.get('cafile');
  return {
    ...Object.fromEntries([...rc].filter(([key]) => key.startsWith('//') || /^@.+:registry$/.test(key))),
    registry: provisionerRegistry || rc.get('registry') || PUBLIC_REGISTRY,
    ca: cafile && read(cafile),
    strictSSL: rc.get('strict-ssl') !== 'false',
    proxy: rc.get('https-proxy') ?? rc.get('proxy'),
    noProxy: rc.get('noproxy'),
  };
}

function read(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new PackageError('RegistryUnavailable', `The registry's settings cannot be read: ${messageOf(error)}`);
  }
}

function parse(text: string): Map<string, string> {
  const expand = (part: unknown): string =>
    String(part).replace(/\$\{(\w+)\}/g, (_, name: string) => process.env[name] ?? '');
  return new Map(
    Object.entries(parseIni(text.replace(/^\uFEFF/, ''))).map(([key, value]) => [expand(key), expand(value)]),
  );
}
