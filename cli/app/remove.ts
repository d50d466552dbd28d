import { type App, type AppDocument, apps } from '../../api/app.js';
import { canonicalJson } from '../../api/digest.js';
import { readAnswers } from '../../apps/answers.js';
import { asDocument, cannotRunHere, requireApp, rewrite } from '../../apps/store.js';
import { consumersOf } from '../../plan/app/links.js';
import { removalOptions } from '../../plan/app/spec.js';
import { messageOf, UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { setAt } from '../../sdk/flow/settings.js';
import { connect } from '../objects/connect.js';
import { confirm, warn } from '../objects/terminal.js';
import { requireSameManager, requireWaitable, type Session, untilGone } from './carry-out.js';
import type { ActionFlags } from './flags.js';
import { Inquiry } from './inquiry.js';
import { hasTerminal } from './prompts.js';

export interface RemoveFlags extends ActionFlags {
  deleteData?: boolean;
  force?: boolean;
}

export async function remove(name: string, flags: RemoveFlags): Promise<void> {
  requireWaitable(flags);
  const { kube, namespace } = connect(flags);
  const session = { kube, flags, inquiry: new Inquiry(kube, flags) };
  const live = await requireApp(kube, { namespace, name });
  requireSameManager(live, flags);
  const wanted = session.inquiry.withFields(asDocument(live));
  if (wanted.spec.provisioner !== 'ignore') {
    if (flags.deleteData) setAt(wanted.spec, ['provisioner', 'deprovision', 'keep-vol'], false);
    if (flags.force) setAt(wanted.spec, ['provisioner', 'deprovision', 'force'], true);
  }
  const app = await inquired(session, live, wanted);
  session.inquiry.requireAllUsed();
  const { keepVolumes, force } = removalOptions({ ...live, spec: app.spec as App['spec'] });
  if (!force) requireUnlinked(live);
  if (!keepVolumes && !flags.yes) await confirm(`Remove ${name} and delete its volumes and passwords for good?`);

  await deleteAs(kube, live, app);
  const claims = live.status?.inventory?.filter(({ kind }) => kind === 'PersistentVolumeClaim') ?? [];
  const kept =
    keepVolumes && claims.length > 0 ? ` Its data stays in ${claims.map(({ name }) => name).join(', ')}.` : '';
  const typed = kept && live.spec.answersSecret ? ' Give a reinstall the same secret answers: they are not kept.' : '';
  await untilGone(session, live, `${name} is removed from namespace ${namespace}.${kept}${typed}`);
}

/** Writes the removal options first. An App that stays must not be left set to lose its data at some later deletion. */
export async function deleteAs(kube: Kube, live: App, wanted: AppDocument): Promise<void> {
  const { namespace, name, uid } = live.metadata;
  const isChanged = canonicalJson(wanted.spec) !== canonicalJson(live.spec);
  const changed = isChanged ? await rewrite(kube, live, wanted) : undefined;
  try {
    await kube.delete(apps, { namespace, name, uid });
  } catch (error) {
    if (!changed) throw error;
    await rewrite(kube, changed, asDocument(live)).catch(() =>
      warn(
        `warning: ${name} may still have the new spec.provisioner.deprovision, which a later deletion would follow.`,
      ),
    );
    throw error;
  }
}

/** Removal needs no package on this machine: the cluster has the one that installed. */
async function inquired({ kube, flags, inquiry }: Session, live: App, app: AppDocument): Promise<AppDocument> {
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

/** The cluster would refuse too, but by then the deletion could not be taken back. */
function requireUnlinked(live: App): void {
  const consumers = consumersOf(live);
  if (consumers)
    throw new UserError(`${live.metadata.name} is linked to by ${consumers}. Unlink first, or pass --force.`);
}
