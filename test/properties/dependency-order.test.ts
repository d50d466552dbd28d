// Drives the real decision function over random graphs, in random interleavings, with Jobs that always succeed.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conditionsFor } from '../../api/conditions.js';
import { dependenciesOf, findCycle, holds, inputDigest } from '../../plan/app-deployment/dependencies.js';
import { nextMove } from '../../plan/app-deployment/next-move.js';
import { ready } from '../../plan/app-deployment/reports.js';
import { appDeploymentPredicate } from '../../plan/app-deployment/predicate.js';
import { seeded } from './seed.js';

type Graph = Map<string, string[]>;

const edges = fc.array(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), { minLength: 1, maxLength: 12, size: 'max' });
const graphOf = (targets: (to: number[], from: number, size: number) => number[]) =>
  edges.map((all) => new Map(all.map((to, from) => [`n${from}`, targets(to, from, all.length).map((n) => `n${n}`)])));
const acyclic = graphOf((to, from) => (from === 0 ? [] : to.map((n) => n % from)));
const anyGraph = graphOf((to, _from, size) => to.map((n) => n % size));
const choices = fc.infiniteStream(fc.noBias(fc.nat()));

function reachable(graph: Graph, from: string) {
  const found = new Set(graph.get(from));
  for (const name of found) for (const next of graph.get(name)) found.add(next);
  return found;
}

class Model {
  readonly apps = new Map();
  readonly log: string[] = [];
  readonly lookup = (name: string) => this.apps.get(name);
  /** Those whose next provision reports other outputs than the last. */
  changesOutputs = new Set();
  /** Wraps each edit and each provision. */
  around = (_app, change) => change();

  constructor(graph: Graph) {
    for (const [name, dependencies] of graph) {
      const spec = { provision: { name }, teardown: {}, dependencies };
      this.apps.set(name, { metadata: { name, uid: name, generation: 1 }, spec, status: { workflow: {} } });
    }
  }

  /** Takes one due step after another, picked at random, until none is due. `deletions` come in between. */
  run(choices: Iterator<number>, deletions: string[] = []) {
    const pending = new Set(deletions);
    for (let turn = 0; turn < 1000; turn++) {
      const steps = [...this.apps.values()].flatMap((app) => this.#stepOf(app) ?? []);
      for (const name of pending) steps.push(() => (pending.delete(name), this.#delete(this.apps.get(name))));
      if (steps.length === 0) return;
      steps[choices.next().value % steps.length]();
    }
    throw new Error('it never settles');
  }

  edit(name: string) {
    const app = this.apps.get(name);
    this.around(app, () => {
      app.spec.provision = { name, edited: true };
      app.metadata.generation += 1;
    });
  }

  #delete({ metadata }) {
    Object.assign(metadata, { deletionTimestamp: 'now', generation: 2 });
  }

  #stepOf(app) {
    const { name } = app.metadata;
    const holders = [...this.apps.keys()].filter((other) => holds(this.apps.get(other), name));
    return {
      provision: () => this.around(app, () => this.#provision(app)),
      teardown: () => (this.log.push(`-${name}`), (app.status.owesTeardown = false)),
      release: () => this.apps.delete(name),
    }[nextMove(app, this.lookup, holders).to];
  }

  #provision(app) {
    const { name } = app.metadata;
    const dependencies = dependenciesOf(app, this.lookup);
    for (const { object } of dependencies) if (object) (object.status.dependants ??= {})[name] = true;
    Object.assign(app.status, {
      conditions: conditionsFor(app, ready(app), 'now'),
      observedGeneration: app.metadata.generation,
      checkedGeneration: app.metadata.generation,
      owesTeardown: true,
      outputs: { name, version: this.changesOutputs.has(name) ? this.log.length : -1 },
      appliedInput: inputDigest(app, dependencies),
      dependencies: dependencies.map((dependency) => dependency.name),
    });
    this.log.push(`+${name}`);
  }
}

function expectOrder(graph: Graph, log: string[]) {
  expect(new Set(log).size).toBe(log.length);
  for (const [name, dependencies] of graph) {
    expect(log.includes(`-${name}`)).toBe(log.includes(`+${name}`));
    if (!log.includes(`+${name}`)) continue;
    for (const dependency of dependencies) {
      const nested = [`+${dependency}`, `+${name}`, `-${name}`, `-${dependency}`];
      expect(log.filter((entry) => nested.includes(entry))).toEqual(nested);
    }
  }
}

const always = (...property) => fc.assert(fc.property(...property), seeded);

test('every object is provisioned once after its dependencies, and torn down once before them', () =>
  always(acyclic, choices, (graph, choices) => {
    const model = new Model(graph);
    model.run(choices);
    expect(model.log).toHaveLength(graph.size);
    model.run(choices, [...graph.keys()]);
    expect(model.apps.size).toBe(0);
    expectOrder(graph, model.log);
  }));

test('order holds, and everything goes, when deletions come at any moment and there are cycles', () =>
  always(fc.oneof(acyclic, anyGraph), choices, (graph, choices) => {
    const model = new Model(graph);
    model.run(choices, [...graph.keys()]);
    expect(model.apps.size).toBe(0);
    expectOrder(graph, model.log);
  }));

test('exactly the objects that reach no cycle are provisioned', () =>
  always(anyGraph, choices, (graph, choices) => {
    const model = new Model(graph);
    model.run(choices);
    const isBlocked = (name) => [...reachable(graph, name)].some((other) => reachable(graph, other).has(other));
    const free = [...graph.keys()].filter((name) => !isBlocked(name));
    expect(model.log.toSorted()).toEqual(free.map((name) => `+${name}`).sort());
  }));

test('a cycle is named exactly when there is one, by edges that exist', () =>
  always(anyGraph, (graph) => {
    const { apps, lookup } = new Model(graph);
    for (const [name, app] of apps) {
      const cycle = findCycle(app, lookup);
      expect(cycle !== undefined).toBe(reachable(graph, name).has(name));
      if (!cycle) continue;
      expect([cycle[0], cycle.at(-1)]).toEqual([name, name]);
      cycle.slice(1).forEach((to, index) => expect(graph.get(cycle[index])).toContain(to));
    }
  }));

test('after edits anywhere, each object runs at most once, and never before something upstream of it', () => {
  const edits = fc.uniqueArray(fc.nat(11), { minLength: 1, maxLength: 3 });
  const publishers = fc.uniqueArray(fc.nat(11));
  always(acyclic, edits, publishers, choices, (graph, edited, publishing, choices) => {
    const model = new Model(graph);
    model.run(choices);
    model.log.length = 0;
    model.changesOutputs = new Set(publishing.map((n) => `n${n}`));
    const expected = new Set(edited.map((n) => `n${n % graph.size}`));
    for (const name of expected) model.edit(name);
    model.run(choices);

    for (const [name, dependencies] of graph) {
      if (dependencies.some((other) => expected.has(other) && model.changesOutputs.has(other))) expected.add(name);
    }
    const ran = model.log.map((entry) => entry.slice(1));
    expect(ran.toSorted()).toEqual([...expected].sort());
    ran.forEach((name, index) =>
      expect(ran.slice(index).filter((later) => reachable(graph, name).has(later))).toEqual([]),
    );
  });
});

test('whenever a change alters what an object has to do, the watcher is told to judge that object', () =>
  always(acyclic, fc.nat(11), fc.uniqueArray(fc.nat(11)), choices, (graph, edited, publishing, choices) => {
    const model = new Model(graph);
    const neighbours = {
      get: model.lookup,
      referringTo: (name) => [...model.apps.values()].filter(({ spec }) => spec.dependencies.includes(name)),
    };
    const moves = () => [...model.apps.values()].map((app) => JSON.stringify(nextMove(app, model.lookup, [])));
    model.run(choices);
    model.changesOutputs = new Set(publishing.map((n) => `n${n}`));
    model.around = (app, change) => {
      const [before, earlier] = [structuredClone(app), moves()];
      change();
      const woken = [app.metadata.name, ...appDeploymentPredicate.wakes(before, app, neighbours)];
      const later = moves();
      const affected = [...graph.keys()].filter((_, index) => earlier[index] !== later[index]);
      expect(affected.filter((name) => !woken.includes(name))).toEqual([]);
    };
    model.edit(`n${edited % graph.size}`);
    model.run(choices);
  }));
