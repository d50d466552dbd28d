// The families of kinds, each of which can be switched off. This file imports nothing, so that `--help` stays quick.

export const FAMILY_NAMES = ['appDeployments', 'environments', 'providers', 'systems', 'supplyChains', 'apps'] as const;

export type Family = (typeof FAMILY_NAMES)[number];

/** The families and namespaces that one installation serves. A list that is absent means all of them. */
export interface Reach {
  families?: Family[];
  namespaces?: string[];
}

export function isOn({ families }: Reach, family: Family): boolean {
  return families?.includes(family) ?? true;
}
