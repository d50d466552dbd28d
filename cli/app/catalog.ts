// `windlass app catalog`: what can be installed, and what it will ask. It needs no cluster.
import { pinnedServices } from '../../plan/app/spec.js';
import { messageOf } from '../../platform/errors.js';
import {
  type AppManifest,
  type Edition,
  EXAMPLE_CATALOG,
  listCatalog,
  offeredEditions,
  toApp,
} from '../../sdk/catalog/index.js';
import { answerText, isMapping, type Question, questionsOf, readFlow } from '../../sdk/flow/index.js';
import type { OutputFlags } from '../objects/options.js';
import { printAs, safeLine, say, table, warn } from '../objects/terminal.js';
import type { CatalogFlags } from './flags.js';
import { readSource } from './source.js';

export async function showCatalog(source: string | undefined, flags: CatalogFlags & OutputFlags): Promise<void> {
  const { manifests, problems } =
    source === undefined
      ? await listCatalog(flags.catalog || EXAMPLE_CATALOG)
      : { ...(await readSource(source, flags)), problems: [] };
  for (const problem of problems) warn(`warning: ${problem}`);
  if (flags.output) return printAs(flags.output, manifests);
  if (source !== undefined) return manifests.forEach(describe);
  if (manifests.length === 0) return warn('The catalog has no apps.');
  const rows = manifests.map((manifest) => {
    const editions = offeredEditions(manifest).map(({ name }) => name);
    const shown =
      editions.length > 3 ? `${editions.slice(0, 2).join(',')} +${editions.length - 2}` : editions.join(',');
    return [manifest.appId, shown, manifest.summary ?? ''];
  });
  console.log(table([['NAME', 'EDITIONS', 'SUMMARY'], ...rows]));
}

function describe(manifest: AppManifest): void {
  say(safeLine(`${manifest.appId}: ${manifest.summary ?? manifest.title}`));
  for (const warning of manifest.warnings) warn(`warning: ${warning}`);
  const [usual] = offeredEditions(manifest);
  for (const edition of manifest.editions) {
    say(
      `\nEdition ${safeLine(edition.name)}${edition === usual ? ' (default)' : edition.status === 'private' ? ' (private)' : ''}`,
    );
    say(safeLine(`Provisioners: ${packagesOf(manifest, edition).join(', ') || 'none'}`));
    const rows = questionsIn(edition).map((question) => [question.name, noteOn(question), question.message]);
    if (rows.length > 0) console.log(table([['--set', 'DEFAULT', 'QUESTION'], ...rows]));
  }
}

function packagesOf(manifest: AppManifest, edition: Edition): string[] {
  const { app } = toApp(manifest, edition, { namespace: 'default' });
  try {
    return pinnedServices(app).map(({ requested }) => requested);
  } catch (error) {
    return [`unknown, since ${messageOf(error)}`];
  }
}

function questionsIn({ spec, warnings }: Edition): Question[] {
  const flow = isMapping(spec.provisioner) ? spec.provisioner.flow : undefined;
  for (const warning of warnings) warn(`warning: ${warning}`);
  return questionsOf(readFlow(flow, (warning) => warn(`warning: ${warning}`)));
}

function noteOn({ default: usual, generate, required }: Question): string {
  if (usual !== undefined) return answerText(usual);
  return generate ? '(generated)' : required ? '(required)' : '-';
}
