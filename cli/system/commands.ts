import type { Command, Option } from 'commander';

export function systemOptions(): Option[] {
  return [];
}

export function addSystemCommands(program: Command): void {
  void program;
}

export function systemDevOptions(): Option[] {
  return [];
}
