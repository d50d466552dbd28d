import { tryOrders } from '../../controllers/jobs/preflight.js';
import { definitionOf, isDriven } from '../../api/kinds.js';
import { queryAsApplied } from '../../inspect/as-applied.js';
import type { Action, Planned } from '../../plan/preview.js';
import { preview } from '../../plan/kinds.js';
import type { Kube } from '../../platform/kube/client.js';
import { ownerFor } from './as-user.js';
import { connect } from './connect.js';
import { describeEntry, readEntries } from './manifests.js';
import type { ClusterFlags, FileFlags, OutputFlags } from './options.js';
import { EXIT } from './outcomes.js';
import { type Cell, type Colour, printAs, say, table } from './terminal.js';
import { changeOf, check } from './write.js';

const WORDS: Record<Action, { text: string; colour?: Colour }> = {
  run: { text: 'run', colour: 'green' },
  mayRun: { text: 'may run', colour: 'yellow' },
  remove: { text: 'remove', colour: 'red' },
  reuse: { text: 'reuse', colour: 'dim' },
  wait: { text: 'wait', colour: 'yellow' },
  stall: { text: 'stall', colour: 'red' },
};

export async function plan(flags: ClusterFlags & FileFlags & OutputFlags): Promise<void> {
  const connection = connect(flags);
  const { kube } = connection;
  const checked = await check(kube, await readEntries(connection, flags));
  const stored = checked.flatMap(({ after }) => after ?? []);
  const previewed = await queryAsApplied(kube, stored, (reader) => preview(stored.filter(definitionOf), reader));
  const steps: Planned[] = [];
  for (const planned of previewed) steps.push(await tryJobs(kube, planned));
  steps.sort((a, b) => (a.order ?? Infinity) - (b.order ?? Infinity) || 0);
  if (steps.some(({ action }) => action === 'stall')) process.exitCode = EXIT.failed;

  if (flags.output) {
    return printAs(flags.output, {
      objects: checked.map(({ manifest: { kind, metadata }, before, after }) => ({
        kind,
        namespace: metadata.namespace,
        name: metadata.name,
        change: changeOf(before, after),
      })),
      steps: steps.map(({ object: { kind, metadata }, jobs, ...step }) => ({
        kind,
        namespace: metadata.namespace,
        name: metadata.name,
        ...step,
      })),
    });
  }
  for (const entry of checked) {
    const change = changeOf(entry.before, entry.after);
    say(`${describeEntry(entry)} ${change === 'unchanged' ? 'is' : 'would be'} ${change}`);
  }
  const spansNamespaces = new Set(steps.flatMap(({ object }) => object.metadata.namespace ?? [])).size > 1;
  const rows = steps.flatMap((step) => [
    row(step, spansNamespaces),
    ...(step.changes ?? []).map((change) => ['', '', '', '', `  ${change}`]),
  ]);
  if (steps.length > 0) console.log(`\n${table([['ORDER', 'ACTION', 'OBJECT', 'STEP', 'WHY'], ...rows])}`);
}

function row(
  { order, action, object: { kind, metadata }, what, why = '', destructive }: Planned,
  withNamespace: boolean,
): Cell[] {
  const name = `${(withNamespace && metadata.namespace) || ''} ${kind.toLowerCase()}/${metadata.name}`;
  return [
    String(order ?? '-'),
    WORDS[action],
    name,
    what,
    destructive ? `DESTRUCTIVE: its teardown runs, because ${why}` : why,
  ];
}

/** The workflow's own dry run. What only holds a Job up, such as a Secret that is still to come, is no fault here. */
async function tryJobs(kube: Kube, planned: Planned): Promise<Planned> {
  const kind = definitionOf(planned.object);
  if (!planned.jobs || !isDriven(kind)) return planned;
  const options = { isEarly: true, isPreview: true };
  const { refusal, changes } = await tryOrders(ownerFor(kube, kind, planned.object), planned.jobs, options);
  return refusal?.verdict === 'invalid'
    ? { ...planned, action: 'stall', order: undefined, why: refusal.message }
    : { ...planned, changes: planned.order ? changes : undefined };
}
