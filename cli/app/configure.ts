import { APP_ANNOTATION } from '../../api/app.js';
import { canonicalJson } from '../../api/digest.js';
import { readAnswers } from '../../apps/answers.js';
import { asDocument, requireApp, requireNotRemoving, save } from '../../apps/store.js';
import { isInstalled } from '../../plan/app/reports.js';
import { UserError } from '../../platform/errors.js';
import { setAt } from '../../sdk/flow/settings.js';
import { connect } from '../objects/connect.js';
import type { ActionFlags } from './flags.js';
import { Inquiry } from './inquiry.js';
import { showPasswords } from './passwords.js';
import { hasTerminal } from './prompts.js';
import { requireSameManager, requireWaitable, untilRunning } from './wait.js';

export interface ConfigureFlags extends ActionFlags {
  package?: string;
}

/** With no change on the command line it asks every question again, offering the present answers. The update always runs. */
export async function configure(name: string, flags: ConfigureFlags): Promise<void> {
  requireWaitable(flags);
  const { kube, namespace } = connect(flags);
  const inquiry = new Inquiry(kube, flags);
  const live = await requireApp(kube, { namespace, name });
  requireNotRemoving(live);
  requireSameManager(live, flags);
  const isScripted = flags.yes || inquiry.hasSettings || flags.package !== undefined;
  if (!isScripted && !hasTerminal()) {
    throw new UserError('There is no terminal to ask on. Say what to change with --set key=value, or pass --yes.');
  }
  const app = inquiry.withFields(asDocument(live));
  if (flags.package !== undefined) setAt(app.spec, ['provisioner', 'package'], flags.package);
  const secrets = await readAnswers(kube, app);
  const draft = await inquiry.run('update', { app, secrets }, isScripted ? 'defaults' : 'terminal');
  inquiry.requireAllUsed();
  const isSame = canonicalJson([draft.app.spec, draft.secrets]) === canonicalJson([live.spec, secrets]);
  if (isSame && isInstalled(live) && live.spec.provisioner !== 'ignore') {
    setAt(draft.app.metadata, ['annotations', APP_ANNOTATION.updateSignal], 'true');
  }
  const context = { kube, flags, inquiry };
  if (await untilRunning(context, await save(kube, draft, live), live))
    await showPasswords(context, draft.app.metadata);
}
