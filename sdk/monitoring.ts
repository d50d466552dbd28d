// The consumer's side of `prometheus-link` and `grafana-link`, for any provisioner.
import { type AppAddress, type ProvisionerBase, Refusal } from './provisioner/index.js';

/** The part of Prometheus's `scrape_config` that a link may use. */
export interface ScrapeJob {
  job_name: string;
  static_configs: { targets: string[]; labels?: Record<string, string> }[];
  metrics_path?: string;
  scheme?: string;
  scrape_interval?: string;
}

export interface PrometheusLink {
  jobs: ScrapeJob[];
}

export interface DataSource {
  name: string;
  type: string;
  url: string;
  jsonData?: Record<string, unknown>;
}

export type Dashboard = Record<string, unknown>;

export interface GrafanaLink {
  dataSources: DataSource[];
  /** In a dashboard, `${DS_ANYTHING}`, as Grafana exports it, stands for the link's first data source. */
  dashboards: Record<string, Dashboard>;
}

export interface Monitoring {
  jobs: ScrapeJob[];
  /** By default one that shows whether the App's targets are up. */
  dashboards?: Record<string, Dashboard>;
}

type Consumer = ProvisionerBase<object>;
export type Monitor = 'prometheus' | 'grafana';

export interface Monitored {
  address: Required<AppAddress>;
  /** Why it cannot be linked to now, if that is so. The address is then where it would be. */
  absence?: string;
}

/** The App that `<monitor>-link` names, as `namespace` or `namespace/name`. Undefined if that field is not set. */
export async function findMonitor(consumer: Consumer, monitor: Monitor): Promise<Monitored | undefined> {
  const field = `${monitor}-link`;
  const written = consumer.spec[field];
  if (written === undefined || written === null || written === '') return undefined;
  const text = typeof written === 'string' || typeof written === 'number' ? String(written) : '';
  const [, namespace, name] = /^([a-z0-9][-a-z0-9]*)(?:\/([a-z0-9][-a-z0-9.]*))?$/.exec(text) ?? [];
  if (!namespace) throw new Refusal(`${field} must be a namespace, or namespace/name.`);
  const visible = await consumer.findApps({ namespace, name });
  const offering = visible.filter((app) => app.interfaces.includes(monitor));
  const found = offering.length > 0 ? offering : visible.filter((app) => app.name === (name ?? monitor));
  if (found.length > 1) {
    const names = found.map((app) => `${namespace}/${app.name}`).join(' or ');
    throw new Refusal(`${field} is ambiguous. Set it to ${names}.`);
  }
  if (found[0]) return { address: { namespace, name: found[0].name } };
  const own = consumer.serviceNamespace;
  const optIn = namespace === own ? '' : ` whose spec.allowCallsFrom has ${own}`;
  const absence = `${field}: namespace ${namespace} has no ${name ? `App ${name}` : `${monitor} App`}${optIn}.`;
  return { address: { namespace, name: name ?? monitor }, absence };
}

/** A link that was made before outlasts its target, so that removing a monitor does not block the App's updates. */
async function linkTo(consumer: Consumer, { address, absence }: Monitored, data: unknown): Promise<void> {
  try {
    await consumer.link(address, data);
  } catch (error) {
    // Not a refusal, so it is retried: the two may have been applied together.
    throw absence ? new Error(absence, { cause: error }) : error;
  }
  if (absence) consumer.warn(absence);
}

/** None, if there is no Prometheus to ask for its address. */
export async function dataSourcesOf(consumer: Consumer, prometheus: Monitored | undefined): Promise<DataSource[]> {
  if (!prometheus || prometheus.absence) return [];
  return [{ name: 'prometheus', type: 'prometheus', url: await consumer.call<string>(prometheus.address, 'url') }];
}

/** Call it from createApply. It links to whichever of the two the spec names, and so unlinks from any other. */
export async function linkMonitoring(consumer: Consumer, { jobs, dashboards }: Monitoring): Promise<void> {
  const prometheus = await findMonitor(consumer, 'prometheus');
  const grafana = await findMonitor(consumer, 'grafana');
  if (prometheus) await linkTo(consumer, prometheus, { jobs } satisfies PrometheusLink);
  if (!grafana) return;
  if (!prometheus) consumer.warn('grafana-link is set without prometheus-link, so nothing scrapes this App.');
  const { namespace } = grafana.address;
  const [beside] = prometheus ? [] : await consumer.findApps({ namespace, interface: 'prometheus' });
  await linkTo(consumer, grafana, {
    dataSources: await dataSourcesOf(consumer, beside ? { address: { namespace, name: beside.name } } : prometheus),
    dashboards: dashboards ?? { overview: overview(consumer.app.metadata) },
  } satisfies GrafanaLink);
}

function overview({ namespace, name }: { namespace: string; name: string }): Dashboard {
  const charts = { Up: 'up', 'Scrape duration': 'scrape_duration_seconds', Samples: 'scrape_samples_scraped' };
  const panels = Object.entries(charts).map(([title, metric], index) => ({
    id: index + 1,
    type: 'timeseries',
    title,
    datasource: { type: 'prometheus', uid: '${DS_PROMETHEUS}' },
    gridPos: { x: index * 8, y: 0, w: 8, h: 8 },
    targets: [{ refId: 'A', expr: `${metric}{namespace="${namespace}",app="${name}"}` }],
  }));
  return { schemaVersion: 39, time: { from: 'now-1h', to: 'now' }, panels };
}
