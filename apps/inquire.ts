// The inquire phase, for the command line and the console. It reads as the user, and writes nothing.
import type { App, AppDocument } from '../api/app.js';
import type { Reason } from '../api/conditions.js';
import { addressOf } from '../plan/app/links.js';
import { pinnedServices } from '../plan/app/spec.js';
import { Problem } from '../plan/problem.js';
import { messageOf, UserError } from '../platform/errors.js';
import * as host from '../provisioners/host/index.js';
import { managerFor } from './calls.js';
import { newSession, Redactor, type Session } from './session.js';

export interface InquireOptions extends Pick<Session, 'kube' | 'settings'> {
  action: host.Action;
  /** With its status, the versions that are pinned there are used. */
  app: AppDocument | App;
  secrets: Record<string, string>;
  /** The values of `--set`. */
  answers: Record<string, string>;
  /** Without it, defaults are taken. */
  prompt?: (prompt: host.Prompt) => Promise<host.Answer | undefined>;
  /** The name of the one provisioner to run. */
  only?: string;
  validateOnly?: boolean;
  onOutput?: (text: string) => void;
  signal?: AbortSignal;
}

export interface Inquiry extends host.Inquired {
  warnings: string[];
  /** The keys of `--set` that no question had. */
  unusedAnswers: string[];
}

export class InquiryError extends UserError {
  constructor(
    readonly reason: Reason,
    message: string,
  ) {
    super(message);
  }
}

const UNATTENDED_LIMIT_MS = 120_000;

/** Runs inquire and then validate for each of the App's provisioners. Throws an InquiryError, or what `prompt` throws. */
export async function inquire(options: InquireOptions): Promise<Inquiry> {
  const { kube, settings, answers, prompt, onOutput } = options;
  const { apiVersion, kind, spec } = options.app;
  const { labels, annotations } = options.app.metadata;
  const metadata = { ...addressOf(options.app), labels, annotations };
  const app = host.withoutUnset({ apiVersion, kind, metadata, spec });
  const inquiry: Inquiry = { app, secrets: options.secrets, warnings: [], unusedAnswers: Object.keys(answers) };

  const redactor = new Redactor();
  const interruption = new AbortController();
  options.signal?.addEventListener('abort', () => interruption.abort(options.signal?.reason));
  const warn = (message: string): void => void (inquiry.warnings.includes(message) || inquiry.warnings.push(message));
  const manager = (ended: AbortSignal): host.Manager => ({
    ...managerFor(newSession({ kube, account: kube, settings, app: inquiry.app, redactor, ended, warn })),
    // Ctrl-C at a prompt is not for the package to catch.
    prompt: async (question) => prompt?.(question).catch((error: unknown) => void interruption.abort(error)),
    answered(name) {
      inquiry.unusedAnswers = inquiry.unusedAnswers.filter((other) => other !== name);
      return Promise.resolve();
    },
  });
  try {
    const pins = ('status' in options.app && options.app.status?.packages) || [];
    const services = pinnedServices(app, pins).filter(({ service }) => (options.only ?? service) === service);
    // All are obtained first, so that nobody answers questions in vain.
    const parts = [];
    for (const service of services)
      parts.push({ service, found: await host.obtainPackage(service, settings, interruption.signal) });
    for (const { service, found } of parts) {
      redactor.add(Object.values(inquiry.secrets));
      const isInstalled = pins.some((one) => one.service === service.service && one.name === found.pin.name);
      const action = options.action === 'update' && pins.length > 0 && !isInstalled ? 'create' : options.action;
      const { app, secrets } = inquiry;
      const inquired = await host.runPackage(found, {
        context: { app, secrets, serviceIndex: service.index, answers, interactive: Boolean(prompt) },
        task: { to: options.validateOnly ? 'validate' : 'inquire', action },
        manager,
        timeoutMs: prompt ? undefined : UNATTENDED_LIMIT_MS,
        memoryMib: settings.provisionerMemory,
        signal: interruption.signal,
        onOutput,
      });
      Object.assign(inquiry, inquired);
    }
    return inquiry;
  } catch (error) {
    interruption.signal.throwIfAborted();
    const how = error instanceof host.ProvisionerError ? error.how : undefined;
    const message = redactor.hide(messageOf(error));
    if (how === 'unloadable') throw new InquiryError('PackageInvalid', `The provisioner cannot be loaded: ${message}`);
    if (error instanceof host.PackageError) throw new InquiryError(error.reason, message);
    if (error instanceof Problem) throw new InquiryError('InvalidSpec', message);
    throw new InquiryError('ValidationFailed', how === 'died' ? `The provisioner failed: ${message}` : message);
  }
}
