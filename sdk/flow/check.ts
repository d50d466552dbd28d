// Whether a question is asked, and whether a value answers it.
import { messageOf, UserError } from '../../platform/errors.js';
import { isBlank, readBoolean } from '../provisioner/questions.js';
import { compile } from './expression.js';
import { isScalar, toNumber } from './fields.js';
import type { Answer, Answers, Question, QuestionGroup } from './model.js';

export const PARAMETERS = { when: ['answers'], skip: ['answers'], validate: ['value', 'answers'] };

/** A problem is a whole sentence. It never holds a secret answer. */
export type Checked = { value: Answer | undefined; problem?: undefined } | { value?: undefined; problem: string };

/** For all the conditions of a flow. Each pattern has a limit of its own, but a flow can have thousands. */
const TIME_LIMIT_MS = 3000;

/** The time that conditions have taken in each pass through a flow, which its answers identify. */
const timeSpent = new WeakMap<Answers, number>();

function evaluate(
  key: keyof typeof PARAMETERS,
  source: string,
  owner: string,
  { answers, value }: { answers: Answers; value?: Answer },
): unknown {
  const [start, spent] = [performance.now(), timeSpent.get(answers) ?? 0];
  const checkTime = (): void => {
    if (spent + performance.now() - start > TIME_LIMIT_MS)
      throw new Error(`the flow's conditions together take longer than the limit of ${TIME_LIMIT_MS / 1000} s`);
  };
  try {
    checkTime();
    return compile(source, PARAMETERS[key], checkTime)(...(key === 'validate' ? [value, answers] : [answers]));
  } catch (error) {
    throw new UserError(`The "${key}" of ${owner} cannot be evaluated: ${messageOf(error)}.`, { cause: error });
  } finally {
    timeSpent.set(answers, spent + performance.now() - start);
  }
}

export function isSkipped({ skip, name = 'a step' }: QuestionGroup, answers: Answers): boolean {
  return skip !== undefined && Boolean(evaluate('skip', skip, name, { answers }));
}

export function isAsked({ when, name }: Question, answers: Answers): boolean {
  return when === undefined || Boolean(evaluate('when', when, name, { answers }));
}

/** The value in the question's own type, from that type or from text. Undefined if it is neither. */
export function coerce(question: Question, given: unknown): Answer | undefined {
  switch (question.type) {
    case 'confirm':
      return readBoolean(given);
    case 'number':
      return toNumber(given);
    case 'list':
      return choose(question, given);
    case 'checkbox': {
      const items = typeof given === 'string' ? given.split(',').filter(Boolean) : [given].flat();
      const chosen = items.map((item) => choose(question, item));
      return chosen.includes(undefined) ? undefined : chosen.map(String);
    }
    default:
      return isScalar(given) ? String(given) : undefined;
  }
}

function choose({ choices = [], dataSource }: Question, given: unknown): Answer | undefined {
  if (!isScalar(given)) return undefined;
  const text = String(given).trim();
  const same = (other: unknown): boolean => String(other).toLowerCase() === text.toLowerCase();
  const choice =
    choices.find(({ value }) => String(value) === text) ??
    choices.find(({ value, label }) => same(value) || same(label));
  return choice?.value ?? (dataSource === 'timezone' && isTimeZone(text) ? text : undefined);
}

/** The list of zones has one name for each, and lacks current ones such as Asia/Kolkata. */
function isTimeZone(name: string): boolean {
  try {
    return /^[A-Z]/.test(name) && Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

function expectation({ type, choices = [], dataSource }: Question): string {
  if (dataSource) return 'a time zone, such as Europe/Paris';
  const listed = choices.map(({ value }) => value).join(', ');
  const byType = {
    confirm: 'yes or no',
    number: 'a number of up to 15 digits',
    list: `one of ${listed}`,
    checkbox: `some of ${listed}`,
  };
  return type in byType ? byType[type as keyof typeof byType] : 'text';
}

function boundsProblem({ min, max, maxLength, required }: Question, value: Answer): string | undefined {
  if (typeof value === 'number' && value < (min ?? -Infinity)) return `It must be at least ${min}.`;
  if (typeof value === 'number' && value > (max ?? Infinity)) return `It must be at most ${max}.`;
  if (typeof value === 'string' && [...value].length > (maxLength ?? Infinity)) {
    return `It must have at most ${maxLength} characters.`;
  }
  return required && Array.isArray(value) && value.length === 0 ? 'Choose at least one.' : undefined;
}

/** An empty text is no answer, which is fine for a question that is optional or can be generated. */
export function checkAnswer(question: Question, given: unknown, answers: Answers): Checked {
  if (given === undefined || (given === '' && question.type !== 'checkbox')) {
    return question.required && !question.generate ? { problem: 'It is required.' } : { value: undefined };
  }
  if (question.required && isBlank(given)) return { problem: 'It is required, and cannot be only spaces.' };
  const value = coerce(question, given);
  if (value === undefined) return { problem: `It must be ${expectation(question)}.` };
  const problem = boundsProblem(question, value) ?? ruleProblem(question, value, answers);
  return problem === undefined ? { value } : { problem };
}

function ruleProblem(question: Question, value: Answer, answers: Answers): string | undefined {
  if (question.validate === undefined) return undefined;
  const verdict = evaluate('validate', question.validate, question.name, { answers, value });
  if (verdict && typeof verdict !== 'string') return undefined;
  const quotesSecret = question.secret && typeof verdict === 'string' && verdict.includes(String(value));
  const said = typeof verdict === 'string' && !quotesSecret ? verdict : '';
  return (said || question.errorMessage || `It does not pass "${question.validate}"`).replace(/(?<![.!?])$/, '.');
}
