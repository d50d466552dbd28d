// Goes through a flow in order, for a person, a script or a provisioner alike.
import { excerpt } from '../../api/text.js';
import { UserError } from '../../platform/errors.js';
import { checkAnswer, type Checked, isAsked, isSkipped } from './check.js';
import type { Answer, Answers, Flow, Question, QuestionGroup } from './model.js';

export interface Turn {
  question: Question;
  step: QuestionGroup;
  check: (given: unknown) => Checked;
}

/** Gives the reply to a question, which is then checked. */
export type Responder = (turn: Turn) => unknown;

export interface Outcome {
  answers: Answers;
  /** The questions that applied, answered or not. */
  asked: Question[];
}

/** Fails with every problem at once, so that a script can be mended in one go. `howToAnswer` follows a missing answer. */
export async function runFlow(
  flow: Flow,
  respond: Responder,
  howToAnswer?: (question: Question) => string,
): Promise<Outcome> {
  const answers: Answers = {};
  const asked: Question[] = [];
  const problems: string[] = [];
  for (const step of flow) {
    if (isSkipped(step, answers)) continue;
    for (const question of step.questions) {
      if (!isAsked(question, answers)) continue;
      const check = (given: unknown): Checked => checkAnswer(question, given, answers);
      const given = await respond({ question, step, check });
      const { value, problem } = check(given);
      if (problem !== undefined) problems.push(describe(question, given, problem, howToAnswer?.(question)));
      if (value !== undefined) answers[question.name] = value;
      asked.push(question);
    }
  }
  if (problems.length > 0) throw new UserError(problems.join('\n'));
  return { answers, asked };
}

function titleOf({ name, label }: Question): string {
  return label === name ? name : `${name} (${label.replace(/[.:?]$/, '')})`;
}

function describe(question: Question, given: unknown, problem: string, advice?: string): string {
  if (given === undefined || given === '') return `${titleOf(question)} needs an answer.${advice ? ` ${advice}.` : ''}`;
  const shown = question.secret ? 'The answer' : excerpt(JSON.stringify(given), 80);
  return `${shown} is refused for ${titleOf(question)}. ${problem}`;
}

/** An answer as an environment variable has it. */
export function answerText(answer: Answer): string {
  return Array.isArray(answer) ? answer.join(',') : String(answer);
}
