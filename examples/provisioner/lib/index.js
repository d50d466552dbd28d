import { ProvisionerBase, Refusal } from 'windlass/provisioner';

const PORT = 8080;

/** A page of notices. Its `postTo` names another noticeboard, on which it then advertises itself. */
export class Provisioner extends ProvisionerBase {
  static api = ['url'];

  async createInquire() {
    this.spec.title = await this.ask({ name: 'title', message: 'Title', default: this.spec.title, required: true });
  }

  createValidate() {
    this.spec.storage ??= '1Gi';
    if (typeof this.spec.title !== 'string' || !this.spec.title) throw new Refusal('title must be some text');
  }

  // An update runs these same methods, unless updateValidate or updateApply is defined.
  async createApply() {
    const { serviceName: name, spec } = this;
    if (spec.postTo) await this.link({ name: spec.postTo }, { notice: `${spec.title} is at ${this.url()}` });

    await this.apply({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: spec.storage } } },
    });
    await this.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name },
      stringData: { ADMIN_PASSWORD: this.secrets.ADMIN_PASSWORD ?? (await this.generatedSecret('admin')) },
    });
    await this.apply({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { selector: { noticeboard: name }, ports: [{ port: PORT }] },
    });
    await this.waitUntilReady(await this.apply(await this.deployment()));
  }

  url() {
    return `http://${this.serviceName}.${this.serviceNamespace}:${PORT}`;
  }

  linkValidate({ data }) {
    if (typeof data?.notice !== 'string') throw new Refusal('a link needs a notice');
  }

  // The local cluster's node has no volumes, so the claim is not mounted. On a real cluster it would be.
  async deployment() {
    const { serviceName: name } = this;
    const notices = this.links.map(({ data }) => data.notice);
    // Kubernetes would expand $(NAME) in a value.
    const literal = (text) => text.replaceAll('$', () => '$$');
    const container = {
      name: 'server',
      image: 'node:22',
      command: ['node', '-e', literal(await this.readFile('lib/server.cjs'))],
      envFrom: [{ secretRef: { name } }],
      env: [
        { name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
        { name: 'PORT', value: String(PORT) },
        { name: 'TITLE', value: literal(this.spec.title) },
        { name: 'NOTICES', value: literal(JSON.stringify(notices)) },
      ],
      readinessProbe: { httpGet: { port: PORT }, periodSeconds: 1 },
    };
    const labels = { noticeboard: name };
    return {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    };
  }
}
