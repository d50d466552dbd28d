// From a manifest's `flow`, which is steps of Inquirer questions, to the model.
import { messageOf, UserError } from '../../platform/errors.js';
import { coerce, PARAMETERS } from './check.js';
import { compile } from './expression.js';
import { Fields, isMapping, isScalar, own, type Warn } from './fields.js';
import {
  type Answer,
  type Choice,
  type Flow,
  type Question,
  questionsOf,
  type QuestionGroup,
  type Target,
} from './model.js';
import { readPasswordRules } from './passwords.js';

const QUESTION_LIMIT = 500;

/** What a ConfigMap or a Secret takes as a key. */
export const KEY_PATTERN = /^(?!\.\.|\.$|__proto__$)[-.\w]{1,253}$/;

const TYPES: Record<string, Question['type']> = {
  input: 'input',
  password: 'password',
  editor: 'editor',
  number: 'number',
  confirm: 'confirm',
  list: 'list',
  rawlist: 'list',
  expand: 'list',
  select: 'list',
  checkbox: 'checkbox',
};

const PROMPT_KEYS = ['type', 'name', 'message', 'default', 'choices', 'when', 'validate', 'c6o'];
const EXTENSION_KEYS = ['target', 'label', 'required', 'generate', 'dataSource', 'min', 'max', 'maxlength'];
/** These only change how a question looks. */
const COSMETIC_KEYS = ['mask', 'pageSize', 'loop', 'askAnswered', 'generateMessage', 'step', 'hasControls'];

export function readFlow(flow: unknown, warn: Warn): Flow {
  const steps = new Fields({ flow }, '', warn).mappings('flow').map(readStep);
  if (questionsOf(steps).length > QUESTION_LIMIT) throw new UserError(`flow has more than ${QUESTION_LIMIT} prompts.`);
  return steps;
}

function readStep(step: Fields): QuestionGroup {
  if (step.has('type') || step.has('message')) return { questions: [readQuestion(step)] };
  step.knows(['name', 'skip', 'prompts', 'sections']);
  const inSections = step.mappings('sections').flatMap((section) => {
    const title = section.knows(['title', 'prompts']).text('title');
    return section.mappings('prompts').map((prompt) => ({ ...readQuestion(prompt), section: title }));
  });
  const questions = [...step.mappings('prompts').map(readQuestion), ...inSections];
  return { name: step.text('name'), skip: readCondition(step, 'skip'), questions };
}

function readQuestion(prompt: Fields): Question {
  const name = prompt.knows([...PROMPT_KEYS, ...COSMETIC_KEYS]).requiredText('name');
  if (!KEY_PATTERN.test(name)) prompt.refuse('name', `is "${name}", but may hold only letters, digits, -, _ and .`);
  const extension = prompt.mapping('c6o').knows([...EXTENSION_KEYS, 'errorMessage', ...COSMETIC_KEYS]);
  const offered = readChoices(prompt, extension);
  const type = readType(prompt, offered.choices !== undefined);
  const generate = readPasswordRules(extension);
  const target = readTarget(extension, type === 'password' || generate !== undefined);
  const question: Question = {
    name,
    type,
    message: prompt.text('message') ?? extension.text('label') ?? name,
    label: extension.text('label') ?? prompt.text('message') ?? name,
    target,
    secret: type === 'password' || target === 'secrets',
    required: extension.flag('required') ?? false,
    ...(type === 'list' || type === 'checkbox' ? offered : {}),
    min: extension.number('min'),
    max: extension.number('max'),
    maxLength: extension.number('maxlength'),
    generate,
    when: readCondition(prompt, 'when'),
    validate: readCondition(prompt, 'validate'),
    errorMessage: extension.text('errorMessage'),
  };
  return { ...question, default: generate ? undefined : readDefault(prompt, question) };
}

function readType(prompt: Fields, hasChoices: boolean): Question['type'] {
  const written = prompt.text('type') ?? 'input';
  const type = own(TYPES, written.toLowerCase());
  if (type && (hasChoices || (type !== 'list' && type !== 'checkbox'))) return type;
  prompt.warn(`${prompt.pathOf('type')} "${written}" ${type ? 'has no choices' : 'is not understood'}: it takes text.`);
  return 'input';
}

function readTarget(extension: Fields, isPassword: boolean): Target {
  const written = extension.text('target') ?? 'configs';
  // In doubt, an answer is a secret: the application gets it either way.
  const meant = /^transient/i.test(written) ? 'transient' : /^config/i.test(written) ? 'configs' : 'secrets';
  if (meant !== written) extension.warn(`${extension.pathOf('target')} "${written}" is read as "${meant}".`);
  return isPassword && meant === 'configs' ? 'secrets' : meant;
}

function readChoices(prompt: Fields, extension: Fields): Pick<Question, 'choices' | 'dataSource'> {
  const source = extension.text('dataSource');
  if (source === 'timezone') {
    const zones = new Set(['UTC', ...Intl.supportedValuesOf('timeZone')]);
    return { dataSource: source, choices: [...zones].map((zone) => ({ label: zone, value: zone })) };
  }
  if (source) extension.warn(`${extension.pathOf('dataSource')} "${source}" is not understood, and is ignored.`);
  const choices = choicesOf(prompt).map(readChoice);
  return choices.length > 0 ? { choices } : {};
}

function choicesOf(prompt: Fields): Fields[] {
  return prompt.mappings('choices', 'value').filter((choice) => choice.get('type') !== 'separator');
}

function readChoice(choice: Fields): Choice {
  const written = choice.knows(['name', 'value', 'short', 'key', 'checked']).get('value');
  const value = isScalar(written) ? written : choice.requiredText('name');
  return { label: choice.text('name') ?? String(value), value };
}

function readDefault(prompt: Fields, question: Question): Answer | undefined {
  const written = prompt.get('default');
  const { type, choices = [], dataSource } = question;
  // A number is an index into the Hub's own list of zones, which says nothing about the user's.
  if (dataSource && typeof written !== 'string') return 'UTC';
  if (written === undefined) {
    if (type === 'confirm') return false;
    if (type !== 'checkbox') return undefined;
    const checked = choicesOf(prompt).filter((choice) => choice.flag('checked'));
    return checked.map((choice) => String(readChoice(choice).value));
  }
  const value = isMapping(written) ? undefined : coerce(question, written);
  const byIndex = type === 'list' && typeof written === 'number' ? choices[written]?.value : undefined;
  if ((value ?? byIndex) === undefined) {
    prompt.warn(`${prompt.pathOf('default')} is not an answer to this prompt, and is ignored.`);
  }
  return value ?? byIndex;
}

function readCondition(fields: Fields, key: keyof typeof PARAMETERS): string | undefined {
  const source = fields.text(key);
  try {
    if (source) compile(source, PARAMETERS[key]);
    return source || undefined;
  } catch (error) {
    fields.warn(`${fields.pathOf(key)} is ignored, because ${messageOf(error)}.`);
    return undefined;
  }
}
