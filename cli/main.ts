#!/usr/bin/env node
// Commands are imported when they run, because the Kubernetes and Temporal libraries take seconds to load.
import { Command, Option } from 'commander';
import { messageOf, UserError } from '../platform/errors.js';
import { keepHeapsSmall } from '../platform/heap.js';
import { WINDLASS_VERSION } from '../sdk/own-package.js';
import { addAppCommands } from './app/commands.js';
import { catalogOption } from './app/flags.js';
import { appOptions } from './app/options.js';
import { addCommand } from './command.js';
import { addConsoleCommand } from './console.js';
import type { DevSettings } from './dev/index.js';
import { addEnvCommands } from './env/commands.js';
import type { InstallSettings } from './install.js';
import { addObjectCommands } from './objects/commands.js';
import { safe } from './objects/terminal.js';
import type { Part, ServeSettings } from './serve/index.js';
import {
  clusterOptions,
  clusterRoleOption,
  electionOption,
  healthOption,
  leaseOption,
  logLevelOption,
  reachOptions,
  temporalOptions,
  temporalUiOption,
  workerOptions,
} from './settings.js';
import { stopSignal } from './stop-signal.js';
import { addSystemCommands, systemDevOptions, systemOptions } from './system/commands.js';

const program = new Command('windlass')
  .description('Carries out Kubernetes custom resources as durable Temporal workflows.')
  .version(WINDLASS_VERSION)
  .showHelpAfterError('Run it with --help to see what it takes.');

const EXAMPLES: Record<string, string[]> = {
  dev: ['dev', 'dev --no-examples --dir /var/tmp/windlass', 'dev --context kind-kind'],
  install: ['install --rbac', 'install --context production --replace-crds'],
};

function command(name: string, description: string, options: Option[]): Command {
  const examples = EXAMPLES[name] ?? [`${name} --temporal-address temporal.example.com:7233`];
  return addCommand(program, { usage: name, description, options, examples });
}

// An empty value is how a chart or a script says that there is no limit.
program.hook('preAction', (_program, chosen) => {
  for (const key of ['families', 'namespaces'])
    if (chosen.getOptionValue(key) === '') chosen.setOptionValue(key, undefined);
});

addObjectCommands(program);
addEnvCommands(program);

command('dev', 'Start a local cluster with Temporal and Windlass, and apply the quick start.', [
  new Option('--dir <folder>', 'where its state stays across restarts').default('.windlass').env('WINDLASS_DIR'),
  new Option('--once', 'delete the quick start once it is Ready, wait for its teardown, and exit').conflicts(
    'examples',
  ),
  new Option('--no-examples', 'do not apply the quick start'),
  new Option('--context <name>', 'use this context of your kubeconfig, and start only Temporal'),
  ...workerOptions(),
  ...systemDevOptions(),
  catalogOption(),
  ...appOptions(),
  logLevelOption(),
]).action(async (settings: DevSettings) => {
  const signal = stopSignal();
  await (await import('./dev/index.js')).dev(settings, signal);
});

command('install', 'Apply the CRDs, admission policies and the roles that providers get.', [
  ...clusterOptions(),
  ...reachOptions(),
  new Option('--replace-crds', 'replace CRDs that another operator installed; their objects are kept'),
  new Option('--no-namespace-guard', 'let a namespace be deleted while something in it owes a teardown'),
  new Option('--check-authors', 'let only those who may create Jobs write Workloads, Deliverables and Runnables'),
  new Option('--no-check-authors', 'remove that check; with neither flag it stays as it is'),
  new Option('--rbac', 'also create the service account windlass/windlass, with the rights it needs'),
  clusterRoleOption('with --rbac, let that account give this ClusterRole to providers'),
]).action(async (settings: InstallSettings) => (await import('./install.js')).installCommand(settings));

const servers: [string, string, Part[]][] = [
  ['run', 'Run the watcher and a worker in one process.', ['watcher', 'worker']],
  ['watcher', 'Run the watcher, which turns changes in the cluster into workflows.', ['watcher']],
  ['worker', 'Run a worker, which carries the workflows out.', ['worker']],
];
for (const [name, description, parts] of servers) {
  const own = parts.includes('worker')
    ? [...workerOptions(), temporalUiOption(), ...systemOptions(), ...appOptions()]
    : [];
  command(name, description, [
    ...clusterOptions(),
    ...temporalOptions(),
    ...reachOptions(),
    ...own,
    ...(parts.includes('watcher') ? [electionOption()] : []),
    leaseOption(),
    healthOption(),
    logLevelOption(),
  ]).action(async (settings: ServeSettings) => {
    const signal = stopSignal();
    keepHeapsSmall();
    await (await import('./serve/index.js')).serveCommand(parts, settings, signal);
  });
}

addSystemCommands(program);
addAppCommands(program);
addConsoleCommand(program);

// A reader such as `head` has seen enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? process.exitCode : 1),
);

try {
  await program.parseAsync();
} catch (error) {
  const expected = error instanceof UserError || ['KubeError', 'UnreachableError'].includes((error as Error).name);
  console.error(expected ? safe(`error: ${messageOf(error)}`) : error);
  process.exitCode = error instanceof UserError ? error.exitCode : 1;
}
// Output to a pipe is written in the background, and a log adds its backlog once the pipe has drained.
for (const stream of [process.stdout, process.stderr]) {
  do await new Promise((flushed) => stream.write('', flushed));
  while (stream.writableLength > 0);
}
// The Temporal SDK's threads can outlive a worker that was stopped during an outage.
process.exit();
