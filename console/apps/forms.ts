// The page of a provisioner that brings no component: its manifest's flow, or else the questions that its code asks.
import { generatedSecretName } from '../../api/app-names.js';
import { generatedKeys } from '../../apps/data.js';
import { pinnedServices, type Service } from '../../plan/app/spec.js';
import { UserError } from '../../platform/errors.js';
import type { Prompt } from '../../provisioners/host/index.js';
import { isSet, own } from '../../sdk/flow/index.js';
import type { Action, Answer, Draft, Field, Form } from '../contract.js';
import { HttpError, orForbidden } from '../server/problems.js';
import { inquireOver, type RequestContext, secretsOf, storedSecrets } from './drafts.js';
import { flowForm, storeAnswers } from './flow-form.js';
import { specOf } from './pages.js';

export interface FormRequest {
  action: Action;
  draft: Draft;
  service: string;
  /** What the person has entered. */
  values: Record<string, Answer>;
  submit: boolean;
}

export function formOf(context: RequestContext, request: FormRequest): Promise<Form> {
  const { app } = request.draft;
  const service = pinnedServices(app).find((one) => one.service === request.service);
  if (!service) throw new HttpError(404, `${app.metadata.name} has no provisioner ${request.service}.`);
  const hasFlow = request.action !== 'remove' && isSet(specOf(app, service).flow);
  return hasFlow ? fromFlow(context, request, service) : fromQuestions(context, request);
}

async function fromFlow(
  context: RequestContext,
  { action, draft, values, submit }: FormRequest,
  service: Service,
): Promise<Form> {
  const { metadata } = draft.app;
  const [secrets, keys] = await Promise.all([
    secretsOf(context, draft),
    orForbidden(generatedKeys(context.kube, metadata)),
  ]);
  const generated = { secret: generatedSecretName(metadata.name), keys: keys.value ?? [] };
  const { fields, answers } = await flowForm(specOf(draft.app, service), secrets, values, generated);
  if (!submit || fields.some(({ problem }) => problem)) return { fields, reactive: true, warnings: [] };
  const { unusedAnswers, ...result } = await inquireOver(context, action, draft, { only: service.service, answers });
  const unused = Object.entries(answers).filter(([name]) => unusedAnswers.includes(name));
  storeAnswers(specOf(result.draft.app, service), result.draft.secrets, Object.fromEntries(unused));
  return { fields, reactive: true, ...result };
}

/** Inquire runs with the form in place of a terminal. */
async function fromQuestions(
  context: RequestContext,
  { action, draft, service, values, submit }: FormRequest,
): Promise<Form> {
  const fields = new Map<string, Field>();
  const secrets = Object.values(await storedSecrets(context, action, draft));
  const prompt = (question: Prompt): Promise<Answer | undefined> => {
    const { name, problem, choices } = question;
    const given = own(values, name) ?? question.default;
    if (fields.get(name)?.problem) return Promise.reject(new UserError(problem));
    fields.set(name, fieldOf(question, own(values, name), secrets));
    // A stand-in for a refused answer lets the later questions be found too.
    return Promise.resolve(problem ? (question.default ?? choices?.[0]?.value ?? '1') : given);
  };
  const isRefused = (): boolean => [...fields.values()].some(({ problem }) => problem);
  const result = await inquireOver(context, action, draft, { only: service, prompt }).catch((error: unknown) => {
    // Validate may well refuse a form that has not been filled in yet.
    if (error instanceof UserError && (isRefused() || (!submit && fields.size > 0))) return undefined;
    throw error;
  });
  const accepted = submit && !isRefused() ? result?.draft : undefined;
  return { fields: [...fields.values()], reactive: false, draft: accepted, warnings: result?.warnings ?? [] };
}

function fieldOf(question: Prompt, typed: Answer | undefined, secrets: string[]): Field {
  const { name, type = 'input', message = name, required = false, choices, problem } = question;
  // A question may offer the secret that is in use as its default.
  const isHidden = Boolean(question.default) && (type === 'password' || secrets.includes(String(question.default)));
  return {
    name,
    type: isHidden && type === 'input' ? 'password' : type,
    message,
    required: required && !isHidden,
    choices: choices?.map(({ name, value }) => ({ label: name ?? String(value), value })),
    hint: isHidden ? 'Leave it untouched to keep the present value.' : undefined,
    value: typed ?? (isHidden ? undefined : question.default),
    problem: problem?.replace(/(?<![.!?])$/, '.'),
  };
}
