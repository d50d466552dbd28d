import type { Command, Option } from 'commander';

export interface CommandSpec {
  usage: string;
  description: string;
  options: Option[];
  /** Each without the leading `windlass`. */
  examples?: string[];
}

export function addCommand(parent: Command, { usage, description, options, examples }: CommandSpec): Command {
  const command = parent.command(usage).description(description);
  for (const option of options) command.addOption(option);
  if (!examples) return command;
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  windlass ${example}`).join('\n')}`);
}
