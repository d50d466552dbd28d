// Places a graph in layers, so that each node comes after those that it depends on and no edge runs through a node.

export interface Vertex {
  id: string;
  after: string[];
}

/** `along` is the direction in which the graph is read. */
export interface Size {
  along: number;
  across: number;
}

export interface Layout extends Size {
  /** The corner of each node. */
  places: Map<string, Size>;
  /** The points that each edge goes through. */
  edges: { from: string; to: string; points: Size[] }[];
}

/** A node, or the lane that an edge takes through a layer. */
interface Slot {
  id?: string;
  before: Slot[];
  middle: number;
}

const LAYER_GAP = 52;
const SLOT_GAP = 14;
const LANE = 6;

function depthsOf(vertices: Vertex[]): Map<string, number> {
  const byId = new Map(vertices.map((vertex) => [vertex.id, vertex]));
  const depths = new Map<string, number>();
  const depthOf = (id: string): number => {
    if (!depths.has(id)) {
      // Met again on the way, it is part of a cycle, which is cut there.
      depths.set(id, -1);
      const before = byId.get(id)?.after.filter((other) => byId.has(other)) ?? [];
      depths.set(id, Math.max(-1, ...before.map(depthOf)) + 1);
    }
    return depths.get(id) ?? 0;
  };
  for (const { id } of vertices) depthOf(id);
  return depths;
}

export function layOut(vertices: Vertex[], node: Size): Layout {
  const depths = depthsOf(vertices);
  const layers: Slot[][] = [];
  const add = (depth: number, slot: Slot): Slot => ((layers[depth] ??= []).push(slot), slot);
  const slots = new Map(vertices.map(({ id }) => [id, add(depths.get(id) ?? 0, { id, before: [], middle: 0 })]));
  const routes = vertices.flatMap(({ id: to, after }) =>
    [...new Set(after)].flatMap((from) => {
      const [first, last] = [slots.get(from), slots.get(to)];
      if (!first || !last) return [];
      const path = [first];
      for (let depth = (depths.get(from) ?? 0) + 1; depth < (depths.get(to) ?? 0); depth++) {
        path.push(add(depth, { before: path.slice(-1), middle: 0 }));
      }
      last.before.push(...path.slice(-1));
      return [{ from, to, path: [...path, last] }];
    }),
  );

  const across = arrange(layers, node.across);
  const start = (depth = 0): number => depth * (node.along + LAYER_GAP);
  const corner = ([id, { middle }]: [string, Slot]): [string, Size] => [
    id,
    { along: start(depths.get(id)), across: middle - node.across / 2 },
  ];
  const edges = routes.map(({ from, to, path }) => {
    const points = path.flatMap(({ id, middle }, step) => {
      const along = start(id === undefined ? (depths.get(from) ?? 0) + step : depths.get(id));
      return [along, along + node.along].map((along) => ({ along, across: middle }));
    });
    return { from, to, points: points.slice(1, -1) };
  });
  return { along: start(layers.length) - LAYER_GAP, across, places: new Map([...slots].map(corner)), edges };
}

/** Orders each layer by where its slots come from, which avoids most crossings, and centres it. Gives the breadth. */
function arrange(layers: Slot[][], nodeBreadth: number): number {
  const breadthOf = ({ id }: Slot): number => (id === undefined ? LANE : nodeBreadth);
  const total = (layer: Slot[]): number => layer.reduce((sum, slot) => sum + breadthOf(slot) + SLOT_GAP, -SLOT_GAP);
  const pull = ({ before }: Slot): number => before.reduce((sum, { middle }) => sum + middle / before.length, 0);
  const widest = Math.max(0, ...layers.map(total));
  for (const layer of layers) {
    let edge = (widest - total(layer)) / 2;
    for (const slot of layer.toSorted((a, b) => pull(a) - pull(b))) {
      slot.middle = edge + breadthOf(slot) / 2;
      edge += breadthOf(slot) + SLOT_GAP;
    }
  }
  return widest;
}
