import { createInterface } from 'node:readline';
import type { Managed } from '../../api/kind.js';
import { type Pod, pods, type Resource } from '../../api/objects.js';
import { failureOf } from '../../inspect/failure.js';
import { podsOf } from '../../inspect/jobs.js';
import { chooseLogs, listLogs, logsAt, readKeptLog, type StepLog } from '../../inspect/logs.js';
import { type Found, label } from '../../inspect/target.js';
import { readVerdict } from '../../inspect/verdict.js';
import { isOver } from '../../plan/jobs/observe.js';
import { isNativeSidecar } from '../../plan/jobs/containers.js';
import { allContainers } from '../../plan/jobs/pods.js';
import { stepsOf, summaryOf } from '../../plan/kinds.js';
import { messageOf, UserError } from '../../platform/errors.js';
import { type Kube, resourcePath } from '../../platform/kube/client.js';
import { hasCode, isForbidden } from '../../platform/kube/errors.js';
import { pause } from '../../platform/time.js';
import { connect } from './connect.js';
import { findNamed, type Named, requireSteps } from './names.js';
import type { ClusterFlags } from './options.js';
import { say, warn } from './terminal.js';

type Flags = ClusterFlags & { follow?: boolean; step?: string; tail?: number };

const POLL_MS = 400;
const SILENCE_LIMIT_MS = 24 * 3_600_000;

/** Prints each container's log once, however often it is asked. */
class LogPrinter {
  readonly #tried = new Set<string>();
  /** The pods and containers whose logs have been printed. */
  readonly #printed = new Set<string>();

  constructor(
    private readonly kube: Kube,
    private readonly target: Found,
    private readonly flags: Flags,
  ) {}

  get hasPrinted(): boolean {
    return this.#printed.size > 0;
  }

  /** A pod has the whole log, and that of every container. What was kept is for when it has gone. */
  async print(log: StepLog): Promise<void> {
    for (const pod of log.job ? await podsOf(this.kube, log.job.metadata) : []) {
      for (const { name: container, state, restartCount } of allContainers(pod)) {
        if (state?.waiting || !this.#isFirstTry(`${pod.metadata.uid} ${container} ${restartCount}`)) continue;
        this.#heading(log, `pod ${pod.metadata.name}, container ${container}`);
        await this.#container(pod, container);
      }
    }
    if (log.kept && this.#isFirstTry(log.kept.revision)) await this.#kept(log);
  }

  #isFirstTry(key: string): boolean {
    return !this.#tried.has(key) && Boolean(this.#tried.add(key));
  }

  #heading({ path, failed }: StepLog, source: string): void {
    warn(`==> ${[label(this.target), ...path].join('/')}${failed ? ' (failed)' : ''}: ${source} <==`);
  }

  async #container(pod: Pod, container: string): Promise<void> {
    // A sidecar outlasts the containers that come after it.
    const isSidecar = isNativeSidecar(pod, container);
    const query = { container, follow: (this.flags.follow && !isSidecar) || undefined, tailLines: this.flags.tail };
    const path = resourcePath(pods, pod.metadata, 'log');
    try {
      const input = await this.kube.transport.stream({ method: 'GET', path, query, timeoutMs: SILENCE_LIMIT_MS });
      for await (const line of createInterface({ input, crlfDelay: Infinity })) say(line);
      this.#printed.add(`${pod.metadata.name} ${container}`);
    } catch (error) {
      if (hasCode(error, 401, 403)) throw error;
      warn(`The log cannot be read: ${messageOf(error)}`);
    }
  }

  async #kept(log: StepLog): Promise<void> {
    const kept = await readKeptLog(this.kube, log).catch((error: unknown) => {
      if (!isForbidden(error)) throw error;
      warn(`The log that was kept of the failure cannot be read: ${messageOf(error)}`);
    });
    if (!kept) return;
    const { pod, container, provisioner, truncated, text } = kept;
    const key = provisioner ? text : `${pod} ${container}`;
    if (this.#printed.has(key)) return;
    this.#printed.add(key);
    this.#heading(log, `${provisioner ?? `container ${container}`}, ${truncated ? 'the last 64 KiB ' : ''}as kept`);
    const lines = text.replace(/\n$/, '').split('\n');
    for (const line of lines.slice(Math.max(0, lines.length - (this.flags.tail ?? Infinity)))) say(line);
  }
}

export async function logs(words: string[], flags: Flags): Promise<void> {
  const connection = connect(flags);
  const { kube } = connection;
  const [named, another] = await findNamed(connection, words);
  if (!named || another) throw new UserError('Name one object.');
  const steps = flags.step?.split('/') ?? [];
  requireSteps({ object: named.object, path: steps });
  const path = [...named.path, ...steps];
  let target = named.object;
  const printer = new LogPrinter(kube, target, flags);
  const earlier = await listLogs(kube, target);
  const chosen = chooseLogs(earlier, target, path);
  for (const log of chosen) await printer.print(log);

  const past = earlier.filter((log) => !chosen.includes(log) && isOver(log.job)).map(({ job }) => job?.metadata.uid);
  while (flags.follow && (await readVerdict(kube, target)).result === 'pending') {
    await pause(POLL_MS);
    const object = await kube.get(target.kind as Resource<Managed>, target);
    target = { ...target, object: object ?? target.object };
    for (const log of logsAt(await listLogs(kube, target), path)) {
      if (!log.job || !past.includes(log.job.metadata.uid)) await printer.print(log);
    }
    if (!object) break;
  }
  if (!printer.hasPrinted) explainAbsence({ object: target, path }, chosen);
  const failure = failureOf(target.object);
  if (failure?.undoIsFailing) warn(`The undo of ${label(target)} is failing. ${failure.undo}`);
}

function explainAbsence({ object: target, path }: Named, chosen: StepLog[]): void {
  const step = stepsOf(target.object).find(({ name }) => name === path[0]);
  const failure = failureOf(target.object);
  if (failure && (path.length === 0 || (path.length === 1 && step?.state === 'failed'))) {
    warn(`==> No log of the failure is left. This is what ${label(target)} says of it <==`);
    return say(failure.message);
  }
  const { phase, message } = step ?? summaryOf(target.object);
  const lack = chosen.some(({ job }) => job) ? 'has no pod that has started' : 'has no log';
  const deployment = step?.objects.find(({ kind }) => kind === 'Deployment');
  const hint = deployment
    ? `\nFor its pods, run: kubectl logs -n ${deployment.namespace} deployment/${deployment.name}`
    : '';
  throw new UserError(
    `${[label(target), ...path].join('/')} ${lack}. It is ${phase}${message ? `: ${message}` : '.'}${hint}`,
  );
}
