// One question on the terminal. Its text comes from a manifest or a package.
import { UserError } from '../../platform/errors.js';
import type { Answer, Prompt } from '../../sdk/provisioner/types.js';
import { safeLine, warn } from '../objects/terminal.js';

/** A longer list is searched by typing. */
const LIST_LIMIT = 15;

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true;
}

export async function promptOnTerminal(prompt: Prompt): Promise<Answer | undefined> {
  if (prompt.problem) warn(prompt.problem);
  try {
    return await render(prompt);
  } catch (error) {
    throw (error as Error).name === 'ExitPromptError' ? new UserError('Nothing was changed.') : error;
  }
}

async function render(prompt: Prompt): Promise<Answer | undefined> {
  const { checkbox, confirm, input, password, search, select } = await import('@inquirer/prompts');
  const message = safeLine(prompt.message ?? prompt.name);
  const streams = { output: process.stderr };
  const usual = [prompt.default ?? []].flat().map(String);
  const choices = (prompt.choices ?? []).map(({ name, value }) => ({
    name: safeLine(name ?? String(value)),
    value: String(value),
    checked: usual.includes(String(value)),
  }));
  switch (prompt.type) {
    case 'confirm':
      return confirm({ message, default: prompt.default === true }, streams);
    case 'password':
      return (await password({ message, mask: true }, streams)) || prompt.default;
    case 'checkbox':
      return checkbox({ message, choices }, streams);
    case 'list': {
      if (choices.length <= LIST_LIMIT) return select({ message, choices, default: usual[0] }, streams);
      const usualFirst = choices.toSorted((a, b) => Number(b.checked) - Number(a.checked));
      const source = (term = ''): typeof choices =>
        usualFirst.filter(({ name }) => name.toLowerCase().includes(term.toLowerCase()));
      return search({ message, source }, streams);
    }
    default: {
      const shown = safeLine(usual.join(','));
      const typed = await input({ message, default: shown || undefined }, streams);
      return typed === shown ? (prompt.default ?? typed) : typed;
    }
  }
}
