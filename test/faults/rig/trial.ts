// One scenario's objects, of any kind, with a namespace and a ledger of their own.
import { isObserved, isReady, leadingCondition } from '../../../api/conditions.js';
import { workflowId } from '../../../api/workflows.js';
import { Sandbox } from '../../support/sandbox.js';
import { until } from '../../support/until.js';
import type { Scenario, Wish } from '../kinds/scenario.js';
import { Ledger } from './ledger.js';
import type { Rule } from './proxy.js';
import type { Rig } from './rig.js';

export class Trial {
  readonly ledger: Ledger;
  /** Every object that was made, and those that it depends on. */
  readonly needs = new Map<string, string[]>();

  private constructor(
    readonly rig: Rig,
    readonly scenario: Scenario,
    readonly box: Sandbox,
  ) {
    this.ledger = new Ledger(box);
  }

  static async create(rig: Rig, scenario: Scenario) {
    return new Trial(rig, scenario, await Sandbox.create(rig.stack));
  }

  /** Part of every request, workflow ID and log line about this trial. */
  get id() {
    return this.box.namespace;
  }

  at(name: string): { name: string; namespace?: string } {
    return this.scenario.kind.scope === 'Namespaced' ? this.box.at(name) : { name: `${this.id}-${name}` };
  }

  /** Creates or edits. `spec` and `metadata` are laid over what the kind makes of the wish. */
  async apply(name: string, { spec = {}, metadata = {}, ...wish }: Wish & { spec?: object; metadata?: object } = {}) {
    this.needs.set(name, wish.needs ?? []);
    for (const { resource, manifest } of this.scenario.companions?.(this, name, wish) ?? []) {
      await this.box.kube.apply(resource, manifest, 'faults');
    }
    const manifest = {
      metadata: { ...this.at(name), labels: this.scenario.labels?.(this), ...metadata },
      spec: { ...this.scenario.spec(this, name, wish), ...spec },
    };
    return this.box.kube.apply(this.scenario.kind, manifest, 'faults');
  }

  async provision(name: string, wish: Parameters<Trial['apply']>[1] = {}) {
    await this.apply(name, wish);
    return this.ready(name);
  }

  get(name: string) {
    return this.box.kube.get(this.scenario.kind, this.at(name));
  }

  /** The objects that exist, by the names that the test gave them. */
  async present() {
    const all = await this.box.kube.list(this.scenario.kind, { namespace: this.at('').namespace });
    const found = [...this.needs.keys()].map((name) => [
      name,
      all.find(({ metadata }) => metadata.name === this.at(name).name),
    ]);
    return new Map(found.filter(([, object]) => object));
  }

  delete(name: string, options = {}) {
    return this.box.kube.delete(this.scenario.kind, this.at(name), options);
  }

  async deleteAll() {
    for (const name of this.needs.keys()) await this.delete(name);
  }

  async sees(name: string, what: string, check) {
    let object;
    await until(
      () => `${name} to be ${what}: ${JSON.stringify(object?.status)}`,
      this.rig.stack.changes.of(this.scenario.kind, this.at(name), async () => check((object = await this.get(name)))),
    );
    return object;
  }

  ready(name: string) {
    return this.sees(name, 'Ready', (object) => object && isReady(object));
  }

  /** Resolves to the message that goes with the reason. */
  async reason(name: string, reason: string) {
    const has = (object) => object && isObserved(object) && leadingCondition(object)?.reason === reason;
    return leadingCondition(await this.sees(name, reason, has)).message;
  }

  gone(name: string) {
    return this.sees(name, 'gone', (object) => !object);
  }

  workflow(name: string) {
    return this.rig.stack.temporal.workflow.getHandle(workflowId({ kind: this.scenario.kind.kind, ...this.at(name) }));
  }

  /** Applies the rule only to this trial's requests, so that trials can run side by side. */
  intercept(rule: Rule) {
    return this.rig.proxy.intercept((call) => ((call.url.href + call.body).includes(this.id) ? rule(call) : undefined));
  }

  /** For a failure message. */
  evidence() {
    const log = this.rig.stack.processes.flatMap(({ output }) => output.split('\n'));
    const ours = log.filter((line) => line.includes(this.id)).slice(-5);
    return `Ledger: ${this.box.ledger().slice(-20).join(', ')}\n${ours.join('\n')}`;
  }
}
