import { formatDuration } from '../../api/duration.js';
import { DEFINITIONS } from '../../api/kinds.js';
import { namespaces } from '../../api/objects.js';
import { isSuspended } from '../../api/requests.js';
import { listObjects } from '../../inspect/list.js';
import { type Found, label } from '../../inspect/target.js';
import { type Node, TreeReader } from '../../inspect/tree.js';
import { summaryOf } from '../../plan/kinds.js';
import { UserError } from '../../platform/errors.js';
import { connect, type Connection } from './connect.js';
import { findKind, kindNamed } from './kinds.js';
import { findNamed, innermost, type Named } from './names.js';
import type { ClusterFlags, OutputFlags } from './options.js';
import { COLOURS } from './progress.js';
import { type Cell, paint, printAs, safe, safeLine, table, warn } from './terminal.js';

type Flags = ClusterFlags & OutputFlags & { allNamespaces?: boolean };

export async function status(words: string[], flags: Flags): Promise<void> {
  const connection = connect(flags);
  if (words.length <= 1 && !/[/ ]/.test(words[0] ?? '')) return list(connection, words[0], flags);
  if (flags.allNamespaces) throw new UserError('An object is named within one namespace. Use -n instead of -A.');
  const reader = new TreeReader(connection.kube);
  const trees = await Promise.all((await findNamed(connection, words)).map((named) => treeOf(reader, named)));
  if (flags.output) return printAs(flags.output, trees.length === 1 ? trees[0] : { items: trees });
  console.log(trees.map((tree) => [...draw(tree, '', ''), ...link(tree)].join('\n')).join('\n\n'));
}

/** Of a step, only its own branch. One that has none, such as an undo, is shown by its object. */
async function treeOf(reader: TreeReader, named: Named): Promise<Node> {
  const { object, path } = innermost(named);
  const tree = await reader.read(object.object);
  const step = tree.children.find(({ type, name }) => type === 'step' && name === path[0]);
  return step
    ? { ...step, name: `${label(object)}/${step.name}`, namespace: object.namespace, workflow: tree.workflow }
    : tree;
}

async function list({ kube, namespace }: Connection, word: string | undefined, flags: Flags): Promise<void> {
  const kinds = word ? [kindNamed(word)] : DEFINITIONS.filter((kind) => kind.status);
  const { objects, forbidden } = await listObjects(kube, kinds, flags.allNamespaces ? undefined : namespace);
  const where = flags.allNamespaces ? 'the cluster' : `namespace ${namespace}`;
  const missed = forbidden.filter(({ scope }) => word || scope === 'Namespaced').map(({ plural }) => plural);
  if (forbidden.length === kinds.length) throw new UserError(`You may not list ${missed.join(', ')} in ${where}.`);
  if (missed.length > 0) warn(`You may not list ${missed.join(', ')} in ${where}.`);
  if (flags.output) {
    const items = objects.map(({ kind, namespace, name, object }) => ({
      kind: kind.kind,
      namespace,
      name,
      ...summaryOf(object),
    }));
    return printAs(flags.output, { items });
  }
  if (objects.length === 0) {
    const exists = await kube.exists(namespaces, { name: namespace }).catch(() => true);
    return warn(
      exists || flags.allNamespaces ? `There is nothing of Windlass's in ${where}.` : `There is no ${where}.`,
    );
  }
  const rows = [['NAMESPACE', 'OBJECT', 'PHASE', 'AGE', 'MESSAGE'], ...objects.map(row)];
  console.log(table(rows.map((cells) => cells.slice(flags.allNamespaces ? 0 : 1))));
}

function row(one: Found): Cell[] {
  const { state, phase, message = '' } = summaryOf(one.object);
  const age = formatDuration(Math.max(1000, Date.now() - Date.parse(one.object.metadata.creationTimestamp ?? '')));
  const hours = Number(/^(\d+)h/.exec(age)?.[1] ?? 0);
  const text = describePhase(phase, isSuspended(one.object));
  const short = hours >= 48 ? `${Math.floor(hours / 24)}d` : (/^\d+\D/.exec(age)?.[0] ?? '');
  return [one.namespace ?? '', label(one), { text, colour: COLOURS[state] }, short, message.split('\n')[0] ?? ''];
}

function describePhase(phase: string, suspended?: boolean): string {
  return suspended && phase !== 'Suspended' ? `${phase} (suspended)` : phase;
}

/** An App can link to one in another namespace, and `app/NAME` would then name the wrong one. */
function nameOf({ type, name, namespace, alias }: Node, home: string | undefined): string {
  if (home && namespace && namespace !== home && findKind(type)) return `${type} ${namespace}/${name}`;
  return alias ?? `${type.toLowerCase()}/${name}`;
}

function draw(node: Node, branch: string, stem: string, home = node.namespace): string[] {
  const { type, name, state, phase, message = '', suspended, outputs, after, children } = node;
  const title =
    { step: after?.length ? `${name} (after ${after.join(', ')})` : name, needs: `needs ${name}` }[type] ??
    nameOf(node, home);
  const [first = '', ...more] = safe(message).trimEnd().split('\n');
  const values = Object.entries(outputs ?? {}).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const notes = [...more, ...(values.length > 0 ? [safeLine(`outputs: ${values.join(' ')}`)] : [])];
  const word = paint(COLOURS[state], safeLine(describePhase(phase, suspended)));
  return [
    `${branch}${safeLine(title)}  ${word}  ${first}`.trimEnd(),
    ...notes.map((note) => `${stem}${children.length > 0 ? '│' : ' '}   ${note}`),
    ...children.flatMap((child, index) =>
      index < children.length - 1
        ? draw(child, `${stem}├─ `, `${stem}│  `, home)
        : draw(child, `${stem}└─ `, `${stem}   `, home),
    ),
  ];
}

function link({ workflow }: Node): string[] {
  if (!workflow) return [];
  const { type, url, id, runId } = workflow;
  return ['', safeLine(`Workflow ${type}: ${url ?? `temporal workflow show --workflow-id ${id} --run-id ${runId}`}`)];
}
