// `windlass env`. Each command is imported when it runs.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addCommand, type CommandSpec } from '../command.js';
import { namespacedOptions, outputOption, waitOptions } from '../objects/options.js';
import { wholeNumber } from '../parsers.js';

type Actions = typeof import('./environments.js');

function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value };
}

const secretsOption = (): Option => new Option('--show-secrets', 'print the values of secret outputs too');

const COMMANDS: Record<keyof Actions, CommandSpec> = {
  blueprints: {
    usage: 'blueprints',
    description: 'List the Blueprints that this namespace may order, with their parameters.',
    options: [outputOption(), ...namespacedOptions()],
    examples: ['env blueprints -n team-a'],
  },
  create: {
    usage: 'create <name>',
    description: 'Order an environment, wait for it, and print its outputs.',
    options: [
      new Option('--blueprint <namespace/name>', 'what to order').makeOptionMandatory(),
      new Option('--set <name=value>', 'a parameter; can be repeated').argParser(assignment),
      new Option('--ttl <duration>', 'how long it lives; by default as the Blueprint says'),
      new Option('--revision <number>', 'keep it on this revision').argParser(
        wholeNumber(1, 999_999_999, 'the number of a revision'),
      ),
      secretsOption(),
      ...waitOptions(),
      outputOption(),
      ...namespacedOptions(),
    ],
    examples: ['env create pr-42 --blueprint platform/preview --set branch=fix-cart --ttl 3h'],
  },
  list: {
    usage: 'list',
    description: 'List the environments of a namespace.',
    options: [outputOption(), ...namespacedOptions()],
    examples: ['env list -n team-a'],
  },
  show: {
    usage: 'show <name>',
    description: "Print an environment's state and outputs.",
    options: [secretsOption(), outputOption(), ...namespacedOptions()],
    examples: ['env show pr-42 --show-secrets'],
  },
  extendBy: {
    usage: 'extend <name> <duration>',
    description: 'Let an environment live this much longer.',
    options: namespacedOptions(),
    examples: ['env extend pr-42 24h'],
  },
  remove: {
    usage: 'delete <name...>',
    description: 'Delete environments, and wait for their teardown.',
    options: [
      new Option('--ignore-not-found', 'succeed if one is gone already'),
      ...waitOptions(),
      outputOption(),
      ...namespacedOptions(),
    ],
    examples: ['env delete pr-42'],
  },
};

export function addEnvCommands(program: Command): void {
  const env = program
    .command('env')
    .description('Order environments from Blueprints, with the right to manage Requirements alone.');
  for (const [name, spec] of Object.entries(COMMANDS)) {
    addCommand(env, spec).action(async (...args) => {
      const action: (...given: never[]) => Promise<void> = (await import('./environments.js'))[name as keyof Actions];
      await action(...(args as never[]));
    });
  }
}
