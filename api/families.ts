// The families of kinds, each of which can be switched off. This file imports nothing, so that `--help` stays quick.

export const FAMILY_NAMES = ['appDeployments', 'providers', 'systems', 'supplyChains', 'apps'] as const;

export type Family = (typeof FAMILY_NAMES)[number];

/** What one installation serves. Absent means all. */
export interface Reach {
  families?: Family[];
  namespaces?: string[];
}

export function isOn({ families }: Reach, family: Family): boolean {
  return families?.includes(family) ?? true;
}
