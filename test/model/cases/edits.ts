// The ways in which a user changes a set of manifests.
import type { Oracle } from '../oracle/index.js';
import type { Spec, Specs } from '../oracle/log.js';
import type { Dice } from './dice.js';

export const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];

export interface Edit {
  edit: keyof typeof EDITS;
  app: string;
  dependency?: string;
  spec?: Spec;
}

interface EditType {
  weight: number;
  /** Its arguments. By default that is just an application that exists. */
  draw?(specs: Specs, dice: Dice): Partial<Edit>;
  /** The application's new spec. */
  apply(spec: Spec, edit: Edit, oracle: Oracle): Spec;
}

const withScript = (spec: Spec, changes: object): Spec => ({ ...spec, script: { ...spec.script, ...changes } });

export const EDITS = {
  create: {
    weight: 3,
    draw: (specs, dice) => ({
      app: NAMES.find((name) => !specs[name]),
      spec: drawSpec(Object.keys(specs), dice),
    }),
    apply: (existing, { spec }) => existing ?? spec,
  },
  editProvision: { weight: 4, apply: (spec) => withScript(spec, { version: spec.script.version + 1 }) },
  changeOutput: {
    weight: 6,
    // The more objects need an output, the more there is to get wrong.
    draw: (specs, dice) => ({
      app: dice.pick(Object.entries(specs).flatMap(([name, { dependencies }]) => [name, ...dependencies])),
    }),
    apply: (spec) => withScript(spec, { output: spec.script.output + 1 }),
  },
  revertProvision: {
    weight: 2,
    apply: (spec, { app }, { graph }) => withScript(spec, graph.apps.get(app)?.lastGood?.script),
  },
  addDependency: {
    weight: 3,
    draw: (specs, dice) => ({ dependency: dice.pick(Object.keys(specs)) }),
    apply: (spec, { dependency }) => ({ ...spec, dependencies: [...new Set([...spec.dependencies, dependency])] }),
  },
  dropDependency: {
    weight: 2,
    draw(specs, dice) {
      const app = dice.pick(Object.keys(specs));
      return { app, dependency: dice.pick(specs[app]?.dependencies ?? []) };
    },
    apply: (spec, { dependency }) => ({ ...spec, dependencies: spec.dependencies.filter((one) => one !== dependency) }),
  },
  reorderDependencies: { weight: 2, apply: (spec) => ({ ...spec, dependencies: spec.dependencies.toReversed() }) },
} satisfies Record<string, EditType>;

/** Most graphs are a chain with shortcuts, since order goes wrong where one path is longer than another. */
export function drawSpec(earlier: string[], dice: Dice): Spec {
  return {
    script: { version: 1, output: 1, reports: dice.pick(['derived', 'derived', 'fixed', 'fixed', 'nothing'] as const) },
    dependencies: earlier.filter((name) => dice.chance(name === earlier.at(-1) ? 80 : 35)),
    attempts: dice.pick([1, 1, 2, 3]),
    onFailure: dice.chance(25) ? 'Keep' : 'Compensate',
    hasTeardown: dice.chance(80),
  };
}

export function drawEdit(specs: Specs, dice: Dice): Edit {
  const edit = dice.weighted(EDITS);
  return { edit, app: dice.pick(Object.keys(specs)), ...(EDITS[edit] as EditType).draw?.(specs, dice) };
}

/** An edit that does not fit, or that would close a cycle, changes nothing. Any part of a case is therefore a case. */
export function applyEdit(specs: Specs, edit: Edit, oracle: Oracle): Specs {
  if (!specs[edit.app] && edit.edit !== 'create') return specs;
  const edited = { ...specs, [edit.app]: EDITS[edit.edit].apply(specs[edit.app], edit, oracle) };
  const upstream = new Set(edited[edit.app].dependencies);
  for (const name of upstream) edited[name]?.dependencies.forEach((next) => upstream.add(next));
  return upstream.has(edit.app) ? specs : edited;
}
