import type { Node } from '../../contract.js';

interface Line {
  node: Node;
  depth: number;
}

/** The tree without its steps and dependencies, which the graphs show. */
function flatten({ children }: Node, depth = 0): Line[] {
  return children.flatMap((node) => {
    if (node.type === 'needs') return [];
    return node.type === 'step' ? flatten(node, depth) : [{ node, depth }, ...flatten(node, depth + 1)];
  });
}

/** Each is listed once, though steps may share it, as a version's apps do a Deployment. */
export function objectsIn(root: Node): Line[] {
  const lines = new Map<string, Line>();
  for (const line of flatten(root)) {
    const key = `${line.node.type}/${line.node.namespace ?? ''}/${line.node.name}`;
    if (!lines.has(key)) lines.set(key, line);
  }
  return [...lines.values()];
}
