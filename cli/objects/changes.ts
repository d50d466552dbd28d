// approve, history and rollback.
import { timestamp } from '../../api/text.js';
import type { HistoryEntry } from '../../api/workflows.js';
import { approve, choosePlan } from '../../inspect/approvals.js';
import { planRollback, readHistory, rollBack } from '../../inspect/history.js';
import { type Found, label } from '../../inspect/target.js';
import { describeChange } from '../../plan/history.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { connect } from './connect.js';
import { findTargets } from './names.js';
import type { ClusterFlags, OutputFlags, WaitFlags } from './options.js';
import { acknowledge, progressPrinter, receipt } from './outcomes.js';
import { followAll } from './requests.js';
import { type Cell, type Colour, confirm, printAs, say, table, warn } from './terminal.js';

type Flags = ClusterFlags & WaitFlags & OutputFlags;

const COLOURS: Record<string, Colour> = { Succeeded: 'green', Failed: 'red', Superseded: 'dim' };

async function openOne(words: string[], flags: ClusterFlags): Promise<{ kube: Kube; target: Found }> {
  const connection = connect(flags);
  const [target, another] = await findTargets(connection, words);
  if (!target || another) throw new UserError('Name one object.');
  return { kube: connection.kube, target };
}

export async function approveCommand(words: string[], flags: Flags & { plan?: string; yes?: boolean }): Promise<void> {
  const { kube, target: named } = await openOne(words, flags);
  const pending = await choosePlan(kube, named, flags.plan);
  const { target, plan } = pending;
  const what = `the plan ${plan.id} of ${label(target)}${plan.summary ? `: ${plan.summary}` : ''}`;
  if (process.stdin.isTTY && !flags.yes && !flags.plan) await confirm(`Approve ${what}?`);
  const approver = await approve(kube, pending);
  progressPrinter(flags)(`${approver} approved ${what}`);
  const receipts = [{ ...receipt(target.object, 'approved'), plan: plan.id }];
  // Not the whole Operation, which may go on to wait for another approval.
  await (flags.wait === false ? acknowledge(receipts, flags) : followAll(kube, [target], flags));
}

export async function history(words: string[], flags: ClusterFlags & OutputFlags): Promise<void> {
  const { kube, target } = await openOne(words, flags);
  const items = await readHistory(kube, target);
  if (flags.output) return printAs(flags.output, { items });
  if (items.length === 0) return say(`${label(target)} has no revision on record yet.`);
  console.log(table([['REVISION', 'WHEN', 'OUTCOME', 'APPROVED BY', 'WHAT'], ...items.map(row)]));
}

function row(entry: HistoryEntry): Cell[] {
  const { number, time, outcome = 'Under way', approvedBy = ['-'], message } = entry;
  return [
    String(number),
    time ? timestamp(Date.parse(time)) : '-',
    { text: outcome, colour: COLOURS[outcome] },
    approvedBy.join(', '),
    [describeChange(entry), message].filter(Boolean).join('. '),
  ];
}

export async function rollback(
  words: string[],
  flags: Flags & { to?: number; dryRun?: boolean; yes?: boolean },
): Promise<void> {
  const { kube, target } = await openOne(words, flags);
  const planned = await planRollback(kube, target, flags.to);
  const { to, differences, warnings } = planned;
  const tell = progressPrinter(flags);
  const isNeeded = differences.length > 0;
  for (const warning of warnings) warn(`Warning: ${warning}`);
  if (warnings.length > 0 && process.stdin.isTTY && !flags.yes && !flags.dryRun)
    await confirm('Roll back all the same?');
  if (isNeeded && !flags.dryRun) await rollBack(kube, target, planned);
  const done = flags.dryRun ? 'would be rolled back to' : 'rolled back to';
  tell(`${label(target)} ${isNeeded ? done : 'already has the spec of'} revision ${to}`);
  for (const { path } of differences) tell(`  ${path}`);
  const result = isNeeded && !flags.dryRun ? 'rolledBack' : 'unchanged';
  const receipts = [{ ...receipt(target.object, result), to, differences, warnings }];
  await (flags.wait === false || flags.dryRun ? acknowledge(receipts, flags) : followAll(kube, [target], flags));
}
