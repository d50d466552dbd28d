// `windlass app` and `windlass provisioner`. This file loads quickly, for `--help`.
import { type Command, Option } from 'commander';
import { addCommand } from '../command.js';
import { namespacedOptions, outputOption, waitOptions } from '../objects/options.js';
import type { ConfigureFlags } from './configure.js';
import { answerOptions, type CatalogFlags, catalogOption } from './flags.js';
import type { InstallFlags } from './install.js';
import type { ListFlags } from './list.js';
import { appOptions } from './options.js';
import type { RemoveFlags } from './remove.js';

const EXAMPLES: Record<string, string[]> = {
  install: [
    'app install hello',
    'app install mysql.yaml --edition stable -n shop --set-file MYSQL_ROOT_PASSWORD=root.txt --yes',
    'app install ./my-provisioner --direct',
  ],
  configure: ['app configure hello', 'app configure hello --set GREETING=Ahoy --set prometheus-link=monitoring'],
  remove: ['app remove hello', 'app remove mysql -n shop --delete-data --yes'],
  list: ['app list -A'],
  catalog: ['app catalog', 'app catalog mysql --catalog https://apps.example.com/'],
  new: ['provisioner new @acme/wiki'],
};

function subcommand(parent: Command, usage: string, description: string, options: Option[]): Command {
  const [name = ''] = usage.split(' ');
  return addCommand(parent, { usage, description, options, examples: EXAMPLES[name] });
}

/** Other commands print an App as `app/NAME`, and a link's target as `NAMESPACE/NAME`. */
function locate<T extends { namespace?: string }>(word: string, flags: T): [string, T] {
  const [, prefix = 'app', name = word] = /^([^/]+)\/([^/]+)$/.exec(word) ?? [];
  return [name, prefix === 'app' ? flags : { ...flags, namespace: prefix }];
}

export function addAppCommands(program: Command): void {
  const app = program.command('app').description('Install, configure, remove and list Apps.');
  const shared = (): Option[] => [
    ...answerOptions(),
    ...waitOptions(),
    ...namespacedOptions(),
    ...appOptions().map((option) => option.helpGroup('Packages, as they are run on this machine:')),
  ];

  subcommand(app, 'install <source>', 'Install from a file, folder or URL, or by a name in the catalog.', [
    new Option('--edition <name>', 'which edition of a Hub manifest'),
    new Option('--name <name>', "the App's name, in place of the manifest's"),
    catalogOption(),
    ...shared(),
  ]).action(async (source: string, flags: InstallFlags) => (await import('./install.js')).install(source, flags));

  subcommand(app, 'configure <name>', "Change an App's answers or fields, or try a failed one again.", [
    new Option('--package <name@range>', 'upgrade to this provisioner'),
    ...shared(),
  ]).action(async (name: string, flags: ConfigureFlags) =>
    (await import('./configure.js')).configure(...locate(name, flags)),
  );

  subcommand(app, 'remove <name>', 'Remove an App. Its volumes and generated passwords stay.', [
    new Option('--delete-data', 'delete its volumes and generated passwords too'),
    new Option('--force', 'remove it although other Apps link to it'),
    ...shared(),
  ]).action(async (name: string, flags: RemoveFlags) => (await import('./remove.js')).remove(...locate(name, flags)));

  subcommand(app, 'list', 'List the installed Apps.', [
    new Option('-A, --all-namespaces', 'in every namespace'),
    outputOption(),
    ...namespacedOptions(),
  ]).action(async (flags: ListFlags) => (await import('./list.js')).list(flags));

  subcommand(app, 'catalog [source]', "List the catalog, or show one app's editions and questions.", [
    catalogOption(),
    outputOption(),
  ]).action(async (source: string | undefined, flags: CatalogFlags) =>
    (await import('./catalog.js')).showCatalog(source, flags),
  );

  const provisioner = program.command('provisioner').description('Write provisioner packages.');
  subcommand(provisioner, 'new <name>', 'Write a working package, with a manifest and a test.', [
    new Option('--dir <folder>', 'where; by default a folder named after the package'),
  ]).action(async (name: string, flags: { dir?: string }) => (await import('./scaffold.js')).scaffold(name, flags));
}
