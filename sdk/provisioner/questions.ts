// How a question gets its answer: from --set, from a person, or from its default.
import { Refusal } from './refusal.js';
import type { Answer, Context, Host, Question } from './types.js';

/** The words that people write for a switch. Undefined for anything else. */
export function readBoolean(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value;
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  if (/^(true|yes|y|on|1)$/i.test(String(value))) return true;
  return /^(false|no|n|off|0)$/i.test(String(value)) ? false : undefined;
}

/** How to answer a question on the command line. */
export function howToSet(name: string, isSecret: boolean): string {
  return `Give it with --set ${name}=VALUE${isSecret ? `, or with --set-file ${name}=FILE to keep it out of ps` : ''}`;
}

/** Spaces alone, which answer no required question. */
export function isBlank(given: unknown): boolean {
  return typeof given === 'string' && /^\s+$/.test(given);
}

export async function answer(question: Question, context: Context, host: Host): Promise<Answer | undefined> {
  const { validate, ...prompt } = question;
  const isSet = Object.hasOwn(context.answers, question.name);
  if (isSet) await host.answered(question.name);
  if (isSet || !context.interactive) {
    const { value, problem } = judge(question, isSet ? context.answers[question.name] : question.default);
    if (problem === undefined) return value;
    const hint = isSet ? '' : `. ${howToSet(question.name, question.type === 'password')}`;
    throw new Refusal(`The answer ${question.name} ${problem}${hint}`);
  }
  for (let last: string | undefined; ;) {
    const { value, problem } = judge(question, await host.prompt({ ...prompt, problem: last }));
    if (problem === undefined) return value;
    last = `The answer ${problem}`;
  }
}

/** A problem never quotes the answer, which may be a secret. */
function judge(question: Question, given: Answer | undefined): { value?: Answer; problem?: string } {
  const isEmpty = given === undefined || given === null || given === '' || (Array.isArray(given) && !given.length);
  if (isEmpty && question.required) return { problem: 'is required' };
  if (question.required && isBlank(given)) return { problem: 'is required, and cannot be only spaces' };
  if (isEmpty) return { value: ['number', 'confirm', 'list'].includes(question.type ?? '') ? undefined : given };
  const value = convert(question, given);
  if (value === undefined) return { problem: `must be ${expected(question)}` };
  const problem = question.validate?.(value);
  return problem ? { problem: `is not valid: ${problem}` } : { value };
}

function convert({ type, choices = [] }: Question, given: Answer): Answer | undefined {
  const choice = (text: unknown): Answer | undefined =>
    choices.find(({ value }) => String(value) === String(text))?.value;
  if (type === 'number') return String(given).trim() && Number.isFinite(Number(given)) ? Number(given) : undefined;
  if (type === 'confirm') return readBoolean(given);
  if (type === 'list') return choice(given);
  if (type !== 'checkbox') return String(given);
  const picked = (Array.isArray(given) ? given : String(given).split(',')).map((item) => String(item).trim());
  return picked.every((item) => choice(item) !== undefined) ? picked : undefined;
}

function expected({ type, choices = [] }: Question): string {
  if (type === 'number') return 'a number';
  if (type === 'confirm') return 'yes or no';
  return `${type === 'list' ? 'one' : 'any'} of ${choices.map(({ value }) => value).join(', ')}`;
}
