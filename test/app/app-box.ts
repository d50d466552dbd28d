// One test's Apps, in a namespace of its own, and a server that their provisioners tell what they do.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { apps } from '../../api/app.js';
import { isObserved, leadingCondition } from '../../api/conditions.js';
import { configMaps, resource, secrets } from '../../api/objects.js';
import { workflowId } from '../../api/workflows.js';
import { QUICK_RETRY, Sandbox } from '../support/sandbox.js';
import type { Stack } from '../support/stack.js';
import { until } from '../support/until.js';

export const claims = resource('v1', 'PersistentVolumeClaim');

/** The spec of a provisioner whose methods have these bodies. */
export const puppet = (methods = {}) => ({ package: '@test/puppet', ...methods });

export class AppBox {
  /** What provisioners have passed to `note`. */
  readonly notes: string[] = [];
  /** The notes whose process still waits for its answer. */
  readonly waiting = new Set<{ text: string; answer(): void }>();
  /** The most that have waited at once. */
  overlap = 0;
  readonly #held = new Set<string>();
  readonly #server = createServer((request, response) => {
    const note = { text: decodeURIComponent(request.url.slice(1)), answer: () => void response.end() };
    this.notes.push(note.text);
    this.overlap = Math.max(this.overlap, this.waiting.add(note).size);
    response.on('close', () => this.waiting.delete(note));
    if (!this.#held.has(note.text)) note.answer();
  });

  private constructor(readonly box: Sandbox) {}

  static async create(stack: Stack) {
    const made = new AppBox(await Sandbox.create(stack));
    await once(made.#server.listen(0, '127.0.0.1').unref(), 'listening');
    return made;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  get kube() {
    return this.box.kube;
  }

  get namespace() {
    return this.box.namespace;
  }

  /** Keeps provisioners at this note until the function that this gives is called. */
  hold(text: string) {
    this.#held.add(text);
    return () => {
      this.#held.delete(text);
      for (const note of this.waiting) if (note.text === text) note.answer();
    };
  }

  noted(text: string, times = 1) {
    const count = () => this.notes.filter((note) => note === text).length;
    return until(
      () => `"${text}" in ${this.notes}`,
      () => count() >= times,
    );
  }

  manifest(name: string, provisioner, spec = {}, metadata = {}) {
    const notes = `http://127.0.0.1:${this.#server.address().port}`;
    const given = typeof provisioner === 'object' ? { notes, ...provisioner } : provisioner;
    return {
      apiVersion: apps.apiVersion,
      kind: apps.kind,
      metadata: { ...this.box.at(name), ...metadata },
      spec: { provisioner: given, retry: QUICK_RETRY, ...spec },
    };
  }

  add(name: string, provisioner, spec = {}, metadata = {}) {
    return this.kube.create(apps, this.manifest(name, provisioner, spec, metadata));
  }

  async install(name: string, provisioner, spec = {}, metadata = {}) {
    await this.add(name, provisioner, spec, metadata);
    return this.reason(name, 'Running');
  }

  patch(name: string, patch: object) {
    return this.kube.merge(apps, this.box.at(name), patch);
  }

  edit(name: string, provisioner: object, spec = {}) {
    return this.patch(name, { spec: { provisioner, ...spec } });
  }

  annotate(name: string, annotations: object) {
    return this.patch(name, { metadata: { annotations } });
  }

  get(name: string) {
    return this.kube.get(apps, this.box.at(name));
  }

  /** Resolves to status, with the `reason` and `message` of its leading condition. */
  async status(name: string, what: string, check) {
    let app;
    const look = async () => {
      app = await this.get(name);
      const { reason, message } = (app && isObserved(app) && leadingCondition(app)) || {};
      return reason && check({ ...app.status, reason, message }) && { ...app.status, reason, message };
    };
    return until(
      () => `${name} to be ${what}: ${JSON.stringify(app?.status)}`,
      this.box.stack.changes.of(apps, this.box.at(name), look),
    );
  }

  reason(name: string, reason: string) {
    return this.status(name, reason, (status) => status.reason === reason);
  }

  says(name: string, pattern: RegExp) {
    return this.status(name, `saying ${pattern}`, ({ message }) => pattern.test(message));
  }

  delete(name: string) {
    return this.kube.delete(apps, this.box.at(name));
  }

  async gone(name: string) {
    let app;
    await until(
      () => `${name} to go: ${JSON.stringify(app?.status)}`,
      this.box.stack.changes.of(apps, this.box.at(name), async () => !(app = await this.get(name))),
    );
  }

  async remove(name: string, deprovision?: object) {
    if (deprovision) await this.edit(name, { deprovision });
    await this.delete(name);
    await this.gone(name);
  }

  async config(name: string) {
    return (await this.kube.get(configMaps, this.box.at(name)))?.data;
  }

  async secret(name: string, key: string) {
    const value = (await this.kube.get(secrets, this.box.at(name)))?.data?.[key];
    return value && atob(value);
  }

  /** `Kind/name` of all in the namespace that is not on its way out, and was not put there by Kubernetes. */
  async objects() {
    const kinds = [
      ...['ConfigMap', 'PersistentVolumeClaim', 'Secret', 'Service', 'ServiceAccount'].map((kind) =>
        resource('v1', kind),
      ),
      ...['ControllerRevision', 'Deployment'].map((kind) => resource('apps/v1', kind)),
      resource('rbac.authorization.k8s.io/v1', 'RoleBinding'),
    ];
    const lists = await Promise.all(kinds.map((kind) => this.box.list(kind)));
    return lists.flatMap((list, index) =>
      list
        .filter(
          ({ metadata }) => !metadata.deletionTimestamp && !['default', 'kube-root-ca.crt'].includes(metadata.name),
        )
        .map(({ metadata }) => `${kinds[index].kind}/${metadata.name}`),
    );
  }

  workflow(name: string) {
    return this.box.stack.temporal.workflow.getHandle(workflowId({ kind: apps.kind, ...this.box.at(name) }));
  }

  settled(name: string) {
    return until(`the run of ${name} to end`, () =>
      this.workflow(name)
        .describe()
        .then((run) => run.closeTime && run),
    );
  }
}
