import { createInterface } from 'node:readline';
import type { Managed } from '../../api/kind.js';
import { type Job, type Pod, pods, type Resource } from '../../api/objects.js';
import { jobsOf, keptFailure, mostRelevantJob, podsOf } from '../../inspect/jobs.js';
import { type Found, label } from '../../inspect/target.js';
import { readVerdict } from '../../inspect/verdict.js';
import { isOver } from '../../plan/jobs/observe.js';
import { isNativeSidecar } from '../../plan/jobs/containers.js';
import { allContainers } from '../../plan/jobs/pods.js';
import { summaryOf } from '../../plan/kinds.js';
import { messageOf, UserError } from '../../platform/errors.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { hasCode } from '../../platform/kube/errors.js';
import { pause } from '../../platform/time.js';
import { connect } from './connect.js';
import { findTargets } from './kinds.js';
import type { ClusterFlags } from './options.js';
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

  async job({ metadata }: Job): Promise<void> {
    for (const pod of await podsOf(this.kube, metadata)) {
      for (const { name: container, state, restartCount } of allContainers(pod)) {
        const key = `${pod.metadata.uid} ${container} ${restartCount}`;
        if (state?.waiting || this.#printed.has(key)) continue;
        this.#printed.add(key);
        warn(`==> ${metadata.name}: pod ${pod.metadata.name}, container ${container} <==`);
        await this.#container(pod, container);
      }
    }
  }

  async #container(pod: Pod, container: string): Promise<void> {
    // A sidecar outlasts the containers that come after it.
    const isSidecar = isNativeSidecar(pod, container);
    const query = { container, follow: (this.flags.follow && !isSidecar) || undefined, tailLines: this.flags.tail };
    const path = resourcePath(pods, pod.metadata, 'log');
    try {
      const input = await this.kube.transport.stream({ method: 'GET', path, query, timeoutMs: SILENCE_LIMIT_MS });
      for await (const line of createInterface({ input, crlfDelay: Infinity })) say(line);
    } catch (error) {
      if (hasCode(error, 401, 403)) throw error;
      warn(`The log cannot be read: ${messageOf(error)}`);
    }
  }
}

export async function logs(words: string[], flags: Flags): Promise<void> {
  const connection = connect(flags);
  const { kube } = connection;
  const [target, another] = await findTargets(connection, words);
  if (!target || another) throw new UserError('Name one object.');
  const printer = new LogPrinter(kube, flags);
  let object: Managed | undefined = target.object;
  const earlier = await jobsOf(kube, target, flags.step);
  const first = mostRelevantJob(earlier, object, flags);
  if (first) await printer.job(first);

  const past = new Set(earlier.filter((job) => job !== first && isOver(job)).map(({ metadata }) => metadata.uid));
  while (flags.follow && object && (await readVerdict(kube, { ...target, object })).result === 'pending') {
    await pause(POLL_MS);
    object = await kube.get(target.kind as Resource<Managed>, target);
    for (const job of await jobsOf(kube, { ...target, object: object ?? target.object }, flags.step)) {
      if (!past.has(job.metadata.uid)) await printer.job(job);
    }
  }
  if (!printer.hasPrinted) explainAbsence({ ...target, object: object ?? target.object }, first, flags);
}

function explainAbsence(target: Found, job: Job | undefined, { step }: Flags): void {
  const summary = summaryOf(target.object);
  const kept = keptFailure(target.object);
  if (kept && !step) {
    warn(`==> No pod of the failure is left. This is what ${label(target)} has kept of it <==`);
    return say(kept);
  }
  const lack = job
    ? `The Job ${job.metadata.name} has no pod that has started`
    : `${label(target)} has no ${step ? `${step} ` : ''}Job`;
  throw new UserError(`${lack}. It is ${summary.phase}${summary.message ? `: ${summary.message}` : '.'}`);
}
