import { type App, APP_ANNOTATION, type AppDocument, apps } from '../../api/app.js';
import { isReady } from '../../api/conditions.js';
import { readAnswers } from '../../apps/answers.js';
import { findData } from '../../apps/data.js';
import { isLocalCluster } from '../../apps/local-cluster.js';
import { type Draft, requireCreatable, requireNotRemoving, save } from '../../apps/store.js';
import { describeKeptData } from '../../plan/app/data.js';
import { localObstacle } from '../../plan/app/local-node.js';
import { isInstalled } from '../../plan/app/reports.js';
import { UserError } from '../../platform/errors.js';
import { type AppManifest, type Edition, editionChoices, editionOf, toApp } from '../../sdk/catalog/index.js';
import { connect } from '../objects/connect.js';
import { warn } from '../objects/terminal.js';
import type { ActionFlags, CatalogFlags } from './flags.js';
import { Inquiry } from './inquiry.js';
import { showPasswords } from './passwords.js';
import { hasTerminal, promptOnTerminal } from './prompts.js';
import { readSource } from './source.js';
import { requireSameManager, requireWaitable, type CommandContext, untilRunning } from './wait.js';

export interface InstallFlags extends ActionFlags, CatalogFlags {
  edition?: string;
  name?: string;
}

const LOCAL_ADVICE = 'Use a real cluster, or write its objects without waiting for a pod with --set wait=false.';

interface Prepared {
  draft: Draft;
  /** An earlier attempt at the same install, which this one replaces. */
  live: App | undefined;
}

/** Every App of the source is asked about and validated before the first is written. */
export async function install(source: string, given: InstallFlags): Promise<void> {
  requireWaitable(given);
  const { manifests, packageFolder } = await readSource(source, given);
  if (manifests.length === 0) throw new UserError(`${source}: it holds no manifest.`);
  if (given.name && manifests.length > 1) throw new UserError(`--name takes one app, and ${source} has several.`);
  const own = given.direct && packageFolder ? [packageFolder] : [];
  const flags = { ...given, provisionerFolders: [...own, ...(given.provisionerFolders ?? [])] };
  const { kube, namespace } = connect(flags);
  const context = { kube, flags, inquiry: new Inquiry(kube, flags) };
  // With `--set wait=false` no pod has to start, so the local cluster takes any edition.
  const isLocal = !flags.set?.some(([key]) => /(^|\.)wait$/.test(key)) && (await isLocalCluster(kube));

  const prepared = new Map<string, Prepared>();
  for (const manifest of manifests) {
    const placement = { namespace: namespaceOf(manifest, flags) ?? namespace, name: flags.name };
    const { app, warnings } = toApp(manifest, await chooseEdition(manifest, flags, isLocal), placement);
    const key = `${app.metadata.namespace}/${app.metadata.name}`;
    if (prepared.has(key)) throw new UserError(`${manifest.origin}: the App ${key} appears twice.`);
    context.inquiry.warn(warnings);
    const live = await kube.get(apps, app.metadata);
    // So that a file whose later App failed can be installed again.
    if (live && isInstalled(live) && manifests.length > 1) {
      warn(`${app.metadata.name} is installed already, and is left as it is.`);
      context.inquiry.tolerateUnusedKeys();
      continue;
    }
    const wanted = context.inquiry.withFields(app);
    const obstacle = isLocal && localObstacle(wanted);
    if (obstacle) context.inquiry.warn([`${app.metadata.name} will fail here, because ${obstacle}. ${LOCAL_ADVICE}`]);
    prepared.set(key, await prepare(context, wanted, live));
  }
  context.inquiry.requireAllUsed();
  for (const { draft, live } of prepared.values()) {
    if (!(await untilRunning(context, await save(kube, draft, live), live))) return;
    await showPasswords(context, draft.app.metadata);
  }
}

function namespaceOf({ metadata, origin }: AppManifest, { namespace }: InstallFlags): string | undefined {
  if (!metadata?.namespace || !namespace || metadata.namespace === namespace) return metadata?.namespace;
  throw new UserError(`${origin}: the App is in namespace ${metadata.namespace}, but -n says ${namespace}.`);
}

async function chooseEdition(
  manifest: AppManifest,
  { edition, yes }: InstallFlags,
  isLocal: boolean,
): Promise<Edition> {
  const offered = editionChoices(manifest, isLocal ? localObstacle : undefined).filter(({ unlisted }) => !unlisted);
  const names = offered.map(({ name }) => name);
  if (edition !== undefined || names.length === 1) return editionOf(manifest, edition ?? names[0]);
  if (yes || !hasTerminal()) {
    warn(`Taking the edition ${names[0]} of ${manifest.appId}. --edition also takes ${names.slice(1).join(', ')}.`);
    return editionOf(manifest, names[0]);
  }
  const choices = offered.map(({ name, obstacle }) => ({
    value: name,
    name: obstacle ? `${name} (${obstacle})` : name,
  }));
  const message = `Which edition of ${manifest.title}?`;
  return editionOf(manifest, String(await promptOnTerminal({ name: 'edition', type: 'list', message, choices })));
}

async function prepare(
  { kube, flags, inquiry }: CommandContext,
  app: AppDocument,
  live: App | undefined,
): Promise<Prepared> {
  if (flags.direct) app.metadata.annotations = { ...app.metadata.annotations, [APP_ANNOTATION.direct]: 'true' };
  if (live) requireUnfinished(live, flags);
  else await requireCreatable(kube, app);
  app.spec.answersSecret ??= live?.spec.answersSecret;
  const secrets = await readAnswers(kube, app);
  const kept = describeKeptData(await findData(kube, app.metadata));
  if (kept) inquiry.warn([kept]);
  const asking = flags.yes ? 'defaults' : hasTerminal() ? 'terminal' : 'refuse';
  return { draft: await inquiry.run('create', { app, secrets }, asking), live };
}

function requireUnfinished(live: App, flags: ActionFlags): void {
  const { name, namespace } = live.metadata;
  requireNotRemoving(live);
  if (isReady(live) || !['Installing', 'Error', undefined].includes(live.status?.phase)) {
    const advice = `Change it with \`windlass app configure ${name}\`, or install another with --name.`;
    throw new UserError(`${name} is already installed in namespace ${namespace}. ${advice}`);
  }
  requireSameManager(live, flags);
}
