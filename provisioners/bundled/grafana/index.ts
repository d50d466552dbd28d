// @provisioner/grafana: one Grafana server, with the data sources and dashboards of the Apps that link to it.
import { dataSourcesOf, findMonitor, linkMonitoring } from '../../../sdk/monitoring.js';
import { objectName } from '../../../sdk/names.js';
import type { Link, ProvisionerBase } from '../../../sdk/provisioner/index.js';
import { passwordHint } from '../password-hint.js';
import { configMap, type WorkloadSpec, secret, WorkloadProvisioner } from '../workload-provisioner.js';
import { readImage, readSize } from '../workload.js';
import { DASHBOARD_FOLDER, readContribution, renderProvisioning } from './provisioning.js';

const IMAGE = 'grafana/grafana:12.1.0';
const PORT = 3000;
const GRAFANA_GROUP = 472;

export class Provisioner extends WorkloadProvisioner {
  static override api = ['url', 'choices.find'];
  /** For its settings page: what `prometheus-link` may name. */
  readonly choices = { find: () => this.findApps({ interface: 'prometheus' }) };
  protected readonly keys = ['storage', 'adminUsername', 'prometheus-link'];

  /** Where it answers, inside the cluster. */
  url(): string {
    return `http://${this.name}.${this.serviceNamespace}.svc:${PORT}`;
  }

  override async createInquire(): Promise<void> {
    await super.createInquire();
    const hint = await passwordHint(this, 'adminPassword', Boolean(this.secrets.adminPassword));
    const message = `The administrator's password (${hint})`;
    const password = await this.ask({ name: 'adminPassword', type: 'password', message });
    if (password) this.secrets.adminPassword = String(password);
  }

  /** Grafana reads the password only at its first start, so it is not asked for again. */
  override updateInquire(): Promise<void> {
    return super.createInquire();
  }

  override async createApply(): Promise<void> {
    const targets = [`${this.name}.${this.serviceNamespace}.svc:${PORT}`];
    await linkMonitoring(this, { jobs: [{ job_name: 'metrics', static_configs: [{ targets }] }] });
    await super.createApply();
  }

  override linkValidate(link: Link): void {
    readContribution(link);
  }

  protected async design(generate: ProvisionerBase['generatedSecret']): Promise<WorkloadSpec> {
    const { fields, name } = this;
    const { dataSources, providers, dashboards } = renderProvisioning(await this.#contributions(), fields.warn);
    const config = configMap(objectName(name, 'config'), {
      'datasources.yaml': dataSources,
      'dashboards.yaml': providers,
    });
    const boards = dashboards.map(({ id, files }) => configMap(objectName(name, 'dashboards', id), files));
    const admin = secret(objectName(name, 'admin'), {
      GF_SECURITY_ADMIN_USER: fields.text('adminUsername') ?? 'admin',
      GF_SECURITY_ADMIN_PASSWORD: this.secrets.adminPassword ?? (await generate('adminPassword')),
    });
    const items = ['datasources', 'dashboards'].map((part) => ({ key: `${part}.yaml`, path: `${part}/windlass.yaml` }));
    const sources = boards.map(({ metadata }) => ({ configMap: metadata }));
    return {
      files: [config, admin, ...boards],
      ports: [{ name: 'http', port: PORT, protocol: 'TCP' }],
      mounts: [{ name: 'data', size: readSize(fields, 'storage') ?? '1Gi', mountPath: '/var/lib/grafana' }],
      volumes: [
        { name: 'config', configMap: { ...config.metadata, items } },
        { name: 'dashboards', projected: { sources } },
      ],
      container: {
        image: readImage(fields, IMAGE),
        envFrom: [{ secretRef: admin.metadata }],
        volumeMounts: [
          { name: 'config', mountPath: '/etc/grafana/provisioning', readOnly: true },
          { name: 'dashboards', mountPath: DASHBOARD_FOLDER, readOnly: true },
        ],
        readinessProbe: { httpGet: { path: '/api/health', port: PORT } },
      },
      fsGroup: GRAFANA_GROUP,
    };
  }

  /** The Prometheus that it links to is a data source, as if it had contributed that to itself. */
  async #contributions(): Promise<Link[]> {
    const dataSources = await dataSourcesOf(this, await findMonitor(this, 'prometheus'));
    const from = { namespace: this.serviceNamespace, name: this.app.metadata.name };
    return [{ from, data: { dataSources } }, ...this.links];
  }
}
