// Which logs an object has, and which of them a person wants to see.
import type { AppDeployment } from '../api/app-deployment.js';
import { homeOf } from '../api/kind.js';
import { ALL_KINDS, isDriven } from '../api/kinds.js';
import { LABEL } from '../api/labels.js';
import { ownerSelector } from '../api/names.js';
import { controllerRevisions, type Job, jobs, trueCondition } from '../api/objects.js';
import { operations } from '../api/operation.js';
import { type Requirement, requirements } from '../api/requirement.js';
import type { KeptLog } from '../api/schema.js';
import { isUndo } from '../api/steps/step.js';
import { systems } from '../api/system.js';
import { type SystemDeployment, systemDeployments } from '../api/system-deployment.js';
import { applicationNameOf } from '../plan/app-deployment/names.js';
import { isOver } from '../plan/jobs/observe.js';
import { keptLogsOf, type LogContent } from '../plan/kept-logs.js';
import { stepsOf, summaryOf } from '../plan/kinds.js';
import { operationNamespace } from '../plan/requirement/identity.js';
import { contentOf } from '../plan/revisions.js';
import type { Kube } from '../platform/kube/client.js';
import { ignoring } from '../platform/kube/errors.js';
import { byAge } from './jobs.js';
import { isOwnedBy, listObjects } from './list.js';
import { type Found, found } from './target.js';

/** One attempt at a step, whose log is in its Job's pods, or was kept, or both. */
export interface StepLog {
  /** For people, as in `tofu: Undo: teardown`. */
  title: string;
  /** What follows the object's name on a command line, as in `tofu` and `provision`. */
  path: string[];
  /** Every name by which it can be asked for. */
  names: string[];
  /** Its failure is being reported. */
  failed: boolean;
  job?: Job;
  kept?: { holder: Found; revision: string };
}

/** The logs of reported failures in the order of their steps, and then those of other Jobs, oldest first. */
export async function listLogs(kube: Kube, target: Found): Promise<StepLog[]> {
  if (target.kind === systemDeployments) return versionLogs(kube, target.object as SystemDeployment);
  if (target.kind === requirements) return environmentLogs(kube, target.object as Requirement);
  const holders = [target, ...(await ownedBy(kube, target))];
  const ofHolders = holders.map((holder) => jobLogsOf(kube, target, holder));
  const jobLogs = (await Promise.all([stampedJobLogs(kube, target), ...ofHolders])).flat();
  const logs = new Map<string, StepLog>();
  for (const holder of holders) {
    const { plan, drift } = (holder.object as AppDeployment).status ?? {};
    const findings = [...(plan?.logs ?? []), ...(drift?.failure ? [] : (drift?.logs ?? []))];
    for (const log of keptLogsOf(holder.object.status)) {
      // An Operation's copy has the same Job as the original.
      const job = jobLogs.find((one) => one.job.metadata.name === log.job)?.job;
      const kept = { holder, revision: log.revision };
      logs.set(log.job ?? log.revision, {
        ...describe(target, holder, log),
        failed: !findings.includes(log),
        job,
        kept,
      });
    }
  }
  const others = jobLogs.filter(({ job }) => !logs.has(job.metadata.name)).sort((a, b) => byAge(a.job, b.job));
  return [...logs.values(), ...others];
}

/** A version's failure is on record in its System. */
async function versionLogs(kube: Kube, version: SystemDeployment): Promise<StepLog[]> {
  const ref = systemDeployments.belongsTo?.(version);
  const system = ref && (await kube.get(systems, ref));
  const logs = system ? logsAt(await listLogs(kube, found(systems, system)), [version.spec.version]) : [];
  return logs.map((log) => ({ ...log, path: [] }));
}

/** They are in the Blueprint's namespace, where a developer may read nothing. Status has the cause of a failure for them. */
async function environmentLogs(kube: Kube, requirement: Requirement): Promise<StepLog[]> {
  const [namespace, name] = [operationNamespace(requirement), requirement.status?.operationName];
  const operation = name ? await ignoring(kube.get(operations, { namespace, name }), 403) : undefined;
  return operation ? listLogs(kube, found(operations, operation)) : [];
}

/** The objects that run Jobs for this one. */
async function ownedBy(kube: Kube, target: Found): Promise<Found[]> {
  const jobKinds = ALL_KINDS.filter(({ jobName, scope }) => jobName && scope === 'Namespaced');
  if (!target.namespace || jobKinds.some((kind) => kind === target.kind)) return [];
  return (await listObjects(kube, jobKinds, target.namespace)).objects.filter((one) => isOwnedBy(one, [target]));
}

async function jobLogsOf(kube: Kube, target: Found, holder: Found): Promise<(StepLog & { job: Job })[]> {
  const { kind, name, object } = holder;
  const { work, lastAttempt, failure } = object.status ?? {};
  const labelSelector = ownerSelector({ kind: kind.kind, name });
  return (await kube.list(jobs, { namespace: homeOf(object), labelSelector })).map((job) => {
    const { name: id, labels } = job.metadata;
    const part = labels?.[LABEL.role] ?? id;
    const step = id === work?.job?.name ? work.step : id === lastAttempt?.id ? lastAttempt.step : part;
    const isReported = part === failure?.step || (id === lastAttempt?.id && summaryOf(object).state !== 'ready');
    const failed = isReported && trueCondition(job, 'Failed') !== undefined;
    return { ...describe(target, holder, { step, part, job: id }), failed, job };
  });
}

/** Each step's current Job. It carries Cartographer's labels, and not those of Windlass's own Jobs. */
async function stampedJobLogs(kube: Kube, { kind, namespace, object }: Found): Promise<(StepLog & { job: Job })[]> {
  const logs = (kind.stampsObjects ? stepsOf(object) : []).map(async ({ name, state, objects: [stamped] }) => {
    const job = stamped?.kind === jobs.kind ? await kube.get(jobs, { namespace, name: stamped.name }) : undefined;
    return job
      ? [{ title: name, path: [name], names: [name, job.metadata.name], failed: state === 'failed', job }]
      : [];
  });
  return (await Promise.all(logs)).flat();
}

function describe(
  target: Found,
  holder: Found,
  { step, part, job, application }: Omit<KeptLog, 'revision'>,
): Pick<StepLog, 'title' | 'path' | 'names'> {
  const within = application ?? (holder === target ? undefined : stepThatOwns(target, holder));
  const title = (isDriven(holder.kind) && holder.kind.steps[step]?.title) || step;
  // An App's provisioners and a System's versions all take the same steps, so the step alone does not tell which it is.
  const subject = within ?? (job || part === 'run' ? undefined : part);
  return {
    title: subject ? `${subject}: ${title}` : title,
    // A rollback's Job has the role of a provision.
    path: [...(within ? [within] : []), job && isUndo(step) && part === 'provision' ? step : part],
    names: [within, part, step, job].filter((name) => name !== undefined),
  };
}

function stepThatOwns({ object }: Found, owned: Found): string {
  const step = stepsOf(object).find(({ objects }) => objects.some(({ name }) => name === owned.name));
  return applicationNameOf(owned.object)?.application ?? step?.name ?? owned.name;
}

export function logsAt(all: StepLog[], path: string[]): StepLog[] {
  return all.filter(({ names }) => path.every((name) => names.includes(name)));
}

/** Those of every reported failure and plan, and of the Job that is running, or else of the last Job. */
export function chooseLogs(all: StepLog[], { object }: Found, path: string[] = []): StepLog[] {
  const logs = logsAt(all, path);
  const running = logs.findLast(({ job, failed }) => job && !failed && !isOver(job));
  const chosen = logs.filter((log) => log.failed || log.kept || log === running);
  // The log of an undo that went well must not pass for that of the failure.
  const hasFailed = Boolean(object.status?.failure) || summaryOf(object).state === 'failed';
  return chosen.length > 0 || (hasFailed && path.length === 0) ? chosen : logs.slice(-1);
}

/** Undefined if none was kept, or if its failure has just ended. */
export async function readKeptLog(kube: Kube, { kept }: StepLog): Promise<LogContent | undefined> {
  if (!kept) return undefined;
  const { kind, name, object } = kept.holder;
  const stored = await kube.get(controllerRevisions, { namespace: homeOf(object), name: kept.revision });
  return contentOf<LogContent>({ kind: kind.kind, name }, stored);
}
