import { type App, type AppDocument } from '../../api/app.js';
import { readAnswers } from '../../apps/answers.js';
import { findData } from '../../apps/data.js';
import { asDocument, cannotRunHere, deleteAs, requireApp } from '../../apps/store.js';
import { type RemovalEffects, removalEffects } from '../../plan/app/data.js';
import { consumersOf } from '../../plan/app/links.js';
import { removalOptions } from '../../plan/app/spec.js';
import { messageOf, UserError } from '../../platform/errors.js';
import { setAt } from '../../sdk/flow/settings.js';
import { connect } from '../objects/connect.js';
import { confirm, warn } from '../objects/terminal.js';
import type { ActionFlags } from './flags.js';
import { Inquiry } from './inquiry.js';
import { hasTerminal } from './prompts.js';
import { requireSameManager, requireWaitable, type CommandContext, untilGone } from './wait.js';

export interface RemoveFlags extends ActionFlags {
  deleteData?: boolean;
  force?: boolean;
}

export async function remove(name: string, flags: RemoveFlags): Promise<void> {
  requireWaitable(flags);
  const { kube, namespace } = connect(flags);
  const context = { kube, flags, inquiry: new Inquiry(kube, flags) };
  const live = await requireApp(kube, { namespace, name });
  requireSameManager(live, flags);
  const wanted = context.inquiry.withFields(asDocument(live));
  if (wanted.spec.provisioner !== 'ignore') {
    if (flags.deleteData) setAt(wanted.spec, ['provisioner', 'deprovision', 'keep-vol'], false);
    if (flags.force) setAt(wanted.spec, ['provisioner', 'deprovision', 'force'], true);
  }
  const app = await inquired(context, live, wanted);
  context.inquiry.requireAllUsed();
  const { keepVolumes, force } = removalOptions({ ...live, spec: app.spec as App['spec'] });
  // The cluster would refuse too, but by then the deletion could not be taken back.
  const consumers = consumersOf(live);
  if (consumers && !force) throw new UserError(`${name} is linked to by ${consumers}. Unlink first, or pass --force.`);
  const effects = removalEffects(live, await findData(kube, { namespace, name }, live), keepVolumes);
  if (!keepVolumes && !flags.yes) {
    warn(describe(effects, 'Will be deleted for good', 'Will stay').join('\n'));
    await confirm(`Remove ${name} and delete its data?`);
  }

  await deleteAs(kube, live, app, warn);
  const farewell = [`${name} is removed from namespace ${namespace}.`, ...describe(effects, 'Deleted', 'Kept')];
  await untilGone(context, live, farewell.join('\n'));
}

function describe({ deleted, kept, notes }: RemovalEffects, goes: string, stays: string): string[] {
  return [...deleted.map((what) => `${goes}: ${what}.`), ...kept.map((what) => `${stays}: ${what}.`), ...notes];
}

/** Removal needs no package on this machine: the cluster has the one that installed. */
async function inquired({ kube, flags, inquiry }: CommandContext, live: App, app: AppDocument): Promise<AppDocument> {
  if (!live.status?.packages?.length) return app;
  const asking = flags.yes || !hasTerminal() ? 'defaults' : 'terminal';
  try {
    const secrets = await readAnswers(kube, app).catch(() => ({}));
    return (await inquiry.run('remove', { app, secrets }, asking)).app;
  } catch (error) {
    if (flags.direct || !cannotRunHere(error)) throw error;
    warn(`Its questions on removal, if it has any, are not asked: ${messageOf(error).split('\n')[0]}`);
    return app;
  }
}
