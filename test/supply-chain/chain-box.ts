// A chain, its templates and its Workloads, all named after one test's namespace.
import { findCondition, isObserved } from '../../api/conditions.js';
import { deliverables, deliveries } from '../../api/delivery.js';
import type { Kind } from '../../api/kind.js';
import { crds, isEstablished } from '../../api/manifests/crds.js';
import { resource } from '../../api/objects.js';
import { runnables } from '../../api/runnable.js';
import { TEMPLATE_KINDS } from '../../api/stamping.js';
import { supplyChains, workloads } from '../../api/supply-chain.js';
import { workflowId } from '../../api/workflows.js';
import type { Sandbox } from '../support/sandbox.js';
import { grantAll } from '../support/rights.js';
import { until } from '../support/until.js';

/** Has a status that only the tests write. */
export const widgets = resource('test.windlass.dev/v1', 'Widget');

export const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function crdOf({ apiVersion, kind, plural }, { scope = 'Namespaced', schema = ANYTHING as object } = {}) {
  const [group, name] = apiVersion.split('/');
  const versions = [
    { name, served: true, storage: true, subresources: { status: {} }, schema: { openAPIV3Schema: schema } },
  ];
  return { metadata: { name: `${plural}.${group}` }, spec: { group, scope, names: { kind, plural }, versions } };
}

export async function installCrd(kube, kind, options = {}) {
  const { metadata } = await kube.apply(crds, crdOf(kind, options));
  const isServed = async () =>
    isEstablished(await kube.get(crds, metadata)) && kube.discover(kind.apiVersion, kind.kind);
  await until(`the CRD ${metadata.name}`, isServed);
}

export const widget = (name, spec = {}) => ({
  apiVersion: widgets.apiVersion,
  kind: 'Widget',
  metadata: { name },
  spec,
});
export const configMap = (name, data = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });

/** `Type Status Reason` for each condition. */
export const brief = ({ conditions }) => conditions.map(({ type, status, reason }) => `${type} ${status} ${reason}`);

const KIND_BY_FIELD = {
  urlPath: 'Source',
  imagePath: 'Image',
  configPath: 'Config',
  observedMatches: 'Deployment',
  observedCompletion: 'Deployment',
};

export class ChainBox {
  constructor(
    readonly box: Sandbox,
    readonly owners: Kind = workloads,
    readonly chains: Kind = supplyChains,
  ) {}

  /** The same namespace, with a delivery for the chain and a Deliverable for the Workload. */
  get delivery() {
    return new ChainBox(this.box, deliverables, deliveries);
  }

  /** The same namespace, with a Runnable for the Workload. */
  get runner() {
    return new ChainBox(this.box, runnables);
  }

  runTemplate(spec) {
    return this.kube.apply(TEMPLATE_KINDS.ClusterRunTemplate, { metadata: { name: this.named('run') }, spec });
  }

  runnable(inputs = {}, spec = {}) {
    const runTemplateRef = { name: this.named('run') };
    return this.kube.apply(runnables, { metadata: this.box.at('app'), spec: { runTemplateRef, inputs, ...spec } });
  }

  get kube() {
    return this.box.kube;
  }

  /** For what is cluster-scoped. */
  named(name: string) {
    return `${this.box.namespace}-${name}`;
  }

  /** Lets the default account do anything in the namespace, and waits until the API server knows. */
  async grantAll() {
    await grantAll(this.kube, this.box.namespace);
    return this;
  }

  /** Its paths or its gate decide its kind. Resolves to a templateRef. */
  async template(name: string, spec) {
    const kind = `Cluster${Object.entries(KIND_BY_FIELD).find(([field]) => spec[field])?.[1] ?? ''}Template`;
    await this.kube.apply(TEMPLATE_KINDS[kind], { metadata: { name: this.named(name) }, spec });
    return { kind, name: this.named(name) };
  }

  /** A step whose template has the same name. */
  async step(name: string, spec, rest = {}) {
    return { name, templateRef: await this.template(name, spec), ...rest };
  }

  /** Resolves once its status is written, and so once the watcher has seen it. */
  async chain(steps, spec = {}, name = 'chain') {
    const metadata = { name: this.named(name) };
    const selector = { test: this.box.namespace };
    await this.kube.apply(this.chains, { metadata, spec: { selector, resources: await Promise.all(steps), ...spec } });
    return until(`the status of ${metadata.name}`, async () => {
      const chain = await this.kube.get(this.chains, metadata);
      return isObserved(chain) && chain;
    });
  }

  workload(spec = {}, { labels = {}, name = 'app' } = {}) {
    return this.kube.apply(this.owners, {
      metadata: { ...this.box.at(name), labels: { test: this.box.namespace, ...labels } },
      spec,
    });
  }

  params(params) {
    return this.workload({ params: Object.entries(params).map(([name, value]) => ({ name, value })) });
  }

  annotate(key: string, value: string | null) {
    return this.kube.merge(this.owners, this.box.at('app'), {
      metadata: { annotations: { [`windlass.dev/${key}`]: value } },
    });
  }

  /** Adds `ready`, the Ready condition, and `steps`, which are by name. */
  status(what: string, check, name = 'app') {
    let workload;
    return until(
      () => `${name} to be ${what}: ${JSON.stringify(workload?.status)}`,
      this.box.stack.changes.of(this.owners, this.box.at(name), async () => {
        workload = await this.kube.get(this.owners, this.box.at(name));
        if (!isObserved(workload)) return undefined;
        const steps = Object.fromEntries((workload.status.resources ?? []).map((step) => [step.name, step]));
        const status = { ...workload.status, ready: findCondition(workload, 'Ready'), steps };
        return check(status) && status;
      }),
    );
  }

  reason(reason: string, name = 'app') {
    return this.status(reason, ({ ready }) => ready.reason === reason, name);
  }

  says(pattern: RegExp, name = 'app') {
    return this.status(`saying ${pattern}`, ({ ready }) => pattern.test(ready.message), name);
  }

  get(kind, name: string) {
    return this.kube.get(kind, this.box.at(name));
  }

  object(kind, name: string, check = (object) => Boolean(object)) {
    let object;
    return until(
      () => `${kind.kind} ${name} to pass ${check}: ${JSON.stringify(object)}`,
      async () => (object = await this.get(kind, name)) && check(object) && object,
    );
  }

  gone(kind, name: string) {
    return until(`${kind.kind} ${name} to go`, async () => !(await this.get(kind, name)));
  }

  setStatus(name: string, status, kind = widgets) {
    return this.kube.merge(kind, this.box.at(name), { status }, 'status');
  }

  workflow(name = 'app') {
    return this.box.stack.temporal.workflow.getHandle(workflowId({ kind: this.owners.kind, ...this.box.at(name) }));
  }

  /** Waits until the latest run has closed, and describes it. */
  settled(name = 'app') {
    return until(`the run of ${name} to end`, async () => {
      const run = await this.workflow(name).describe();
      return run.closeTime && run;
    });
  }
}
