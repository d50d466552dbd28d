// A form made from a manifest's `flow`. Its conditions are judged here, by the interpreter that the cluster uses.
import type { ProvisionerSpec } from '../../api/app.js';
import { UserError } from '../../platform/errors.js';
import {
  answerText,
  coerce,
  Fields,
  type Flow,
  isScalar,
  type Mapping,
  own,
  type Question,
  questionsOf,
  readFlow,
  runFlow,
  variablesIn,
} from '../../sdk/flow/index.js';
import type { Answer, Draft, Field } from '../contract.js';

export interface FlowForm {
  fields: Field[];
  /** As `--set` would give them. A secret that stays as it is has none. */
  answers: Record<string, string>;
}

/** The App's Secret of generated passwords, and the keys that it has so far. */
interface Generated {
  secret: string;
  keys: string[];
}

export async function flowForm(
  spec: ProvisionerSpec,
  secrets: Draft['secrets'],
  values: Record<string, Answer>,
  generated: Generated,
): Promise<FlowForm> {
  const form: FlowForm = { fields: [], answers: {} };
  await runFlow(flowOf(spec), (turn) => {
    const { question } = turn;
    const typed = own(values, question.name);
    const stored = storedAnswer(question, spec, secrets);
    const keeps = question.secret && Boolean(stored) && !typed;
    const given = keeps ? stored : (typed ?? stored ?? question.default);
    if (!keeps && given !== undefined) form.answers[question.name] = answerText(given);
    const value = keeps || given === undefined ? undefined : (coerce(question, given) ?? given);
    form.fields.push({
      ...fieldOf(question, hintOf(question, stored, generated)),
      value,
      problem: turn.check(given).problem,
    });
    return given;
  }).catch((error: unknown) => {
    // The fields already say what is wrong with the answers.
    if (!(error instanceof UserError) || !form.fields.some(({ problem }) => problem)) throw error;
  });
  return form;
}

function variables(spec: ProvisionerSpec, part: Question['target']): Mapping {
  return variablesIn(new Fields(spec, 'spec.provisioner', () => {}), part);
}

/** A plain question is a secret one once its name is among the spec's secrets. */
function flowOf(spec: ProvisionerSpec): Flow {
  const secrets = variables(spec, 'secrets');
  const marked = (question: Question): Question =>
    Object.hasOwn(secrets, question.name) ? { ...question, secret: true, target: 'secrets' } : question;
  return readFlow(spec.flow, () => {}).map((step) => ({ ...step, questions: step.questions.map(marked) }));
}

/** What an empty answer does. A password is generated only once, so one that exists is kept. */
function hintOf(
  { name, secret, generate }: Question,
  stored: string | undefined,
  generated: Generated,
): string | undefined {
  if (secret && stored) return 'Leave it empty to keep the present value.';
  if (!generate) return undefined;
  const where = `the Secret ${generated.secret}`;
  return generated.keys.includes(name)
    ? `Leave it empty to keep the generated one, which is in ${where}.`
    : `Leave it empty to have one generated. It will be in ${where}.`;
}

function fieldOf(question: Question, hint: string | undefined): Field {
  const { name, type, message, section, choices, min, max, maxLength, secret } = question;
  const shown = secret && type === 'input' ? 'password' : type;
  return {
    name,
    type: shown,
    message,
    section,
    choices,
    min,
    max,
    maxLength,
    hint,
    required: question.required && !hint,
  };
}

function storedAnswer(
  { name, secret, target }: Question,
  spec: ProvisionerSpec,
  secrets: Draft['secrets'],
): string | undefined {
  const stored = (secret ? own(secrets, name) : undefined) ?? own(variables(spec, target), name);
  return isScalar(stored) ? String(stored) : undefined;
}

/** For a package that has a flow and does not ask it: the answers go where the format has them. */
export function storeAnswers(spec: ProvisionerSpec, secrets: Draft['secrets'], answers: FlowForm['answers']): void {
  for (const { name, secret, target } of questionsOf(flowOf(spec))) {
    const text = own(answers, name);
    if (text === undefined) continue;
    if (secret) secrets[name] = text;
    else spec[target] = { ...variables(spec, target), [name]: text };
  }
}
