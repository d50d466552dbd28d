import npa from 'npm-package-arg';
import semver from 'semver';
import { PackageError } from './errors.js';
import type { HostSettings } from './settings.js';

export interface Request {
  name: string;
  /** A version, a range or a dist-tag. */
  range: string;
}

/** Paths, URLs, git and aliases are refused: each would run something other than what the name says. */
export function parseRequest(text: string): Request {
  try {
    const { name, type, fetchSpec } = npa(text);
    if (name && ['version', 'range', 'tag'].includes(type)) return { name, range: fetchSpec ?? '*' };
  } catch {
    // Refused below.
  }
  throw new PackageError('PackageNotFound', `${JSON.stringify(text)} is not a package's name, or name@range`);
}

/** The versions of this package that the administrator allows. Throws if there are none. */
export function allowedRanges(name: string, { allowProvisioner = [] }: HostSettings, bundled: string[]): string[] {
  const ranges = allowProvisioner.flatMap((pattern) => {
    if (pattern === '*' || pattern === name.replace(/^(@[^/]+\/).*/, '$1*') || pattern === name) return ['*'];
    return pattern.startsWith(`${name}@`) ? [pattern.slice(name.length + 1)] : [];
  });
  if (ranges.length > 0) return ranges;
  throw new PackageError(
    'PackageForbidden',
    `The package ${name} is not on the allow-list, and is not bundled (those are ${bundled.join(', ') || 'none'}). ` +
      `An administrator can allow it with --allow-provisioner ${name}`,
  );
}

/** `*` takes prereleases too, which as a range it would not. */
export function isAllowed(version: string, ranges: string[]): boolean {
  return ranges.some((range) => range === '*' || semver.satisfies(version, range));
}
