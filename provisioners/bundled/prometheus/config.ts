// prometheus.yml, rendered whole from the links of the moment.
import type { Fields } from '../../../sdk/flow/fields.js';
import type { ScrapeJob } from '../../../sdk/monitoring.js';
import type { Link } from '../../../sdk/provisioner/index.js';
import { namer, readLinks, requireDistinct, strictly } from '../contributions.js';

export const PORT = 9090;

const JOB_LIMIT = 100;
const TARGET = /^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i;
const LABEL_NAME = /^(?!__)[a-z_]\w*$/i;

/** One unit is enough, and Prometheus refuses units out of order. */
export function readDuration(fields: Fields, key: string): string | undefined {
  const text = fields.text(key);
  if (text === undefined || /^[1-9]\d{0,3}[smhdw]$|^[1-9]\d?y$/.test(text)) return text;
  return fields.refuse(key, 'must be a duration such as 30s or 15d');
}

export function readJobs(link: Link): { from: Link['from']; jobs: ScrapeJob[] } {
  const data = strictly(link).knows(['jobs']);
  if (data.list('jobs').length > JOB_LIMIT) data.refuse('jobs', `has more than ${JOB_LIMIT} jobs`);
  const jobs = data.mappings('jobs').map((job) => readJob(job, link.from));
  requireDistinct(
    data,
    'jobs',
    jobs.map(({ job_name }) => job_name),
  );
  return { from: link.from, jobs };
}

function readJob(job: Fields, from: Link['from']): ScrapeJob {
  job.knows(['job_name', 'static_configs', 'metrics_path', 'scheme', 'scrape_interval']);
  const scheme = job.text('scheme')?.toLowerCase();
  if (scheme && !/^https?$/.test(scheme)) job.refuse('scheme', 'must be http or https');
  const path = job.text('metrics_path');
  if (path && !/^\/[!-~]*$/.test(path)) job.refuse('metrics_path', 'must be a path that begins with /');
  const name = job.requiredText('job_name');
  if (!/^[\w.-]{1,100}$/.test(name)) job.refuse('job_name', 'must be up to 100 letters, digits, -, _ and .');
  const groups = job.mappings('static_configs').map((group) => {
    const targets = group.knows(['targets', 'labels']).texts('targets');
    if (!targets.every((target) => TARGET.test(target))) group.refuse('targets', 'must be a list of host:port');
    // The consumer's own name goes last, so that it cannot claim another's.
    return { targets, labels: { ...readLabels(group.mapping('labels')), namespace: from.namespace, app: from.name } };
  });
  const interval = readDuration(job, 'scrape_interval');
  return { job_name: name, metrics_path: path, scheme, scrape_interval: interval, static_configs: groups };
}

function readLabels(labels: Fields): Record<string, string> {
  const read = (name: string): [string, string] => {
    const value = labels.text(name) ?? '';
    if (!LABEL_NAME.test(name)) labels.refuse(name, 'is not the name of a label');
    return /[\p{C}\p{Zl}\p{Zp}]/u.test(value) ? labels.refuse(name, 'must be one line of text') : [name, value];
  };
  return Object.fromEntries(Object.keys(labels.values).map(read));
}

/** As JSON, which is YAML too. */
export function renderConfig(links: Link[], interval: string, warn: (message: string) => void): string {
  const nameOf = namer();
  const linked = readLinks(links, readJobs, warn).flatMap(({ from, jobs }) =>
    jobs.map((job) => ({ ...job, job_name: nameOf(from, job.job_name) })),
  );
  const itself = { job_name: 'prometheus', static_configs: [{ targets: [`localhost:${PORT}`] }] };
  return JSON.stringify({ global: { scrape_interval: interval }, scrape_configs: [itself, ...linked] }, undefined, 2);
}
