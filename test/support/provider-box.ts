// One test's own provider, whose init and run write what they do into the sandbox's ledger.
import { findCondition, isObserved, leadingCondition } from '../../api/conditions.js';
import {
  clusterRoleBindings,
  controllerRevisions,
  deployments,
  events,
  jobs,
  pods,
  roleBindings,
  roles,
  serviceAccounts,
  services,
} from '../../api/objects.js';
import { providerNames } from '../../api/provider-names.js';
import { PROVIDER_KINDS } from '../../api/provider.js';
import { workflowId } from '../../api/workflows.js';
import { QUICK_RETRY, type Sandbox } from './sandbox.js';
import { until } from './until.js';

export const HOME = 'windlass-system';

export class ProviderBox {
  readonly resource;
  readonly names;

  constructor(
    readonly box: Sandbox,
    readonly kind = 'ServiceProvider',
    readonly name = box.namespace,
    readonly home = HOME,
  ) {
    this.resource = PROVIDER_KINDS[kind];
    this.names = providerNames({ kind, name });
  }

  get kube() {
    return this.box.kube;
  }

  at(name = this.names.deployment) {
    return { namespace: this.home, name };
  }

  /** Notes `init $V`, and then runs `script`. */
  init(script = '') {
    return ['sh', '-c', `cd ${this.box.dir}; echo "init $V" >> ledger\n${script}`, 'provider', 'init'];
  }

  /** Notes `run $V`, runs `script`, and stays up. */
  run(script = '') {
    const stayUp = 'while :; do sleep 999 & wait; done';
    return ['sh', '-c', `cd ${this.box.dir}; echo "run $V" >> ledger\n${script}\n${stayUp}`, 'provider', 'run'];
  }

  manifest(spec = {}, metadata = {}) {
    const commands = { initCommand: this.init(), runCommand: this.run() };
    const defaults = { image: 'busybox:1', env: version(1), ...commands, minReadySeconds: 0, retry: QUICK_RETRY };
    const { apiVersion, kind } = this.resource;
    return { apiVersion, kind, metadata: { name: this.name, ...metadata }, spec: { ...defaults, ...spec } };
  }

  create(spec = {}, metadata = {}) {
    return this.kube.create(this.resource, this.manifest(spec, metadata));
  }

  async installed(spec = {}) {
    await this.create(spec);
    return this.ready();
  }

  patch(patch, subresource?) {
    return this.kube.merge(this.resource, { name: this.name }, patch, subresource);
  }

  edit(spec) {
    return this.patch({ spec });
  }

  annotate(key: string, value: string | null) {
    return this.patch({ metadata: { annotations: { [key]: value } } });
  }

  get() {
    return this.kube.get(this.resource, { name: this.name });
  }

  /** Waits until status answers the current spec and passes the check. Adds `reason`, `message` and `is(type)`. */
  status(what: string, check) {
    let provider;
    const look = async () => {
      const seen = (provider = await this.get());
      if (!seen || !isObserved(seen)) return false;
      const is = (type) => `${findCondition(seen, type)?.status} ${findCondition(seen, type)?.reason}`;
      const { reason, message } = leadingCondition(seen) ?? {};
      const status = { ...seen.status, reason, message, is };
      return check(status) && status;
    };
    return until(
      () => `${this.name} to be ${what}: ${JSON.stringify(provider?.status)}`,
      this.box.stack.changes.of(this.resource, { name: this.name }, look),
    );
  }

  ready() {
    return this.status('Ready', ({ phase }) => phase === 'Ready');
  }

  reason(reason: string) {
    return this.status(reason, (status) => status.reason === reason);
  }

  says(pattern: RegExp) {
    return this.status(`saying ${pattern}`, ({ message }) => pattern.test(message));
  }

  deployment() {
    return this.kube.get(deployments, this.at());
  }

  async container() {
    return (await this.deployment())?.spec.template.spec.containers[0];
  }

  list(resource) {
    const labelSelector = `app.kubernetes.io/name=${this.kind},app.kubernetes.io/instance=${this.name}`;
    return this.kube.list(resource, { labelSelector });
  }

  delete(options = {}) {
    return this.kube.delete(this.resource, { name: this.name }, options);
  }

  gone() {
    return until(`${this.name} to go`, async () => !(await this.get()));
  }

  async deleted() {
    await this.delete();
    await this.gone();
  }

  /** Everything that exists for it, as `Kind name`. */
  async objects() {
    const kinds = [serviceAccounts, roles, roleBindings, clusterRoleBindings, deployments, services, jobs, pods];
    const named = (resource, list) => list.map(({ metadata }) => `${resource.kind} ${metadata.name}`);
    const labelled = await Promise.all(kinds.map(async (resource) => named(resource, await this.list(resource))));
    const labelSelector = `windlass.dev/owner-kind=${this.kind},windlass.dev/owner=${this.name}`;
    return [
      ...labelled.flat(),
      ...named(controllerRevisions, await this.kube.list(controllerRevisions, { labelSelector })),
    ];
  }

  event(reason: string, pattern = /^/) {
    const fieldSelector = `involvedObject.name=${this.name},reason=${reason}`;
    const find = async () =>
      (await this.kube.list(events, { fieldSelector })).find(({ message }) => pattern.test(message));
    return until(`the Event ${reason}`, find);
  }

  workflow() {
    return this.box.stack.temporal.workflow.getHandle(workflowId({ kind: this.kind, name: this.name }));
  }

  settled() {
    return until(`the workflow of ${this.name} to end`, async () => {
      const run = await this.workflow().describe();
      return run.status.name !== 'RUNNING' && run;
    });
  }

  kubectl(args: string[], input = '') {
    return this.box.stack.kubectl(['-n', this.home, ...args], input);
  }

  async can(account: string, verb: string, resource: string, namespace = this.home) {
    const user = `system:serviceaccount:${this.home}:${account}`;
    return (
      (await this.box.stack.kubectl(['auth', 'can-i', verb, resource, '-n', namespace, `--as=${user}`])).code === 0
    );
  }
}

/** The `env` that makes the ledger's entries say this version. */
export function version(number) {
  return [{ name: 'V', value: String(number) }];
}
