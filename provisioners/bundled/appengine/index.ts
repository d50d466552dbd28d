// @provisioner/appengine: an application that is nothing but its manifest.
import { isMapping, typedValue } from '../../../sdk/flow/index.js';
import { type Dashboard, linkMonitoring, type Monitoring } from '../../../sdk/monitoring.js';
import { objectName } from '../../../sdk/names.js';
import type { ProvisionerBase } from '../../../sdk/provisioner/index.js';
import { configMap, type WorkloadSpec, secret, WorkloadProvisioner } from '../workload-provisioner.js';
import { readImage } from '../workload.js';
import { readMounts, readPorts, readProbes, readWords } from './container.js';
import { readEnvironment } from './environment.js';
import { Interview } from './interview.js';

const CONTAINER_KEYS = ['command', 'args', 'ports', 'volumes', 'probes', 'replicas'];
const ENVIRONMENT_KEYS = ['configs', 'secrets', 'configMapRefs', 'secretRefs', 'flow', 'transient'];
const MONITORING_KEYS = ['prometheus-link', 'grafana-link', 'metrics', 'dashboards'];

export class Provisioner extends WorkloadProvisioner {
  protected readonly keys = [...CONTAINER_KEYS, ...ENVIRONMENT_KEYS, ...MONITORING_KEYS];

  override createInquire(): Promise<void> {
    return this.#inquire(false);
  }

  override updateInquire(): Promise<void> {
    return this.#inquire(true);
  }

  override async createValidate(): Promise<void> {
    this.#monitoring();
    await super.createValidate();
  }

  override async createApply(): Promise<void> {
    await linkMonitoring(this, this.#monitoring());
    await super.createApply();
  }

  /** `--set secrets={…}` is left to be refused, since it would put secrets into the App. */
  protected override asks(key: string): boolean {
    return key === 'secrets' || new Interview(this, this.fields).takes(key);
  }

  protected async design(generate: ProvisionerBase['generatedSecret']): Promise<WorkloadSpec> {
    const { fields, name } = this;
    const image = readImage(fields);
    const flow = await new Interview(this, fields).settled();
    const { configs, secrets, generated } = readEnvironment(fields, flow, this.secrets, this.site);
    for (const [key, rules] of Object.entries(generated)) secrets[key] = await generate(key, rules);
    const files = [
      ...(Object.keys(configs).length > 0 ? [configMap(objectName(name, 'config'), configs)] : []),
      ...(Object.keys(secrets).length > 0 ? [secret(objectName(name, 'secrets'), secrets)] : []),
    ];
    const envFrom = [
      ...fields.texts('configMapRefs').map((name) => ({ configMapRef: { name } })),
      ...fields.texts('secretRefs').map((name) => ({ secretRef: { name } })),
      ...files.map(({ kind, metadata }) => (kind === 'Secret' ? { secretRef: metadata } : { configMapRef: metadata })),
    ];
    const command = { command: readWords(fields, 'command'), args: readWords(fields, 'args') };
    return {
      files,
      replicas: fields.integer('replicas', 0, 10_000),
      ports: readPorts(fields),
      mounts: readMounts(fields),
      container: { image, ...command, envFrom, ...readProbes(fields) },
      fsGroup: 1000,
    };
  }

  async #inquire(isUpdate: boolean): Promise<void> {
    await super.createInquire();
    await new Interview(this, this.fields).conduct(isUpdate);
    for (const read of [readPorts, readMounts, readProbes]) read(this.fields);
    this.#monitoring();
    this.refuseMistypedSettings();
  }

  #monitoring(): Monitoring {
    const { fields } = this;
    const metrics = fields.mapping('metrics').knows(['port', 'path', 'scheme', 'interval']);
    const ports = readPorts(fields);
    const wanted = metrics.text('port');
    const found = ports.find(({ name, port }) => [name, String(port)].includes(wanted ?? 'metrics'));
    const port = found ?? (wanted ? undefined : ports[0]);
    if (!port && fields.text('prometheus-link')) metrics.refuse('port', 'must be one of ports, for prometheus-link');
    const job = {
      job_name: 'metrics',
      static_configs: [{ targets: [`${this.name}.${this.serviceNamespace}.svc:${port?.port}`] }],
      metrics_path: metrics.text('path'),
      scheme: metrics.text('scheme'),
      scrape_interval: metrics.text('interval'),
    };
    return { jobs: [job], dashboards: fields.has('dashboards') ? this.#dashboards() : undefined };
  }

  #dashboards(): Record<string, Dashboard> {
    const dashboards = this.fields.mapping('dashboards');
    const read = (name: string, written: unknown): Dashboard => {
      const dashboard = typeof written === 'string' ? typedValue(written) : written;
      return isMapping(dashboard) ? dashboard : dashboards.refuse(name, 'must be a Grafana dashboard, or its JSON');
    };
    return Object.fromEntries(Object.entries(dashboards.values).map(([name, value]) => [name, read(name, value)]));
  }
}
