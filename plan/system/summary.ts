// The fields of a System's status that follow from the others.
import { digest } from '../../api/digest.js';
import type { GatewayProgress } from '../../api/gateway.js';
import type { System, SystemStatus } from '../../api/system.js';
import { timeLeft } from './changes.js';
import { defaultHost, urlOf } from './hosts.js';
import { runningComponents } from './lineage.js';
import { isServed, type Situation } from './situation.js';

/** A revision is all that a gateway must know before a version is released or stopped. */
export function routesOf({ spec, status = {} }: System): SystemStatus['routes'] {
  const served = status.versions?.filter(isServed).map(({ uid }) => uid) ?? [];
  const { routes, release, host, tokenDigests } = status;
  const now = digest([served, release, host, status.defaultHost, tokenDigests, spec.exposeVersions]);
  return routes?.digest === now ? routes : { revision: (routes?.revision ?? 0) + 1, digest: now, confirmed: false };
}

/** Brings them up to date in the draft status. */
export function writeSummary(situation: Situation): void {
  const { system } = situation;
  const status = (system.status ??= {});
  status.defaultHost = defaultHost(system);
  status.url = urlOf(system);
  status.components = runningComponents(situation);
  status.latestVersion = situation.inState('Ready').at(-1)?.spec.version;
  status.routes = routesOf(system);
}

export function awaitsGateways({ system, records }: Situation): boolean {
  return (
    !system.status?.routes?.confirmed || records.some(({ state }) => state === 'Publishing' || state === 'Draining')
  );
}

/** Records that every live gateway has the present routes. Only from then on does a drain's time run. */
export function recordCaughtUp({ system, records }: Situation, gateways: GatewayProgress[], now: number): void {
  if (system.status?.routes) system.status.routes.confirmed = true;
  const busy = gateways.flatMap((gateway) => gateway.busy);
  for (const record of records) {
    if (record.state === 'Publishing') record.state = 'Ready';
    if (record.state !== 'Draining') continue;
    record.since ??= new Date(now).toISOString();
    if (!busy.includes(record.version) || timeLeft(system, record, now) <= 0) record.state = 'Drained';
  }
}
