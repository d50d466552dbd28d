// retry, rerun, suspend, resume and abandon. Each sets an annotation.
import { isDeleted } from '../../api/requests.js';
import { annotateRequest, requireRerunnable, whyNeedless } from '../../inspect/requests.js';
import { type Found, label } from '../../inspect/target.js';
import { UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { connect } from './connect.js';
import { follow } from './follow.js';
import { findRetryTargets, findTargets } from './names.js';
import type { ClusterFlags, OutputFlags, WaitFlags } from './options.js';
import { acknowledge, conclude, receipt, progressPrinter } from './outcomes.js';
import { throughDeletedOwners } from './stamped.js';
import { confirm, say } from './terminal.js';

type Flags = ClusterFlags & WaitFlags & OutputFlags;

async function open(
  words: string[],
  flags: ClusterFlags,
  find = findTargets,
): Promise<{ kube: Kube; targets: Found[] }> {
  const connection = connect(flags);
  const targets = await find(connection, words);
  const passive = targets.find(({ kind }) => !kind.status);
  if (passive) throw new UserError(`${label(passive)} is only read by workflows, and has none of its own.`);
  return { kube: connection.kube, targets };
}

export async function followAll(kube: Kube, targets: Found[], flags: Flags): Promise<void> {
  const options = { timeoutMs: flags.timeout, aside: !!flags.output };
  const going = targets.filter(({ object }) => isDeleted(object));
  const staying = targets.filter((target) => !going.includes(target));
  const outcomes = await Promise.all([
    follow(kube, staying, { ...options, until: 'ready' }),
    follow(kube, going, { ...options, until: 'gone' }),
  ]);
  await conclude(outcomes.flat(), staying.length > 0 ? 'ready' : 'gone', flags);
}

export async function retry(words: string[], flags: Flags): Promise<void> {
  const { kube, targets: named } = await open(words, flags, findRetryTargets);
  const targets = await throughDeletedOwners(kube, named);
  for (const target of targets) {
    await annotateRequest(kube, 'retry', target);
    progressPrinter(flags)(`${label(target)} ${whyNeedless('retry', target.object) ?? 'asked to retry'}`);
  }
  const receipts = targets.map(({ object }) => receipt(object, 'retried'));
  await (flags.wait === false ? acknowledge(receipts, flags) : followAll(kube, targets, flags));
}

export async function rerun(words: string[], flags: Flags): Promise<void> {
  const { kube, targets } = await open(words, flags);
  targets.forEach(requireRerunnable);
  for (const target of targets) {
    await annotateRequest(kube, 'rerun', target);
    progressPrinter(flags)(`${label(target)} asked to run again`);
  }
  const receipts = targets.map(({ object }) => receipt(object, 'rerun'));
  await (flags.wait === false ? acknowledge(receipts, flags) : followAll(kube, targets, flags));
}

export async function suspend(words: string[], flags: ClusterFlags): Promise<void> {
  const { kube, targets } = await open(words, flags);
  for (const target of targets) {
    await annotateRequest(kube, 'suspend', target);
    const outcome = whyNeedless('suspend', target.object) ?? 'suspended';
    say(`${label(target)} ${outcome}${target.object.status?.work?.job ? '. Its running Job will finish' : ''}`);
  }
}

export async function resume(words: string[], flags: ClusterFlags): Promise<void> {
  const { kube, targets } = await open(words, flags);
  for (const target of targets) {
    await annotateRequest(kube, 'resume', target);
    say(`${label(target)} ${whyNeedless('resume', target.object) ?? 'resumed'}`);
  }
}

export async function abandon(words: string[], flags: ClusterFlags & { yes?: boolean }): Promise<void> {
  const { kube, targets: named } = await open(words, flags);
  const targets = await throughDeletedOwners(kube, named);
  const names = targets.map(label).join(', ');
  if (!flags.yes)
    await confirm(`Let ${names} go without teardown? Whatever was provisioned stays, and is yours to remove.`);
  for (const target of targets) {
    const object = await annotateRequest(kube, 'abandon', target);
    if (isDeleted(object)) await (await import('./let-go.js')).letGo(kube, { ...target, object });
    const later = target.kind.stampsObjects
      ? '. What it stamped will go without teardown only if you delete it with `windlass delete`'
      : '. It will go without teardown when it is deleted';
    say(`${label(target)} abandoned${isDeleted(object) ? '' : later}`);
  }
}
