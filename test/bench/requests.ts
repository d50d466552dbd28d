// Requests as the servers themselves have counted them.
import type { Stack } from '../support/stack.js';
import { type Tally, total } from './usage.js';

/** Keyed like `POST jobs (dry run)`. A watch counts when it ends. */
export async function apiRequests({ kube }: Stack): Promise<Tally> {
  const metrics = await kube.transport.text({ method: 'GET', path: '/metrics' });
  return sumBy(metrics, 'apiserver_request_total', ({ verb, resource, subresource, dry_run: dryRun }) => {
    return `${verb} ${[resource, subresource].filter(Boolean).join('/')}${dryRun ? ' (dry run)' : ''}`;
  });
}

/** The size of all answers so far to gets and lists of this resource, or of any. */
export async function bytesRead({ kube }: Stack, plural = '\\w+'): Promise<number> {
  const metrics = await kube.transport.text({ method: 'GET', path: '/metrics' });
  const bytes = sumBy(metrics, 'apiserver_response_sizes_sum', ({ verb, resource }) => `${verb} ${resource}`);
  return total(bytes, new RegExp(`^(GET|LIST) ${plural}$`));
}

/** Calls to Temporal's frontend, keyed by method. It publishes them once a second. */
export async function temporalRequests({ cluster }: Stack): Promise<Tally> {
  const metrics = await (await fetch(cluster.temporal.metricsUrl)).text();
  return sumBy(metrics, 'service_requests', ({ service_name: service, namespace, operation }) =>
    service === 'frontend' && namespace === 'default' ? operation : undefined,
  );
}

function sumBy(metrics: string, name: string, keyOf: (labels: Record<string, string>) => string | undefined): Tally {
  const sums: Tally = {};
  for (const [, labels, value] of metrics.matchAll(new RegExp(`^${name}\\{(.*)\\} (\\S+)$`, 'gm'))) {
    const key = keyOf(Object.fromEntries([...labels.matchAll(/(\w+)="([^"]*)"/g)].map((match) => match.slice(1))));
    if (key) sums[key] = (sums[key] ?? 0) + Number(value);
  }
  if (Object.keys(sums).length === 0) throw new Error(`the server does not report ${name}`);
  return sums;
}
