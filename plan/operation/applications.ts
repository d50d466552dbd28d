// What an Operation's list of applications means, and what can be wrong with it.
import type { AppDeployment } from '../../api/app-deployment.js';
import { canonicalJson, digest } from '../../api/digest.js';
import type { Application, Operation } from '../../api/operation.js';
import { isFields } from '../fields.js';
import { listSome } from '../problem.js';

export interface Fault {
  reason: 'InvalidSpec' | 'DependencyCycle';
  message: string;
}

export interface Node {
  name: string;
  dependencies?: string[];
}

/** The last good set is kept in one ControllerRevision, as base64, and status needs room beside the spec. */
const MAX_SPEC_BYTES = 512 * 1024;

/** Neither the order of the list nor the rest of the spec is part of it, so extending a failed Operation runs nothing. */
export function inputOf({ spec }: Operation): string {
  return digest(spec.applications.toSorted((a, b) => (a.name < b.name ? -1 : 1)));
}

/** A rollback does not take the deletion policy back, since that could lift a protection. */
export function specFor({ spec }: Operation, opId: string, application: Application): AppDeployment['spec'] {
  const { name, previousNames, ...own } = application;
  const { deletionPolicy } =
    spec.applications.find((one) => one.name === name || one.previousNames?.includes(name)) ?? own;
  return { ...own, opId, deletionPolicy, onFailure: own.onFailure ?? spec.onFailure };
}

/** Each layer depends only on earlier ones. What is on a cycle, or behind one, is left out. */
export function layersOf<T extends Node>(nodes: T[]): T[][] {
  const unplaced = new Set(nodes.map(({ name }) => name));
  const layers: T[][] = [];
  for (;;) {
    const layer = nodes.filter(
      ({ name, dependencies = [] }) => unplaced.has(name) && !dependencies.some((other) => unplaced.has(other)),
    );
    if (layer.length === 0) return layers;
    for (const { name } of layer) unplaced.delete(name);
    layers.push(layer);
  }
}

export function findFault({ spec: { applications, expireAt } }: Operation): Fault | undefined {
  const invalid = (message: string): Fault => ({ reason: 'InvalidSpec', message });
  const names = applications.map(({ name }) => name);
  for (const [index, { name, dependencies = [] }] of applications.entries()) {
    if (names.indexOf(name) < index) return invalid(`spec.applications[${index}].name repeats "${name}"`);
    const unknown = dependencies.find((entry) => !names.includes(entry));
    if (unknown === undefined) continue;
    const known = `The applications are ${listSome(names)}`;
    return invalid(`spec.applications[${index}].dependencies: ${name} needs "${unknown}", which is unknown. ${known}`);
  }
  const claimed = new Set(names);
  for (const [index, { previousNames }] of applications.entries()) {
    for (const name of new Set(previousNames)) {
      if (claimed.has(name)) return invalid(`spec.applications[${index}].previousNames: "${name}" is still in use`);
      claimed.add(name);
    }
  }
  const shared = findSharedObject(applications);
  if (shared) return invalid(`spec.applications: ${shared}`);
  const cycle = findCycle(applications);
  if (cycle) return { reason: 'DependencyCycle', message: `spec.applications form a cycle: ${cycle.join(' -> ')}` };
  if (expireAt !== undefined && Number.isNaN(Date.parse(expireAt))) {
    return invalid(`spec.expireAt is "${expireAt}", not a time such as 2030-01-31T18:00:00Z`);
  }
  const tooLarge = new TextEncoder().encode(canonicalJson(applications)).length > MAX_SPEC_BYTES;
  return tooLarge
    ? invalid('spec.applications is larger than 512 KiB. Put scripts in a ConfigMap or image')
    : undefined;
}

function findSharedObject(applications: Application[]): string | undefined {
  const holders = new Map<string, string>();
  for (const { name, manifests } of applications) {
    for (const { kind, metadata } of manifests?.objects ?? []) {
      const key = isFields(metadata) && typeof metadata.name === 'string' ? `${kind} ${metadata.name}` : undefined;
      const holder = key && holders.get(key);
      if (holder && holder !== name) return `${holder} and ${name} both have ${key}`;
      if (key) holders.set(key, name);
    }
  }
  return undefined;
}

function findCycle(nodes: Node[]): string[] | undefined {
  const placed = new Set(layersOf(nodes).flat());
  const stuck = new Map(nodes.filter((node) => !placed.has(node)).map((node) => [node.name, node]));
  // Whatever is stuck depends on something that is, so this walk has to come back on itself.
  const path: string[] = [];
  for (
    let [name] = stuck.keys();
    name !== undefined;
    name = stuck.get(name)?.dependencies?.find((to) => stuck.has(to))
  ) {
    if (path.includes(name)) return [...path.slice(path.indexOf(name)), name];
    path.push(name);
  }
  return undefined;
}
