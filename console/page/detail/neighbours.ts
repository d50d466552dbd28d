// The graph of what an object depends on, and of what depends on it, from the overview's rows.
import type { Ref, Row } from '../../contract.js';
import { to } from '../common/addresses.js';
import { cluster, keyOf } from '../common/cluster.js';
import type { GraphNode } from './graph.js';

const NODE_LIMIT = 40;

function needsOf(row: Row | undefined): Ref[] {
  return (row?.needs ?? []).flatMap((refs) => refs.find((ref) => cluster.find(ref)) ?? refs[0] ?? []);
}

/** The nearest come first, and `omitted` counts the rest. */
export function neighboursOf(own: Row): { nodes: GraphNode[]; omitted: number } {
  const dependants = new Map<string, Ref[]>();
  for (const row of cluster.rows) {
    for (const key of needsOf(row).map(keyOf)) (dependants.get(key) ?? dependants.set(key, []).get(key))?.push(row);
  }
  const reach = (next: (ref: Ref) => Ref[]): Map<string, Ref> => {
    const reached = new Map<string, Ref>([[keyOf(own), own]]);
    for (const ref of reached.values()) for (const other of next(ref)) reached.set(keyOf(other), other);
    return reached;
  };
  const all = new Map([
    ...reach((ref) => needsOf(cluster.find(ref))),
    ...reach((ref) => dependants.get(keyOf(ref)) ?? []),
  ]);
  const nodes = [...all].slice(0, NODE_LIMIT).map(([id, ref]): GraphNode => {
    const current = id === keyOf(own);
    const row = cluster.find(ref) ?? (current ? own : undefined);
    const { state, phase, message } = row ?? { state: 'waiting', phase: 'Missing' };
    const name = ref.namespace === own.namespace ? (row?.alias ?? ref.name) : `${ref.namespace}/${ref.name}`;
    const href = row && !current ? to.object(row) : undefined;
    return { id, name, state, phase, message, current, href, after: needsOf(row).map(keyOf) };
  });
  return { nodes, omitted: all.size - nodes.length };
}
