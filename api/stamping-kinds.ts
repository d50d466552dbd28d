// What the definitions of Cartographer's kinds share.
import { z } from 'zod';
import type { Definition, Kind } from './kind.js';
import { anyValue, blueprintParam, CARTO, requirement } from './stamping.js';
import { STEPS } from './steps/supply-chain.js';

const text = z.string();

/** The fields that a Workload and a Deliverable both have. */
export const ownerFields = {
  params: z.array(z.object({ name: text, value: anyValue })),
  source: z
    .object({
      git: z.object({ url: text, ref: z.object({ branch: text, tag: text, commit: text }).partial() }).partial(),
      image: text.describe('An image that holds the source code.'),
      subPath: text,
    })
    .partial(),
  serviceAccountName: text.describe("Whom objects are stamped as. By default the chain's account, else `default`."),
};

/** The fields that a supply chain and a delivery both have. */
export const chainFields = {
  selector: z.record(text, text).optional(),
  selectorMatchExpressions: z.array(requirement).optional(),
  selectorMatchFields: z.array(requirement).optional(),
  params: z.array(blueprintParam).optional(),
  serviceAccountRef: z.object({ name: text.min(1), namespace: text.optional() }).optional(),
};

export const HAS_SELECTOR = {
  rule: ['selector', 'selectorMatchExpressions', 'selectorMatchFields']
    .map((field) => `(has(self.${field}) && size(self.${field}) > 0)`)
    .join(' || '),
  message: 'must have a selector, selectorMatchExpressions or selectorMatchFields',
};

export const chainRef = z.object({ kind: text, name: text }).partial().optional();

type Shared = Pick<Kind, 'group' | 'version' | 'workflows' | 'steps' | 'keeps' | 'inheritedFinalizers'>;

/** These kinds have no finalizer, so no removal ever runs: the garbage collector follows the owner references. */
export function drivenBy(workflow: string): Shared {
  const workflows = { apply: workflow, remove: workflow };
  return { ...CARTO, workflows, steps: STEPS, keeps: [], inheritedFinalizers: [] };
}

/** Stamped objects are read, watched and written as their owner's account, so Windlass needs no right to them. */
export const STAMPS_OBJECTS: Pick<Definition, 'scope' | 'rights' | 'watcherRights' | 'stampsObjects'> = {
  scope: 'Namespaced',
  stampsObjects: true,
  rights: [
    { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['get', 'list', 'watch', 'impersonate'] },
    // To go on as soon as the CRD of a stamped kind is installed.
    { apiGroups: ['apiextensions.k8s.io'], resources: ['customresourcedefinitions'], verbs: ['list', 'watch'] },
  ],
  watcherRights: [{ apiGroups: [''], resources: ['serviceaccounts'], verbs: ['impersonate'] }],
};
