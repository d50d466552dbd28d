// One Operation in a test's namespace. By default its Jobs note `+name` and `-name` in the ledger.
import { appDeployments } from '../../api/app-deployment.js';
import { findCondition, isObserved } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import { operations } from '../../api/operation.js';
import { workflowId } from '../../api/workflows.js';
import type { Sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';

export class Environment {
  constructor(
    readonly box: Sandbox,
    readonly name = 'env',
  ) {}

  get at() {
    return this.box.at(this.name);
  }

  app(name: string, dependencies?: string[], fields = {}) {
    const { box } = this;
    const retry = { attempts: 1, initialBackoff: '100ms', maxBackoff: '200ms' };
    return { name, dependencies, provision: box.job(`+${name}`), teardown: box.job(`-${name}`), retry, ...fields };
  }

  /** An application whose provision notes `entry` and then runs `script`. */
  running(name: string, entry: string, script: string, dependencies?: string[], fields = {}) {
    return this.app(name, dependencies, { provision: this.box.job(entry, script), ...fields });
  }

  create(applications: object[], spec = {}, metadata = {}) {
    return this.box.kube.create(operations, { metadata: { ...this.at, ...metadata }, spec: { applications, ...spec } });
  }

  async provisioned(applications: object[], spec = {}) {
    await this.create(applications, spec);
    return this.phase('Reconciled');
  }

  edit(spec: object) {
    return this.box.kube.merge(operations, this.at, { spec });
  }

  annotate(key: keyof typeof ANNOTATION, value: string | null) {
    return this.box.kube.merge(operations, this.at, { metadata: { annotations: { [ANNOTATION[key]]: value } } });
  }

  get() {
    return this.box.kube.get(operations, this.at);
  }

  delete(options = {}) {
    return this.box.kube.delete(operations, this.at, options);
  }

  /** Waits until status answers the spec and passes the check. Adds the Ready condition's reason and message. */
  async status(what: string, check) {
    let operation;
    const look = async () => {
      operation = await this.get();
      if (!operation || !isObserved(operation)) return false;
      const { reason, message } = findCondition(operation, 'Ready');
      const status = { ...operation.status, reason, message };
      return check(status) && status;
    };
    return until(
      () => `${this.name} to be ${what}: ${JSON.stringify([operation?.status, this.box.ledger()])}`,
      this.box.stack.changes.of(operations, this.at, look),
    );
  }

  phase(phase: string) {
    return this.status(phase, (status) => status.phase === phase);
  }

  reason(reason: string) {
    return this.status(reason, (status) => status.reason === reason);
  }

  says(pattern: RegExp) {
    return this.status(`saying ${pattern}`, ({ message }) => pattern.test(message));
  }

  async gone() {
    let operation;
    await until(
      () => `${this.name} to go: ${JSON.stringify(operation?.status)}`,
      this.box.stack.changes.of(operations, this.at, async () => !(operation = await this.get())),
    );
  }

  async deleted(options = {}) {
    await this.delete(options);
    await this.gone();
  }

  children() {
    return this.box.list(appDeployments);
  }

  /** The name of an application's AppDeployment. */
  async child(name: string) {
    return `${(await this.get()).status.operationId}-${name}`;
  }

  get workflow() {
    return this.box.stack.temporal.workflow.getHandle(workflowId({ kind: operations.kind, ...this.at }));
  }

  settled() {
    return until(`the workflow of ${this.name} to end`, async () => {
      const run = await this.workflow.describe();
      return run.closeTime && run;
    });
  }
}
