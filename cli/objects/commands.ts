// The commands that work on objects of every kind. Each is imported when it runs.
import { type Command, Option } from 'commander';
import { addCommand, type CommandSpec } from '../command.js';
import { wholeNumber } from '../parsers.js';
import { clusterOptions, reachOptions, temporalOptions } from '../settings.js';
import { fileOptions, namespacedOptions, outputOption, waitOptions } from './options.js';

interface ObjectCommand extends CommandSpec {
  load: () => Promise<(...args: never[]) => Promise<void>>;
}

const count = wholeNumber(0, 999_999_999, 'a number of lines');

const requests = (): Promise<typeof import('./requests.js')> => import('./requests.js');
const changes = (): Promise<typeof import('./changes.js')> => import('./changes.js');

const COMMANDS: ObjectCommand[] = [
  {
    usage: 'apply',
    description: 'Apply manifests, and show their progress until they have settled.',
    options: [...fileOptions(), ...waitOptions(), outputOption(), ...namespacedOptions()],
    examples: [
      'apply -f environment.yaml',
      'apply -f manifests/ -n shop --timeout 10m',
      'apply -f - -o json < app.yaml',
    ],
    load: async () => (await import('./apply.js')).apply,
  },
  {
    usage: 'delete [object...]',
    description: 'Delete objects, or a whole namespace, and show their teardown.',
    options: [
      ...fileOptions(),
      new Option('--ignore-not-found', 'succeed if what is named is gone already'),
      ...waitOptions(),
      outputOption(),
      ...namespacedOptions(),
    ],
    examples: ['delete operation/pr-42', 'delete -f environment.yaml', 'delete namespace pr-42'],
    load: async () => (await import('./delete.js')).remove,
  },
  {
    usage: 'plan',
    description: 'Show what applying manifests would run, in what order, and what it would reuse.',
    options: [...fileOptions(), outputOption(), ...namespacedOptions()],
    examples: ['plan -f environment.yaml', 'plan -f manifests/ -o json'],
    load: async () => (await import('./plan.js')).plan,
  },
  {
    usage: 'status [object...]',
    description: 'List objects, or show one with its steps and their objects.',
    options: [new Option('-A, --all-namespaces', 'list every namespace'), outputOption(), ...namespacedOptions()],
    examples: ['status -A', 'status workloads -n shop', 'status operation/pr-42'],
    load: async () => (await import('./status.js')).status,
  },
  {
    usage: 'logs <object...>',
    description: "Print the logs of an object's failed steps and of its running Job, or else that of its last Job.",
    options: [
      new Option('-f, --follow', 'go on, through later Jobs too, until the object has settled'),
      new Option('--step <name>', 'only this step, such as provision, teardown, or an application of an Operation'),
      new Option('--tail <lines>', 'only the end of each log').argParser(count),
      ...namespacedOptions(),
    ],
    examples: [
      'logs appdeployment/web',
      'logs -f operation/pr-42',
      'logs operation/pr-42/db',
      'logs appdeployment/web --step teardown',
    ],
    load: async () => (await import('./logs.js')).logs,
  },
  {
    usage: 'retry <object...>',
    description: 'Run a failed object again, or replace its Job if that hangs.',
    options: [...waitOptions(), outputOption(), ...namespacedOptions()],
    examples: ['retry appdeployment/web', 'retry appdeployments web worker --no-wait'],
    load: async () => (await requests()).retry,
  },
  {
    usage: 'rerun <object...>',
    description: 'Provision a Ready AppDeployment or Operation again, as an update.',
    options: [...waitOptions(), outputOption(), ...namespacedOptions()],
    examples: ['rerun appdeployment/roles', 'rerun operation/production/db'],
    load: async () => (await requests()).rerun,
  },
  {
    usage: 'approve <object...>',
    description: 'Approve the plan that an AppDeployment, or an application of an Operation, waits with.',
    options: [
      new Option('--plan <id>', 'approve only if this is still the plan, and do not ask'),
      new Option('-y, --yes', 'do not ask'),
      ...waitOptions(),
      outputOption(),
      ...namespacedOptions(),
    ],
    examples: ['approve operation/production', 'approve appdeployment/db --plan 3f9c2a71b0de'],
    load: async () => (await changes()).approveCommand,
  },
  {
    usage: 'history <object...>',
    description: "List an object's last revisions: what each changed, who approved it, and how it ended.",
    options: [outputOption(), ...namespacedOptions()],
    examples: ['history operation/production', 'history operation/production/db -o json'],
    load: async () => (await changes()).history,
  },
  {
    usage: 'rollback <object...>',
    description: "Apply an earlier revision from an object's history, as an ordinary edit.",
    options: [
      new Option('--to <number>', 'by default the last other revision that succeeded').argParser(
        wholeNumber(1, 999_999_999, 'a number from `windlass history`'),
      ),
      new Option('--dry-run', 'only show what would change'),
      new Option('-y, --yes', 'do not ask after a warning'),
      ...waitOptions(),
      outputOption(),
      ...namespacedOptions(),
    ],
    examples: ['rollback operation/production', 'rollback app/grafana --to 3 --dry-run'],
    load: async () => (await changes()).rollback,
  },
  {
    usage: 'suspend <object...>',
    description: 'Start no further step of an object, teardown included.',
    options: namespacedOptions(),
    examples: ['suspend operation/pr-42'],
    load: async () => (await requests()).suspend,
  },
  {
    usage: 'resume <object...>',
    description: 'Let a suspended object go on.',
    options: namespacedOptions(),
    examples: ['resume operation/pr-42'],
    load: async () => (await requests()).resume,
  },
  {
    usage: 'abandon <object...>',
    description: 'Let a deleted object go without its teardown. This works with Windlass and Temporal down.',
    options: [new Option('-y, --yes', 'do not ask'), ...namespacedOptions()],
    examples: ['abandon appdeployment/web', 'abandon operation/pr-42 -n previews --yes'],
    load: async () => (await requests()).abandon,
  },
  {
    usage: 'doctor',
    description: 'Check the cluster, CRDs, rights, Temporal and workers, and say how to mend what is wrong.',
    options: [outputOption(), ...clusterOptions(), ...temporalOptions(), ...reachOptions()],
    examples: ['doctor', 'doctor --context production --temporal-address temporal.example.com:7233'],
    load: async () => (await import('../doctor/index.js')).doctor,
  },
];

export function addObjectCommands(program: Command): void {
  for (const { load, ...spec } of COMMANDS) {
    addCommand(program, spec).action(async (...args) => (await load())(...(args as never[])));
  }
}
