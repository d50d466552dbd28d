// Asks a manifest's flow, and keeps the answers: plain ones in the spec, secret ones in the App's Secret.
import {
  type Answer,
  answerText,
  type Fields,
  type Flow,
  isMapping,
  isScalar,
  type Outcome,
  own,
  type Question,
  questionsOf,
  readFlow,
  runFlow,
  type Turn,
  UNSET,
  variablesIn,
} from '../../../sdk/flow/index.js';
import { type ProvisionerBase, type Question as Prompt, Refusal } from '../../../sdk/provisioner/index.js';
import { howToSet } from '../../../sdk/provisioner/questions.js';
import { passwordHint } from '../password-hint.js';
import { ANSWERED } from './environment.js';

type Part = 'configs' | 'secrets' | 'transient';

export class Interview {
  readonly #flow: Flow;
  /** Plain questions whose answer is a secret all the same, because it is in `secrets` or being set there. */
  readonly #madeSecret = new Set<string>();

  constructor(
    private readonly engine: ProvisionerBase,
    private readonly spec: Fields,
  ) {
    this.#flow = readFlow(spec.get('flow'), spec.warn);
    const secrets = variablesIn(spec, 'secrets');
    for (const question of questionsOf(this.#flow).filter(({ secret }) => !secret)) {
      if (!Object.hasOwn(secrets, question.name) && !(`secrets.${question.name}` in engine.answers)) continue;
      Object.assign(question, { secret: true, target: 'secrets' });
      this.#madeSecret.add(question.name);
    }
  }

  /** With what has been answered, and defaults for the rest. This is all that an App written with kubectl gets. */
  settled(): Promise<Outcome> {
    return runFlow(this.#flow, ({ question }) => this.#stored(question) ?? question.default, whereToWrite);
  }

  async conduct(isUpdate: boolean): Promise<void> {
    const before = isUpdate ? await this.settled().catch(() => undefined) : undefined;
    const { answers, asked } = await runFlow(
      this.#flow,
      (turn) => this.#reply(turn),
      ({ name, secret }) => howToSet(name, secret),
    );
    this.#refuseUnasked(asked);
    const stale = before?.asked.filter(({ name }) => !asked.some((question) => question.name === name)) ?? [];
    for (const question of stale) this.#store(question, undefined);
    for (const question of asked) {
      // An empty answer is kept where the default would otherwise come back.
      this.#store(question, own(answers, question.name) ?? (question.default === undefined ? undefined : ''));
    }
    for (const key of Object.keys(this.engine.answers).filter((key) => this.#variableOf(key))) {
      await this.#setVariable(key);
    }
  }

  /** Whether this key of `--set` is a question or a variable. */
  takes(key: string): boolean {
    return this.#questionOf(key) !== undefined || this.#variableOf(key) !== undefined;
  }

  #refuseUnasked(asked: Question[]): void {
    for (const question of Object.keys(this.engine.answers).map((key) => this.#questionOf(key))) {
      if (!question || asked.some(({ name }) => name === question.name)) continue;
      const condition = question.when ? `when "${question.when}"` : 'in a step that is not skipped';
      throw new Refusal(`${question.name} does not apply with the other answers. It is asked only ${condition}.`);
    }
  }

  #questionOf(key: string): Question | undefined {
    const bare = key.replace(/^(configs|secrets|transient)\./, '');
    return questionsOf(this.#flow).find(({ name }) => name === key || name === bare);
  }

  #variableOf(key: string): [Part, string] | undefined {
    if (this.#questionOf(key)) return undefined;
    const [, part, name] = /^(configs|secrets)\.(.+)$/.exec(key) ?? [];
    if (name) return [part as Part, name];
    const holder = (['secrets', 'configs'] as const).find((part) => Object.hasOwn(variablesIn(this.spec, part), key));
    return holder && [holder, key];
  }

  async #setVariable(key: string): Promise<void> {
    const [part, name] = this.#variableOf(key) as [Part, string];
    await this.engine.ask({ name: key });
    const text = this.engine.answers[key];
    const value = text === UNSET ? undefined : text;
    const written = (['secrets', 'configs'] as const).map((part) => own(variablesIn(this.spec, part), name));
    const isGenerated = written.some(isMapping);
    const isSecret = part === 'secrets' || isGenerated;
    this.#writeSecret(name, isSecret ? value : undefined);
    // Without its answer, a generated value comes back.
    if (isGenerated) return;
    this.#write('secrets', name, isSecret && value !== undefined ? ANSWERED : undefined);
    this.#write('configs', name, isSecret ? undefined : value);
  }

  async #reply(turn: Turn): Promise<unknown> {
    const { question } = turn;
    const { answers } = this.engine;
    const key = Object.keys(answers).find((key) => this.#questionOf(key)?.name === question.name);
    if (key !== undefined) {
      await this.engine.ask({ name: key });
      return answers[key] === UNSET ? question.default : answers[key];
    }
    const stored = this.#stored(question);
    // A refusal means that nobody could be asked. The flow then names every answer that is lacking, not just this one.
    return this.#prompt(turn, stored).catch((error: Error) => {
      if (error instanceof Refusal) return stored ?? question.default;
      throw error;
    });
  }

  async #prompt({ question, check }: Turn, stored: string | undefined): Promise<unknown> {
    const { name, section, secret, generate } = question;
    const keeps = secret && Boolean(stored);
    const hint = keeps || generate ? ` (${await passwordHint(this.engine, name, keeps)})` : '';
    const present = stored === undefined ? question.default : (check(stored).value ?? stored);
    const reply = await this.engine.ask({
      name,
      message: `${section ? `${section}: ` : ''}${question.message}${hint}`,
      // As text, a number is checked before it can be rounded.
      type: question.type === 'editor' || question.type === 'number' ? 'input' : question.type,
      default: keeps ? undefined : present,
      choices: choicesOf(question, stored),
      required: question.required && !generate && !keeps,
      validate: (given) => check(given).problem,
    });
    return keeps && (reply === undefined || reply === '') ? stored : reply;
  }

  #stored({ name, secret, target }: Question): string | undefined {
    const parts = target === 'transient' ? ['transient'] : ['secrets', 'configs'];
    const written = parts.map((part) => own(variablesIn(this.spec, part), name));
    const found = [secret ? own(this.engine.secrets, name) : undefined, ...written].find(
      (value) => isScalar(value) && value !== ANSWERED,
    );
    return isScalar(found) ? String(found) : undefined;
  }

  #store({ name, secret, target }: Question, answer: Answer | undefined): void {
    const text = answer === undefined ? undefined : answerText(answer);
    if (!secret) return this.#write(target, name, text);
    this.#writeSecret(name, text);
    if (text !== undefined) {
      this.#write('configs', name, undefined);
      this.#write('secrets', name, this.#madeSecret.has(name) ? ANSWERED : undefined);
    } else if (own(variablesIn(this.spec, 'secrets'), name) === ANSWERED) this.#write('secrets', name, undefined);
  }

  #writeSecret(name: string, text: string | undefined): void {
    if (text === undefined) delete this.engine.secrets[name];
    else this.engine.secrets[name] = text;
  }

  #write(part: Part, name: string, text: string | undefined): void {
    const variables = variablesIn(this.spec, part);
    const present = own(variables, name);
    if (text === undefined ? present === undefined : isScalar(present) && String(present) === text) return;
    const changed = Object.entries({ ...variables, [name]: text }).filter(([, value]) => value !== undefined);
    this.engine.spec[part] = Object.fromEntries(changed);
  }
}

/** For an App that is written with kubectl, or with `--no-inquire`. */
function whereToWrite({ name, secret, target }: Question): string {
  return secret
    ? `Put the key ${name} into a Secret, and name that in spec.answersSecret`
    : `Set ${target}.${name} in the provisioner's spec`;
}

/** A time zone may be known by a name that the list lacks. */
function choicesOf({ choices, dataSource }: Question, stored: string | undefined): Prompt['choices'] {
  const listed = choices?.map(({ label, value }) => ({ name: label, value }));
  if (!listed || !dataSource || !stored || listed.some(({ value }) => value === stored)) return listed;
  return [{ name: stored, value: stored }, ...listed];
}
