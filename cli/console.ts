import type { Command } from 'commander';

export function addConsoleCommand(program: Command): void {
  void program;
}
