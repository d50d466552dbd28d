// Plays a System's steps through, with pods that are available and gateways that catch up at once.
import type { Managed } from '../../api/kind.js';
import type { Deployment } from '../../api/objects.js';
import { isSuspended } from '../../api/requests.js';
import { type System, systems } from '../../api/system.js';
import { type SystemDeployment, systemDeployments } from '../../api/system-deployment.js';
import type { ObjectReader } from '../object-reader.js';
import type { Planned } from '../preview.js';
import { listSome } from '../problem.js';
import { type Change, changesOf, nextStep, rebind, recordChange, recordRelease } from './changes.js';
import { distill, usesOf } from './components.js';
import { hostConflict } from './hosts.js';
import { restingReport, SUSPENDED } from './reports.js';
import { Situation } from './situation.js';
import { recordCaughtUp } from './summary.js';
import { faultOf } from './validate.js';
import { viewsOf } from './version-reports.js';
import { acceptRetry } from '../work.js';

const AVAILABLE = { metadata: {}, status: { availableReplicas: Infinity } } as Deployment;

const namesOf = (uses: { name: string }[]): string => listSome([...new Set(uses.map(({ name }) => name))].sort());

function deploy(situation: Situation, change: Change, object: SystemDeployment, order: number): Planned[] {
  const fault = faultOf(object);
  const running = distill(situation.live);
  recordChange(situation, change, fault ? { reason: 'InvalidSpec', message: fault } : undefined);
  if (fault) return [];
  const added = usesOf(object).filter(({ deployment }) => !running.has(deployment));
  const reused = usesOf(object).filter(({ deployment }) => running.has(deployment));
  const planned: Planned[] = [{ object, action: 'run', what: `deploy ${namesOf(added) || 'routes only'}`, order }];
  if (reused.length > 0) planned.push({ object, action: 'reuse', what: namesOf(reused), why: 'unchanged' });
  return planned;
}

function take(situation: Situation, change: Change, order: number): Planned[] {
  const version = situation.versionOf(change);
  if (version && change.to === 'Deploying') return deploy(situation, change, version, order);
  const before = distill(situation.live);
  recordChange(situation, change);
  const after = distill(situation.live);
  const object = version ?? situation.system;
  if (change.step === 'drain') return [{ object, action: 'run', what: 'drain', order }];
  const pruned = [...before.values()].filter(({ deployment }) => !after.has(deployment));
  return pruned.length > 0
    ? [{ object, action: 'remove', what: namesOf(pruned), why: 'no other version needs it', order }]
    : [];
}

function simulate(situation: Situation): Planned[] {
  const { system: object } = situation;
  const planned: Planned[] = [];
  for (;;) {
    recordCaughtUp(situation, [], 0);
    const step = nextStep(situation);
    if (!step) return planned;
    const order = Math.max(0, ...planned.map((one) => one.order ?? 0)) + 1;
    for (const change of changesOf(situation))
      if (change.step === step) planned.push(...take(situation, change, order));
    if (step !== 'switch') continue;
    recordRelease(situation, 0);
    const what = object.status?.release ? `release ${object.status.release}` : 'end the default traffic';
    planned.push({ object, action: 'run', what, order });
  }
}

function preview(stored: System, applied: Managed[], reader: ObjectReader): Planned[] {
  if (isSuspended(stored)) return [{ object: stored, action: 'wait', what: '-', why: SUSPENDED.message }];
  const object = structuredClone(stored);
  acceptRetry(object, (object.status ??= {}));
  const { namespace, name } = object.metadata;
  const versions = reader.all({ resource: systemDeployments, namespace }).filter(({ spec }) => spec.system === name);
  const situation = new Situation(object, versions, () => AVAILABLE);
  rebind(situation);
  const planned = simulate(situation);

  const rivals = object.spec.host === object.status.host ? [] : reader.all({ resource: systems });
  const isApplied = ({ metadata }: Managed): boolean => applied.some((one) => one.metadata.uid === metadata.uid);
  const ends = [
    ...viewsOf(situation).filter(({ version }) => isApplied(version)),
    { version: object, report: restingReport(situation, hostConflict(object, rivals)) },
  ];
  for (const { version, report } of ends) {
    const isHeldUp = report.state === 'reconciling' || report.reason === 'ReleaseProtected';
    if (report.state === 'stalled' || isHeldUp)
      planned.push({ object: version, action: isHeldUp ? 'wait' : 'stall', what: '-', why: report.message });
  }
  return planned;
}

/** Takes Systems and SystemDeployments. */
export function previewSystems(applied: (System | SystemDeployment)[], reader: ObjectReader): Planned[] {
  const seen = new Set<string>();
  return applied.flatMap((object): Planned[] => {
    const { namespace } = object.metadata;
    const name = 'system' in object.spec ? object.spec.system : object.metadata.name;
    const system = reader.find({ resource: systems, namespace }, { namespace, name });
    if (!system) return [{ object, action: 'wait', what: '-', why: `Waiting for System ${name}` }];
    if (seen.has(`${namespace}/${name}`)) return [];
    seen.add(`${namespace}/${name}`);
    return preview(system, applied, reader);
  });
}
