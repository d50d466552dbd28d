// Whether every live gateway routes by the System's saved status.
import { type GatewayProgress, PROGRESS_PATH, SYSTEM_ANNOTATION, SYSTEM_LABEL } from '../../api/gateway.js';
import { GATEWAY_ACCOUNT } from '../../api/manifests/gateway-rbac.js';
import { type Lease, leases } from '../../api/objects.js';
import { listSome } from '../../plan/problem.js';
import { recordCaughtUp } from '../../plan/system/summary.js';
import { remove } from '../preconditions.js';
import { Recent } from '../../platform/recent.js';
import type { Survey, SystemOwner } from './survey.js';

const ANSWER_TIMEOUT_MS = 3000;

/** Shared by the probes of all Systems. */
const rosters = new Recent<Lease[]>(4000);

/**
 * A gateway takes its Lease before it first lists the Systems, so one that has no Lease yet will start with these routes.
 * Each is asked directly: one that is cut off from the API server cannot renew its Lease, but still serves old routes.
 * Resolves to what is being waited for, if anything.
 */
export async function hearFromGateways({ owner, situation }: Survey): Promise<string | undefined> {
  await owner.save();
  const revision = owner.status.routes?.revision ?? 0;
  const namespace = owner.settings.gatewayLeaseNamespace ?? GATEWAY_ACCOUNT.namespace;
  const list = (): Promise<Lease[]> => owner.kube.list(leases, { namespace, labelSelector: SYSTEM_LABEL.gateway });
  const roster = await list();
  if (roster.length === 0 && situation.records.some(({ state }) => state === 'Publishing'))
    owner.announce('NoGateway', `No gateway has a Lease in namespace ${namespace}, so none was waited for`);
  const draining = situation.records.filter(({ state }) => state === 'Draining').map(({ version }) => version);
  const answers = await Promise.all(roster.map((lease) => ask(owner, lease, revision)));
  const caughtUp: GatewayProgress[] = [];
  const behind: string[] = [];
  for (const [index, lease] of roster.entries()) {
    const progress = answers[index];
    if (progress && progress.revision >= revision) caughtUp.push(progress);
    else if (!progress && hasExpired(lease)) await remove(owner.kube, leases, lease);
    else behind.push(`${lease.spec?.holderIdentity} ${progress ? 'has older routes' : 'does not answer'}`);
  }
  // How many gateways are behind, and which versions cannot stop yet.
  const gist = (all: Lease[], said: typeof answers): [number, string[]] => [
    all.filter((lease, index) => (said[index] ? said[index].revision < revision : !hasExpired(lease))).length,
    draining.filter((version) => said.some((progress) => progress?.busy.includes(version))),
  ];
  const [, busy] = gist(roster, answers);
  if (behind.length + busy.length > 0) {
    owner.waits.probe([owner.ref, revision], [behind.length, busy], async () => {
      const all = await rosters.get(namespace, list);
      return gist(all, await Promise.all(all.map((lease) => ask(owner, lease, revision))));
    });
  }
  if (behind.length > 0) return `Waiting for the gateways: ${listSome(behind.sort())}`;
  recordCaughtUp(situation, caughtUp, Date.now());
  return undefined;
}

async function ask({ ref }: SystemOwner, { metadata }: Lease, revision: number): Promise<GatewayProgress | undefined> {
  const url = `${metadata.annotations?.[SYSTEM_ANNOTATION.address]}${PROGRESS_PATH}${ref.uid}?revision=${revision}`;
  try {
    const answer = await fetch(url, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS), redirect: 'error' });
    const progress = (await answer.json()) as Partial<GatewayProgress>;
    return typeof progress.revision === 'number' && Array.isArray(progress.busy)
      ? (progress as GatewayProgress)
      : undefined;
  } catch {
    return undefined;
  }
}

function hasExpired({ spec: { renewTime = '', leaseDurationSeconds = 0 } = {} }: Lease): boolean {
  return !(Date.parse(renewTime) + leaseDurationSeconds * 1000 > Date.now());
}
