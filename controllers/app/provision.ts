// Runs the provisioners of one step, one process at a time.
import type { AppAddress, AppDocument } from '../../api/app.js';
import { durationMs } from '../../api/duration.js';
import { excerpt } from '../../api/text.js';
import { impersonate, ensureAccount, issueCredentials } from '../../apps/account.js';
import { findAnswers } from '../../apps/answers.js';
import { managerFor } from '../../apps/calls.js';
import { refuseChange } from '../../apps/reader.js';
import { newSession, Redactor, type Session, Unavailable } from '../../apps/session.js';
import { addressOf } from '../../plan/app/links.js';
import type { Service } from '../../plan/app/spec.js';
import { type LogContent, LogTail } from '../../plan/kept-logs.js';
import type { Kube } from '../../platform/kube/client.js';
import * as host from '../../provisioners/host/index.js';
import type { AppLock } from './lock.js';
import { Writer, type WriterOptions } from './writer.js';

export interface Listeners {
  onProgress?: (message: string) => void;
  /** What a package prints, unredacted. */
  onOutput?: (text: string) => void;
}

/** One run of one provisioner. */
export interface Invocation extends Pick<WriterOptions, 'isRerun' | 'mayDeleteData'> {
  app: AppDocument;
  service: Service;
  package: host.Package;
  action: host.Action;
  links: host.Link[];
  /** Called between validate and apply. Without it, only validate runs. */
  beforeApply?: () => Promise<void>;
}

const MOST_WARNINGS = 50;
const LONGEST_NOTE = 500;

export class Provisioning {
  readonly redactor = new Redactor();
  readonly warnings = new Set<string>();
  readonly address: AppAddress;
  readonly account: Kube;
  /** The method that is running, for the message of a failure. */
  current: { title: string; phase: 'Validate' | 'Apply'; progress?: string } | undefined;
  /** Whose package was last fetched or run. */
  service: string | undefined;
  /** What the running provisioner waits for in vain. */
  readonly crashes: Session['crashes'] = new Map();
  #hasAccount = false;
  #output = new LogTail();

  constructor(
    readonly lock: AppLock,
    readonly stepId: string,
    private readonly listeners: Listeners,
  ) {
    this.address = addressOf(lock.owner.object);
    this.account = impersonate(lock.owner.kube, this.address);
  }

  async ensureAccount(): Promise<void> {
    if (!this.#hasAccount) await this.lock.change(() => ensureAccount(this.lock.owner.kube, this.address));
    this.#hasAccount = true;
  }

  obtain(wanted: host.Wanted): Promise<host.Package> {
    this.service = wanted.service;
    this.#say(`Getting ${wanted.requested}`);
    return host.obtainPackage(
      { ...wanted, namespace: this.address.namespace },
      this.lock.owner.settings,
      this.lock.signal,
    );
  }

  warn(message: string): void {
    if (this.warnings.size < MOST_WARNINGS) this.warnings.add(excerpt(message, LONGEST_NOTE));
  }

  async run(invocation: Invocation): Promise<void> {
    this.service = invocation.service.service;
    await this.ensureAccount();
    const secrets = await this.#answers(invocation.app, invocation.action);
    const prepare = (): Promise<host.RunOptions> => this.#prepare(invocation, secrets);
    this.lock.say("Waiting for one of the worker's provisioner processes to be free");
    await host.runInPool(this.address.namespace, invocation.package, prepare, this.lock.signal);
    this.current = undefined;
  }

  /** What the provisioner that has failed has printed. Undefined if the failure was not a provisioner's. */
  failedLog(): LogContent | undefined {
    const { current, redactor } = this;
    return (
      current && { ...this.#output.read((text) => redactor.hide(text)), provisioner: current.title + current.phase }
    );
  }

  /** The token is issued only now, since it must outlast the process however long that has been queued. */
  async #prepare(invocation: Invocation, secrets: Record<string, string>): Promise<host.RunOptions> {
    const { lock, address, redactor, stepId } = this;
    const { kube, settings, object } = lock.owner;
    const { service, action, links, package: found } = invocation;
    const app = host.withoutUnset(invocation.app);
    const timeoutMs = durationMs(object.spec.timeout);
    const credentials = await lock.retry(() => issueCredentials(kube, address, timeoutMs));
    redactor.add([...Object.values(secrets), credentials.token]);

    const by = service.index === undefined ? '' : ` for ${service.service}`;
    const title = `${found.pin.name}@${found.pin.version}${by}: ${action}`;
    this.current = { title, phase: 'Validate' };
    this.#output = new LogTail();
    this.crashes.clear();
    this.#say(`Running ${title}Validate`);
    // No removal option could satisfy a removeValidate that refuses an undo, or an update that drops its service.
    const unrefusable = action === 'remove' && object.status?.work?.step !== 'remove';
    return {
      context: { app, serviceIndex: service.index, stepId, secrets, links, credentials },
      task: { to: invocation.beforeApply ? 'apply' : 'validate', action, unrefusable },
      manager: (ended) => this.#manager({ ...invocation, app }, ended),
      timeoutMs,
      memoryMib: settings.provisionerMemory,
      onOutput: (text) => {
        this.#output.add(text);
        this.listeners.onOutput?.(text);
      },
    };
  }

  /** A removal does without them rather than never end. */
  async #answers(app: AppDocument, action: host.Action): Promise<Record<string, string>> {
    const answers = await this.lock.retry(() => findAnswers(this.account, app));
    if (answers || action === 'remove') return answers ?? {};
    const message = `The Secret ${app.spec.answersSecret}, which spec.answersSecret names, does not exist`;
    throw new Unavailable('WaitingForSecret', message);
  }

  #say(message: string): void {
    this.lock.say(message);
    this.listeners.onProgress?.(message);
  }

  #progress(text: string): void {
    const message = excerpt(text, LONGEST_NOTE);
    if (!this.current || this.current.progress === message) return;
    this.current.progress = message;
    this.#say(message);
  }

  /** It refuses changes until the provisioner says that validate has passed. */
  #manager({ app, service, beforeApply, ...invocation }: Invocation, ended: AbortSignal): host.Manager {
    const { lock, account, redactor, stepId, crashes } = this;
    const { kube, settings } = lock.owner;
    const session = newSession({
      ...{ kube, account, settings, app, redactor, ended, crashes },
      retry: (request) => lock.retry(request, ended),
      warn: (message) => this.warn(message),
      progress: (message) => this.#progress(message),
    });
    const reader = managerFor(session);
    let writer: Writer | undefined;
    return {
      ...reader,
      validated: async () => {
        if (!beforeApply || !this.current) return refuseChange();
        await beforeApply();
        writer = new Writer(session, lock, { ...invocation, service: service.service, stepId });
        this.current = { title: this.current.title, phase: 'Apply' };
        this.#say(`Running ${this.current.title}Apply`);
      },
      apply: (manifest) => writer?.apply(manifest) ?? refuseChange(),
      delete: (object) => writer?.delete(object) ?? refuseChange(),
      link: (target, data) => writer?.link(target, data) ?? refuseChange(),
      generatedSecret: (key, options) => (writer ?? reader).generatedSecret(key, options),
    };
  }
}
