// The inquire phase, for the command line. It reads as the user, and writes nothing.
import type { App, AppDocument } from '../api/app.js';
import type { Reason } from '../api/conditions.js';
import { addressOf } from '../plan/app/links.js';
import { isUnmanaged, pinnedServices } from '../plan/app/spec.js';
import { Problem } from '../plan/problem.js';
import { messageOf, UserError } from '../platform/errors.js';
import type { Kube } from '../platform/kube/client.js';
import * as host from '../provisioners/host/index.js';
import type { HostSettings } from '../provisioners/host/settings.js';
import { managerFor } from './calls.js';
import { Secrecy, type Session } from './session.js';

export type { Answer, Prompt } from '../provisioners/host/index.js';

export interface InquireOptions {
  kube: Kube;
  settings: HostSettings;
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
  const { apiVersion, kind, metadata, spec } = options.app;
  const { labels, annotations } = metadata;
  const app = host.withoutUnset({
    apiVersion,
    kind,
    metadata: { ...addressOf(options.app), labels, annotations },
    spec,
  });
  const inquiry: Inquiry = { app, secrets: options.secrets, warnings: [], unusedAnswers: Object.keys(options.answers) };
  if (isUnmanaged(app)) return inquiry;

  const secrecy = new Secrecy();
  const interruption = new AbortController();
  options.signal?.addEventListener('abort', () => interruption.abort(options.signal?.reason));
  try {
    const pins = ('status' in options.app && options.app.status?.packages) || [];
    const parts = [];
    for (const service of pinnedServices(app, pins)) {
      if ((options.only ?? service.service) !== service.service) continue;
      parts.push({ service, package: await host.obtainPackage(service, options.settings, interruption.signal) });
    }
    for (const { service, package: found } of parts) {
      secrecy.add(Object.values(inquiry.secrets));
      const isNew =
        options.action === 'update' &&
        pins.length > 0 &&
        !pins.some((one) => one.service === service.service && one.name === found.pin.name);
      const { answers, prompt, settings, onOutput } = options;
      const given = { app: inquiry.app, secrets: inquiry.secrets, serviceIndex: service.index };
      const inquired = await host.runPackage(found, {
        context: { ...given, stepId: '', links: [], answers, interactive: Boolean(prompt) },
        task: { to: options.validateOnly ? 'validate' : 'inquire', action: isNew ? 'create' : options.action },
        manager: (ended) => asking({ options, inquiry, secrecy, interruption }, ended),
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
    throw new InquiryError(reasonOf(error), secrecy.hide(describe(error)));
  }
}

function reasonOf(error: unknown): Reason {
  if (error instanceof host.PackageError) return error.reason;
  if (error instanceof Problem) return 'InvalidSpec';
  return error instanceof host.ProvisionerError && error.how === 'unloadable' ? 'PackageInvalid' : 'ValidationFailed';
}

function describe(error: unknown): string {
  const how = error instanceof host.ProvisionerError ? error.how : undefined;
  if (how === 'unloadable') return `The provisioner cannot be loaded: ${messageOf(error)}`;
  return how === 'died' ? `The provisioner failed: ${messageOf(error)}` : messageOf(error);
}

interface Asking {
  options: InquireOptions;
  inquiry: Inquiry;
  secrecy: Secrecy;
  interruption: AbortController;
}

function asking({ options, inquiry, secrecy, interruption }: Asking, ended: AbortSignal): host.Manager {
  const { kube, settings, prompt } = options;
  const { app, warnings } = inquiry;
  const session: Session = {
    ...{ kube, actor: kube, settings, app, address: addressOf(app), secrecy, depth: 0 },
    patiently: (request) => request(),
    progress: () => {},
    warn: (message) => void (warnings.includes(message) || warnings.push(message)),
  };
  return {
    ...managerFor(session, ended),
    // Ctrl-C at a prompt is not for the package to catch.
    prompt: async (question) => prompt?.(question).catch((error: unknown) => void interruption.abort(error)),
    answered(name) {
      inquiry.unusedAnswers = inquiry.unusedAnswers.filter((other) => other !== name);
      return Promise.resolve();
    },
  };
}
