// One test's own namespace, and Jobs that write what they do into a ledger on the host.
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { appDeployments } from '../../api/app-deployment.js';
import { findCondition, isObserved } from '../../api/conditions.js';
import { ANNOTATION } from '../../api/labels.js';
import { controllerRevisions, events, jobs, namespaces, pods, secrets, serviceAccounts } from '../../api/objects.js';
import { workflowId } from '../../api/workflows.js';
import type { Stack } from './stack.js';
import { until } from './until.js';

/** Shell that reports these outputs. */
export const emit = (outputs) =>
  `printf %s '${(typeof outputs === 'string' ? outputs : JSON.stringify(outputs)).replaceAll("'", `'\\''`).replaceAll('$', '$$$$')}' > /dev/termination-log`;

export const QUICK_RETRY = { attempts: 2, initialBackoff: '100ms', maxBackoff: '200ms' };

/** A pod that has ended and been deleted stays until the Job controller has counted it, however far behind that is. */
const awaitsJobController = ({ metadata, status }) =>
  metadata.deletionTimestamp &&
  ['Succeeded', 'Failed'].includes(status?.phase) &&
  metadata.finalizers?.join() === 'batch.kubernetes.io/job-tracking';

export class Sandbox {
  readonly dir: string;

  private constructor(
    readonly stack: Stack,
    readonly namespace: string,
  ) {
    this.dir = join(stack.dir, namespace);
    mkdirSync(this.dir);
    writeFileSync(join(this.dir, 'ledger'), '');
  }

  static async create(stack: Stack, name = `test-${randomBytes(4).toString('hex')}`) {
    await stack.kube.create(namespaces, { metadata: { name } });
    await until('the default account', () => stack.kube.get(serviceAccounts, { namespace: name, name: 'default' }));
    return new Sandbox(stack, name);
  }

  get kube() {
    return this.stack.kube;
  }

  at(name: string) {
    return { namespace: this.namespace, name };
  }

  /** A JobSpec whose one pod notes `entry` in the ledger and then runs `script`. */
  job(entry: string, script = '', { container = {}, pod = {}, ...spec } = {}) {
    const command = ['sh', '-c', `cd ${this.dir}; echo "${entry}" >> ledger\n${script}`];
    const containers = [{ name: 'main', image: 'busybox', command, ...container }];
    return { backoffLimit: 0, ...spec, template: { spec: { terminationGracePeriodSeconds: 1, containers, ...pod } } };
  }

  /** Shell that blocks until `open(gate)`. */
  gate(gate: string) {
    return `until [ -e ${gate} ]; do sleep 0.1; done`;
  }

  open(gate: string) {
    writeFileSync(join(this.dir, gate), '');
  }

  ledger() {
    return this.read('ledger').split('\n').slice(0, -1);
  }

  read(file: string) {
    return readFileSync(join(this.dir, file), 'utf8');
  }

  async noted(entry: string, times = 1) {
    const count = () => this.ledger().filter((line) => line === entry).length;
    await until(
      () => `"${entry}" in ${JSON.stringify(this.ledger())}`,
      () => count() >= times,
    );
  }

  /** By default its Jobs note `+name` and `-name`. */
  manifest(name: string, spec = {}, metadata = {}) {
    const defaults = { provision: this.job(`+${name}`), teardown: this.job(`-${name}`), retry: QUICK_RETRY };
    const { apiVersion, kind } = appDeployments;
    return { apiVersion, kind, metadata: { ...this.at(name), ...metadata }, spec: { ...defaults, ...spec } };
  }

  create(name: string, spec = {}, metadata = {}) {
    return this.kube.create(appDeployments, this.manifest(name, spec, metadata));
  }

  async provisioned(name: string, spec = {}) {
    await this.create(name, spec);
    return this.phase(name, 'Ready');
  }

  /** Replaces whole top-level fields of the spec. Null removes one. */
  edit(name: string, spec) {
    const body = Object.entries(spec).map(([field, value]) =>
      value === null ? { op: 'remove', path: `/spec/${field}` } : { op: 'add', path: `/spec/${field}`, value },
    );
    const path = `/apis/${appDeployments.apiVersion}/namespaces/${this.namespace}/appdeployments/${name}`;
    return this.kube.transport.json({ method: 'PATCH', path, body, contentType: 'application/json-patch+json' });
  }

  annotate(name: string, key: keyof typeof ANNOTATION, value: string | null) {
    return this.kube.merge(appDeployments, this.at(name), { metadata: { annotations: { [ANNOTATION[key]]: value } } });
  }

  get(name: string) {
    return this.kube.get(appDeployments, this.at(name));
  }

  delete(name: string, options = {}) {
    return this.kube.delete(appDeployments, this.at(name), options);
  }

  /** Waits until status answers the current spec and passes the check. Adds `ready`, the Ready condition. */
  async status(name: string, what: string, check) {
    let app;
    const look = async () => {
      app = await this.get(name);
      const status = app && isObserved(app) && { ...app.status, ready: findCondition(app, 'Ready') };
      return status && check(status) && status;
    };
    return until(
      () => `${name} to be ${what}: ${JSON.stringify(app?.status)}`,
      this.stack.changes.of(appDeployments, this.at(name), look),
    );
  }

  phase(name: string, phase: string) {
    return this.status(name, phase, (status) => status.phase === phase);
  }

  reason(name: string, reason: string) {
    return this.status(name, reason, ({ ready }) => ready.reason === reason);
  }

  says(name: string, pattern: RegExp) {
    return this.status(name, `saying ${pattern}`, ({ ready }) => pattern.test(ready.message));
  }

  async gone(name: string) {
    let app;
    await until(
      () => `${name} to go: ${JSON.stringify(app?.status)}`,
      this.stack.changes.of(appDeployments, this.at(name), async () => !(app = await this.get(name))),
    );
  }

  async deleted(name: string) {
    await this.delete(name);
    await this.gone(name);
  }

  list(resource) {
    return this.kube.list(resource, { namespace: this.namespace });
  }

  async names(resource) {
    return (await this.list(resource)).map(({ metadata }) => metadata.name).sort();
  }

  /** Everything of a kind that Windlass makes, and has not removed. */
  async leftovers() {
    const lists = await Promise.all([jobs, pods, controllerRevisions, secrets].map((resource) => this.list(resource)));
    return lists
      .flat()
      .filter((object) => !awaitsJobController(object))
      .map(({ metadata }) => metadata.name);
  }

  event(reason: string) {
    return until(`the Event ${reason}`, async () => (await this.list(events)).find((event) => event.reason === reason));
  }

  workflow(name: string, runId?: string) {
    return this.stack.temporal.workflow.getHandle(workflowId({ kind: 'AppDeployment', ...this.at(name) }), runId);
  }

  /** Waits until the object's latest run has closed, and describes it. */
  settled(name: string, runId?: string) {
    return until(`the workflow of ${name} to end`, async () => {
      const run = await this.workflow(name, runId).describe();
      return !['RUNNING', 'CONTINUED_AS_NEW'].includes(run.status.name) && run;
    });
  }

  /** Every event of the run, with payloads as text. */
  async historyText(name: string, runId?: string) {
    const decode = (history) =>
      JSON.stringify(history, function (key, value) {
        return this[key] instanceof Uint8Array ? Buffer.from(this[key]).toString() : value;
      });
    const plain = (value) =>
      value && typeof value === 'object' && !(value instanceof Uint8Array)
        ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]))
        : value;
    return decode(plain(await this.workflow(name, runId).fetchHistory()));
  }

  kubectl(args: string[], input = '') {
    return this.stack.kubectl(['-n', this.namespace, ...args], input);
  }
}
