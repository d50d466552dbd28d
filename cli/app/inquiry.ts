// The inquire and validate phases, on this machine. They write nothing, so bad input changes nothing.
import { readFileSync } from 'node:fs';
import type { AppDocument } from '../../api/app.js';
import { inquire, InquiryError } from '../../apps/inquire.js';
import type { Draft } from '../../apps/store.js';
import { messageOf, UserError } from '../../platform/errors.js';
import type { Kube } from '../../platform/kube/client.js';
import { setAt, typedValue } from '../../sdk/flow/settings.js';
import type { Action, Answer, Prompt } from '../../sdk/provisioner/types.js';
import { safe, warn } from '../objects/terminal.js';
import type { ActionFlags } from './flags.js';
import { promptOnTerminal } from './prompts.js';

/** `refuse` is for when there is nobody to ask, and nobody has said that the defaults will do. */
export type Asking = 'terminal' | 'defaults' | 'refuse';

export class Inquiry {
  readonly #answers: Record<string, string>;
  readonly #fields: [string, string][];
  readonly #used = new Set<string>();
  readonly #warned = new Set<string>();
  #toleratesUnusedKeys = false;

  constructor(
    private readonly kube: Kube,
    private readonly flags: ActionFlags,
  ) {
    const pairs = [...(flags.set ?? []), ...(flags.setFile ?? [])];
    if (pairs.some(([key]) => !key)) throw new UserError('--set takes key=value, and --set-file takes key=file.');
    const all = [...(flags.set ?? []), ...(flags.setFile ?? []).map(readValue)];
    this.#fields = all.filter(([key]) => key.startsWith('spec.'));
    this.#answers = Object.fromEntries(all.filter(([key]) => !key.startsWith('spec.')));
    const secret = this.#fields.find(([key]) => /^spec\.provisioner\.secrets\b/.test(key))?.[0];
    if (secret) throw new UserError(`--set ${secret} would put a secret into the App. Use --set secrets.NAME=value.`);
  }

  get hasSettings(): boolean {
    return this.#fields.length + Object.keys(this.#answers).length > 0;
  }

  /** A copy of the App, with each `--set spec.…`. */
  withFields<T extends AppDocument>(app: T): T {
    const copy = structuredClone(app);
    for (const [key, text] of this.#fields) setAt(copy as Record<string, unknown>, key.split('.'), typedValue(text));
    return copy;
  }

  async run(action: Action, { app, secrets }: Draft, asking: Asking): Promise<Draft> {
    const { kube, flags } = this;
    if (flags.inquire === false) return { app, secrets };
    const unasked = new UnaskedQuestions();
    const prompt = { terminal: promptOnTerminal, refuse: unasked.prompt, defaults: undefined }[asking];
    const onOutput = flags.direct ? showOutput : undefined;
    const result = await inquire({
      kube,
      settings: flags,
      action,
      app,
      secrets,
      answers: this.#answers,
      prompt,
      onOutput,
    })
      .catch((error: unknown) => Promise.reject(withAdvice(error)))
      .finally(() => unasked.refuse());
    for (const key of Object.keys(this.#answers)) if (!result.unusedAnswers.includes(key)) this.#used.add(key);
    this.warn(result.warnings);
    return { app: result.app, secrets: result.secrets };
  }

  /** An App has been left out, and keys may have been meant for it. */
  tolerateUnusedKeys(): void {
    this.#toleratesUnusedKeys = true;
  }

  /** A mistyped key must not pass in silence, nor land in the App, since its value may be a password. */
  requireAllUsed(): void {
    const unused = Object.keys(this.#answers).filter((key) => !this.#used.has(key));
    if (unused.length === 0) return;
    if (this.#toleratesUnusedKeys) return this.warn([`No provisioner asked for ${unused.join(', ')}.`]);
    const cause = this.flags.inquire === false ? 'With --no-inquire nothing asks for' : 'No provisioner asked for';
    const advice = 'Check the spelling. A field of the App, which is never secret, is set as spec.provisioner.FIELD.';
    throw new UserError(`${cause} ${unused.join(', ')}. ${advice}`);
  }

  /** Each once, though the cluster finds them again. */
  warn(warnings: string[] = []): void {
    for (const warning of warnings.filter((text) => !this.#warned.has(text))) warn(`warning: ${warning}`);
    for (const warning of warnings) this.#warned.add(warning);
  }
}

/** What a package prints. */
export function showOutput(text: string): void {
  process.stderr.write(safe(text));
}

function readValue([key, file]: [string, string]): [string, string] {
  try {
    return [key, readFileSync(file, 'utf8').replace(/^\ufeff|\r?\n$/g, '')];
  } catch (error) {
    throw new UserError(`--set-file ${key}: ${messageOf(error)}`);
  }
}

function withAdvice(error: unknown): Error {
  if (error instanceof InquiryError && error.reason === 'PackageForbidden') {
    error.message +=
      '\nIts questions run on this machine, so this command needs --allow-provisioner too, or --no-inquire.';
  }
  return error as Error;
}

/** Stands in for a terminal, and notes the questions that only a person or `--yes` could have settled. */
class UnaskedQuestions {
  readonly #lines = new Map<string, string>();

  readonly prompt = (question: Prompt): Promise<Answer | undefined> => {
    const { name, message, type, required, problem, default: usual } = question;
    const note = usual === undefined ? 'required' : type === 'password' ? 'has a default' : `default: ${String(usual)}`;
    if (required || problem || usual !== undefined) this.#lines.set(name, `  ${name} (${note})  ${message ?? ''}`);
    // A stand-in for a required answer lets the later questions be found too.
    return problem ? Promise.reject(new UserError(problem)) : Promise.resolve(usual ?? (required ? '1' : undefined));
  };

  refuse(): void {
    if (this.#lines.size === 0) return;
    const advice =
      'There is no terminal to ask on. Answer with --set key=value, or --set-file key=file for a password, ' +
      'and pass --yes to take the defaults:';
    throw new UserError([advice, ...this.#lines.values()].join('\n'));
  }
}
