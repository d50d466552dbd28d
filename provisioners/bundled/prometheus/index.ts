// @provisioner/prometheus: one Prometheus server, which scrapes the Apps that link to it.
import { objectName } from '../../../sdk/names.js';
import type { Link } from '../../../sdk/provisioner/index.js';
import { configMap, type WorkloadSpec, WorkloadProvisioner } from '../workload-provisioner.js';
import { readImage, readSize } from '../workload.js';
import { PORT, readDuration, readJobs, renderConfig } from './config.js';

const IMAGE = 'prom/prometheus:v3.5.0';
const NOBODY = 65534;

export class Provisioner extends WorkloadProvisioner {
  static override api = ['url'];
  protected readonly keys = ['storage', 'retention', 'scrapeInterval'];

  /** Where it answers queries, inside the cluster. */
  url(): string {
    return `http://${this.name}.${this.serviceNamespace}.svc:${PORT}`;
  }

  override linkValidate(link: Link): void {
    readJobs(link);
  }

  protected design(): WorkloadSpec {
    const { fields } = this;
    const config = renderConfig(this.links, readDuration(fields, 'scrapeInterval') ?? '30s', fields.warn);
    const file = configMap(objectName(this.name, 'config'), { 'prometheus.yml': config });
    const args = [
      '--config.file=/etc/prometheus/prometheus.yml',
      '--storage.tsdb.path=/prometheus',
      `--storage.tsdb.retention.time=${readDuration(fields, 'retention') ?? '15d'}`,
    ];
    return {
      files: [file],
      ports: [{ name: 'http', port: PORT, protocol: 'TCP' }],
      mounts: [{ name: 'data', size: readSize(fields, 'storage') ?? '8Gi', mountPath: '/prometheus' }],
      volumes: [{ name: 'config', configMap: file.metadata }],
      container: {
        image: readImage(fields, IMAGE),
        args,
        volumeMounts: [{ name: 'config', mountPath: '/etc/prometheus', readOnly: true }],
        readinessProbe: { httpGet: { path: '/-/ready', port: PORT } },
      },
      fsGroup: NOBODY,
    };
  }
}
