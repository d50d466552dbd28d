// Runs the provisioners of one step, one process at a time.
import type { AppAddress, AppDocument } from '../../api/app.js';
import { durationMs } from '../../api/duration.js';
import { excerpt } from '../../api/text.js';
import { actingAs, ensureAccount, issueCredentials } from '../../apps/account.js';
import { findAnswers } from '../../apps/answers.js';
import { managerFor } from '../../apps/calls.js';
import { refuseChange } from '../../apps/reader.js';
import { Secrecy, type Session, Unavailable } from '../../apps/session.js';
import { addressOf } from '../../plan/app/links.js';
import type { Service } from '../../plan/app/spec.js';
import type { Kube } from '../../platform/kube/client.js';
import * as host from '../../provisioners/host/index.js';
import type { Hold } from './hold.js';
import { type Turn, Writer } from './writer.js';

export interface Listeners {
  onProgress?: (message: string) => void;
  /** What a package prints. Without this, it is dropped. */
  onOutput?: (text: string) => void;
}

export interface Order extends Pick<Turn, 'isRerun' | 'mayDeleteData'> {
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
  readonly secrecy = new Secrecy();
  readonly warnings = new Set<string>();
  readonly address: AppAddress;
  readonly actor: Kube;
  /** The method that is running, for the message of a failure. */
  current: { title: string; phase: 'Validate' | 'Apply'; progress?: string } | undefined;
  #hasAccount = false;

  constructor(
    readonly hold: Hold,
    readonly stepId: string,
    private readonly listeners: Listeners,
  ) {
    this.address = addressOf(hold.owner.object);
    this.actor = actingAs(hold.owner.kube, this.address);
  }

  async ensureAccount(): Promise<void> {
    if (!this.#hasAccount) await this.hold.change(() => ensureAccount(this.hold.owner.kube, this.address));
    this.#hasAccount = true;
  }

  obtain(wanted: host.Wanted): Promise<host.Package> {
    this.#say(`Getting ${wanted.requested}`);
    return host.obtainPackage(
      { ...wanted, namespace: this.address.namespace },
      this.hold.owner.settings,
      this.hold.signal,
    );
  }

  warn(message: string): void {
    if (this.warnings.size < MOST_WARNINGS) this.warnings.add(excerpt(message, LONGEST_NOTE));
  }

  async run(order: Order): Promise<void> {
    await this.ensureAccount();
    const secrets = await this.#answers(order.app, order.action);
    const prepare = (): Promise<host.RunOptions> => this.#prepare(order, secrets);
    this.hold.say("Waiting for one of the worker's provisioner processes to be free");
    await host.runInPool(this.address.namespace, order.package, prepare, this.hold.signal);
    this.current = undefined;
  }

  /** The token is issued only now, since it must outlast the process however long that has been queued. */
  async #prepare(order: Order, secrets: Record<string, string>): Promise<host.RunOptions> {
    const { hold, address, secrecy, stepId } = this;
    const { kube, settings, object } = hold.owner;
    const { service, action, links, package: found } = order;
    const app = host.withoutUnset(order.app);
    const timeoutMs = durationMs(object.spec.timeout);
    const credentials = await hold.patiently(() => issueCredentials(kube, address, timeoutMs));
    secrecy.add([...Object.values(secrets), credentials.token]);

    const by = service.index === undefined ? '' : ` for ${service.service}`;
    const title = `${found.pin.name}@${found.pin.version}${by}: ${action}`;
    this.current = { title, phase: 'Validate' };
    this.#say(`Running ${title}Validate`);
    // No removal option could satisfy a removeValidate that refuses an undo, or an update that drops its service.
    const unrefusable = action === 'remove' && object.status?.work?.step !== 'remove';
    return {
      context: {
        app,
        serviceIndex: service.index,
        stepId,
        secrets,
        links,
        answers: {},
        interactive: false,
        credentials,
      },
      task: { to: order.beforeApply ? 'apply' : 'validate', action, unrefusable },
      manager: (ended) => this.#manager(this.#session(app), order, ended),
      timeoutMs,
      memoryMib: settings.provisionerMemory,
      onOutput: this.listeners.onOutput,
    };
  }

  /** A removal does without them rather than never end. */
  async #answers(app: AppDocument, action: host.Action): Promise<Record<string, string>> {
    const answers = await this.hold.patiently(() => findAnswers(this.actor, app));
    if (answers || action === 'remove') return answers ?? {};
    const message = `The Secret ${app.spec.answersSecret}, which spec.answersSecret names, does not exist`;
    throw new Unavailable('WaitingForSecret', message);
  }

  #say(message: string): void {
    this.hold.say(message);
    this.listeners.onProgress?.(message);
  }

  #session(app: AppDocument): Session {
    const { hold, actor, address, secrecy } = this;
    const { kube, settings } = hold.owner;
    return {
      ...{ kube, actor, settings, app, address, secrecy, depth: 0 },
      patiently: (request, until) => hold.patiently(request, until),
      warn: (message) => this.warn(message),
      progress: (text) => {
        const message = excerpt(text, LONGEST_NOTE);
        if (!this.current || this.current.progress === message) return;
        this.current.progress = message;
        this.#say(message);
      },
    };
  }

  #manager(session: Session, order: Order, ended: AbortSignal): host.Manager {
    const { isRerun, mayDeleteData, beforeApply } = order;
    const turn = { service: order.service.service, stepId: this.stepId, isRerun, mayDeleteData };
    const reader = managerFor(session, ended);
    let writer: Writer | undefined;
    return {
      ...reader,
      validated: async () => {
        if (!beforeApply || !this.current) return refuseChange();
        await beforeApply();
        writer = new Writer(session, this.hold, turn, ended);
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
