// Grafana's provisioning files, rendered whole from the links of the moment.
import type { Fields } from '../../../sdk/flow/fields.js';
import type { DataSource, GrafanaLink } from '../../../sdk/monitoring.js';
import { digest } from '../../../sdk/names.js';
import type { Link } from '../../../sdk/provisioner/index.js';
import { namer, readLinks, requireDistinct, strictly } from '../contributions.js';

export const DASHBOARD_FOLDER = '/etc/grafana/dashboards';

/** One consumer's dashboards share a ConfigMap, which holds 1 MiB. */
const LINK_BYTES = 900_000;
const NAME = /^\w[\w .-]{0,59}$/;

type Contribution = GrafanaLink & { from: Link['from'] };

export interface Provisioning {
  dataSources: string;
  providers: string;
  /** For each consumer that has any, its files by name. */
  dashboards: { id: string; files: Record<string, string> }[];
}

export function readContribution(link: Link): Contribution {
  const data = strictly(link).knows(['dataSources', 'dashboards']);
  if (Buffer.byteLength(JSON.stringify(link.data)) > LINK_BYTES) {
    data.refuse('dashboards', `are over the limit of ${LINK_BYTES} bytes`);
  }
  const dataSources = data.mappings('dataSources').map(readDataSource);
  requireDistinct(
    data,
    'dataSources',
    dataSources.map(({ name }) => name),
  );
  const listed = data.mapping('dashboards');
  const dashboards = Object.keys(listed.values).map(
    (name) => [checkName(listed, name, name), listed.mapping(name).values] as const,
  );
  return { from: link.from, dataSources, dashboards: Object.fromEntries(dashboards) };
}

function checkName(fields: Fields, key: string, name: string): string {
  return NAME.test(name) ? name : fields.refuse(key, 'must be named with up to 60 letters, digits, spaces, -, _ and .');
}

function readDataSource(source: Fields): DataSource {
  const url = source.knows(['name', 'type', 'url', 'jsonData']).requiredText('url');
  const type = source.requiredText('type');
  if (!/^[\w-]+$/.test(type)) source.refuse('type', "must be the ID of a data source's plugin");
  if (!URL.canParse(url) || /\s/.test(url)) source.refuse('url', 'must be a URL');
  const name = checkName(source, 'name', source.requiredText('name'));
  return { name, type, url, jsonData: source.mapping('jsonData').values };
}

/** JSON is YAML, if what YAML takes for a line break or refuses is escaped. Grafana would put its environment for `$X`. */
function provisioningFile(content: object): string {
  return JSON.stringify({ apiVersion: 1, ...content }, undefined, 2)
    .replaceAll('$', '$$$$')
    .replace(
      /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

export function renderProvisioning(links: Link[], warn: (message: string) => void): Provisioning {
  const contributions = readLinks(links, readContribution, warn);
  const [sourceName, dashboardName] = [namer(), namer()];
  const datasources = contributions.flatMap(({ from, dataSources }) =>
    dataSources.map((source) => ({
      ...source,
      name: sourceName(from, source.name),
      uid: digest([from, source.name]),
      access: 'proxy',
      editable: false,
    })),
  );
  const dashboards = contributions.flatMap(({ from, dataSources: [source], dashboards }) => {
    const files = Object.entries(dashboards).map(([name, dashboard]): [string, string] => {
      const uid = digest([from, name]);
      const json = JSON.stringify({ ...dashboard, id: null, uid, title: dashboardName(from, name) });
      return [`${uid}.json`, source ? json.replace(/\$\{DS_[\w-]+\}/g, digest([from, source.name])) : json];
    });
    return files.length > 0 ? [{ id: digest(from, 8), files: Object.fromEntries(files) }] : [];
  });
  return {
    // Without `prune`, a data source would stay in Grafana's database after its consumer had gone.
    dataSources: provisioningFile({ prune: true, datasources }),
    providers: provisioningFile({
      providers: [{ name: 'windlass', type: 'file', options: { path: DASHBOARD_FOLDER } }],
    }),
    dashboards,
  };
}
