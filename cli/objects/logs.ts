import { createInterface } from 'node:readline';
import { homeOf, type Managed } from '../../api/kind.js';
import { ALL_KINDS } from '../../api/kinds.js';
import { LABEL } from '../../api/labels.js';
import { ownerSelector } from '../../api/names.js';
import { type Job, jobs, type Pod, pods, type Resource } from '../../api/objects.js';
import { isOver } from '../../plan/jobs/observe.js';
import { allContainers } from '../../plan/jobs/pods.js';
import { standingOf } from '../../plan/outlines/index.js';
import { messageOf, UserError } from '../../platform/errors.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { KubeError } from '../../platform/kube/errors.js';
import { pause } from '../../platform/time.js';
import { connect } from './connect.js';
import { findTargets, type Found } from './kinds.js';
import type { ClusterFlags } from './options.js';
import { label } from './progress.js';
import { isOwnedBy, survey } from './survey.js';
import { say, warn } from './terminal.js';

type Flags = ClusterFlags & { follow?: boolean; step?: string; tail?: number };

const POLL_MS = 400;
const SILENCE_LIMIT_MS = 24 * 3_600_000;

/** Prints each container's log once, however often it is asked. */
class LogPrinter {
  readonly #printed = new Set<string>();

  constructor(
    private readonly kube: Kube,
    private readonly flags: Flags,
  ) {}

  get hasPrinted(): boolean {
    return this.#printed.size > 0;
  }

  async job({ metadata: { namespace, name } }: Job): Promise<void> {
    const all = await this.kube.list(pods, { namespace, labelSelector: `${LABEL.jobName}=${name}` });
    for (const pod of all.sort(byAge)) {
      for (const { name: container, state, restartCount } of allContainers(pod)) {
        const key = `${pod.metadata.uid} ${container} ${restartCount}`;
        if (state?.waiting || this.#printed.has(key)) continue;
        this.#printed.add(key);
        warn(`==> ${name}: pod ${pod.metadata.name}, container ${container} <==`);
        await this.#container(pod, container);
      }
    }
  }

  async #container(pod: Pod, container: string): Promise<void> {
    // A sidecar outlasts the containers that come after it.
    const isSidecar = pod.spec?.initContainers?.some((one) => one.name === container && one.restartPolicy === 'Always');
    const query = { container, follow: (this.flags.follow && !isSidecar) || undefined, tailLines: this.flags.tail };
    const path = resourcePath(pods, pod.metadata, 'log');
    try {
      const input = await this.kube.transport.stream({ method: 'GET', path, query, timeoutMs: SILENCE_LIMIT_MS });
      for await (const line of createInterface({ input, crlfDelay: Infinity })) say(line);
    } catch (error) {
      if (error instanceof KubeError && [401, 403].includes(error.code)) throw error;
      warn(`The log cannot be read: ${messageOf(error)}`);
    }
  }
}

function byAge(a: Job | Pod, b: Job | Pod): number {
  const [first, second] = [a.metadata, b.metadata];
  const age = (first.creationTimestamp ?? '').localeCompare(second.creationTimestamp ?? '');
  return age || Number(first.resourceVersion) - Number(second.resourceVersion);
}

/** Oldest first, with those of the objects that it owns. */
async function jobsOf(kube: Kube, target: Found, step: string | undefined): Promise<Job[]> {
  const runners = ALL_KINDS.filter(({ jobName, scope }) => jobName && scope === 'Namespaced');
  const neighbours =
    target.namespace && !runners.some((kind) => kind === target.kind)
      ? (await survey(kube, runners, target.namespace)).objects
      : [];
  const lists = [target, ...neighbours.filter((one) => isOwnedBy(one, [target]))].map(({ kind, name, object }) =>
    kube.list(jobs, { namespace: homeOf(object), labelSelector: ownerSelector({ kind: kind.kind, name }) }),
  );
  return (await Promise.all(lists))
    .flat()
    .filter(({ metadata }) => !step || metadata.labels?.[LABEL.role] === step)
    .sort(byAge);
}

/** While an object reports a failure, the Job that failed says more than the undo that followed it. */
function mostTelling(all: Job[], { status }: Managed, { follow, step }: Flags): Job | undefined {
  const running = all.findLast((job) => !isOver(job));
  const failing = status?.failure ?? status?.work?.failures;
  const failed = failing
    ? all.findLast((job) => job.status?.conditions?.some(({ type }) => type === 'Failed'))
    : undefined;
  if (running && (follow || !status?.failure)) return running;
  return failed ?? (status?.failure && !step ? undefined : all.at(-1));
}

export async function logs(words: string[], flags: Flags): Promise<void> {
  const connection = connect(flags);
  const { kube } = connection;
  const [target, another] = await findTargets(connection, words);
  if (!target || another) throw new UserError('Name one object.');
  const printer = new LogPrinter(kube, flags);
  let object: Managed | undefined = target.object;
  const earlier = await jobsOf(kube, target, flags.step);
  const first = mostTelling(earlier, object, flags);
  if (first) await printer.job(first);

  const past = new Set(earlier.filter((job) => job !== first && isOver(job)).map(({ metadata }) => metadata.uid));
  while (flags.follow && object && ['working', 'waiting'].includes(standingOf(object).state)) {
    await pause(POLL_MS);
    object = await kube.get(target.kind as Resource<Managed>, target);
    for (const job of await jobsOf(kube, { ...target, object: object ?? target.object }, flags.step)) {
      if (!past.has(job.metadata.uid)) await printer.job(job);
    }
  }
  if (!printer.hasPrinted) explainAbsence({ ...target, object: object ?? target.object }, first, flags);
}

function explainAbsence(target: Found, job: Job | undefined, { step }: Flags): void {
  const { status } = target.object;
  const standing = standingOf(target.object);
  const kept =
    status?.failure?.message ??
    status?.work?.lastFailure ??
    (standing.state === 'failed' ? standing.message : undefined);
  if (kept && !step) {
    warn(`==> No pod of the failure is left. This is what ${label(target)} has kept of it <==`);
    return say(kept);
  }
  const lack = job
    ? `The Job ${job.metadata.name} has no pod that has started`
    : `${label(target)} has no ${step ? `${step} ` : ''}Job`;
  throw new UserError(`${lack}. It is ${standing.phase}${standing.message ? `: ${standing.message}` : '.'}`);
}
