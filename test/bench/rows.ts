// The rows of the benchmark, each with its targets. A later kind adds its own to ROWS.
import { setTimeout } from 'node:timers/promises';
import { BINDING_LEASE } from '../../api/manifests/rbac.js';
import { leases } from '../../api/objects.js';
import type { Bench } from './bench.js';
import {
  floor,
  hangingWindlass,
  helm,
  queuedWindlass,
  timed,
  waitingWindlass,
  windlass,
  type Work,
} from './contenders.js';
import { pool } from './environments.js';
import { OPERATION_ROWS } from './operation.js';
import { reads } from './reads.js';
import { atLeast, atMost, below, none, type Result } from './report.js';
import { apiRequests, temporalRequests } from './requests.js';
import { SUPPLY_CHAIN_ROWS } from './supply-chain.js';
import { SYSTEM_ROWS } from './system.js';
import { growth, total } from './usage.js';
import { workers } from './workers.js';

export interface Settings {
  /** Replaces each row's own number of rounds. */
  rounds?: number;
  burst: number;
  scale: number;
  hanging: number;
  waiting: number;
  queued: number;
  helmConcurrency?: number;
  /** False leaves Helm out, and its targets unjudged. */
  helm: boolean;
}

export type Row = (bench: Bench, settings: Settings) => Promise<Result>;

/** The watcher lists the running workflows every 30 s, which is its longest cycle. */
const OBSERVE_MS = 32_000;

/** What counts as no slower. Medians of the same thing differ by a few percent. */
const AS_QUICK = 1.05;

const one = once(async (bench, settings) => {
  const work = 'One AppDeployment';
  const times = await compare(bench, work, { count: 1 }, { rounds: settings.rounds ?? 7, helm: settings.helm ? 1 : 0 });
  return { work, ...times, checks: [atMost('× the floor', times.windlass / times.floor, 0.6)] };
});

async function chain(bench: Bench, settings: Settings): Promise<Result> {
  const work = 'A chain of 10';
  const how = { rounds: settings.rounds ?? 3, helm: settings.helm ? 1 : 0 };
  const times = await compare(bench, work, { count: 10, chained: true }, how);
  const checks = [
    atMost('× the floor', times.windlass / times.floor, 0.6),
    below("× Helm's time", times.windlass / times.helm, 1),
  ];
  return { work, ...times, checks };
}

const burst = once(async (bench, settings) => {
  const work = `${settings.burst} at once`;
  const concurrency = settings.helm ? (settings.helmConcurrency ?? (await bestHelmConcurrency(bench))) : 0;
  const times = await compare(
    bench,
    work,
    { count: settings.burst },
    { rounds: settings.rounds ?? 3, helm: concurrency },
  );
  const checks = [
    atMost('× the floor', times.windlass / times.floor, 4),
    atLeast('× as fast as Helm', times.helm / times.windlass, 2),
  ];
  return { work, ...times, checks };
});

const scale = once(async (bench, settings) => {
  const small = await burst(bench, settings);
  const work = `${settings.scale} at once`;
  const seconds = await bench.sample(work, windlass, { count: settings.scale });
  const memory = bench.peakMegabytes();
  const perObject = seconds / settings.scale / (small.windlass / settings.burst);
  const parts = `watcher ${memory.watcher.toFixed(0)}, worker ${memory.worker.toFixed(0)}`;
  const checks = [
    atMost(`× the time per object of ${settings.burst}`, perObject, 1.25),
    below(`MB at peak (${parts})`, total(memory), 800),
  ];
  return { work, windlass: seconds, checks };
});

async function settled(bench: Bench, settings: Settings): Promise<Result> {
  const rounds = settings.rounds ?? 7;
  const work = `${settings.scale} settled`;
  const { windlass: before } = await one(bench, settings);
  await scale(bench, settings);
  // The last runs end, and their Events are written, a moment after Ready.
  await setTimeout(3000);
  const cpuBefore = bench.cpu();
  const idle = await effectsOf(bench, async () => {});
  const cpu = Object.entries(growth(cpuBefore, bench.cpu())).map(([name, used]) => `${name} ${used.toFixed(1)}`);
  console.log(`CPU seconds in ${OBSERVE_MS / 1000} idle seconds: ${cpu.join(', ')}`);
  const [after] = await bench.race(`Beside ${work}`, [windlass], { count: 1 }, rounds);
  await setTimeout(3000);
  let restart = NaN;
  const restarted = await effectsOf(bench, async () => void (restart = await timed(() => bench.restartWindlass())));
  const checks = [
    none('starts or signals when idle', idle.starts),
    none('writes when idle', idle.writes),
    none('starts or signals on restart', restarted.starts),
    none('writes on restart', restarted.writes),
    atMost('s until both are ready after a restart', restart, 30),
    below('MB at peak after a restart', total(bench.peakMegabytes()), 800),
    atMost(`× the ${before.toFixed(2)} s on an empty cluster, for one new object`, after / before, AS_QUICK),
  ];
  return { work, windlass: after, checks };
}

async function hanging(bench: Bench, settings: Settings): Promise<Result> {
  const work = `${settings.hanging} Jobs that hang`;
  const rounds = settings.rounds ?? 7;
  // The row before this one leaves new processes, which would flatter the comparison.
  await warmUp(bench);
  const [before] = await bench.race(`Before ${work}`, [windlass], { count: 1 }, rounds);
  await bench.sample(work, hangingWindlass, { count: settings.hanging });
  const [after] = await bench.race(`Beside ${work}`, [windlass], { count: 1 }, rounds);
  return { work, windlass: after, checks: [atMost(`× the ${before.toFixed(2)} s before`, after / before, AS_QUICK)] };
}

async function waiting(bench: Bench, settings: Settings): Promise<Result> {
  const work = `${settings.waiting} that lack their account`;
  const rounds = settings.rounds ?? 7;
  const perMinute = async () => {
    const before = total(await apiRequests(bench.stack));
    await setTimeout(OBSERVE_MS);
    return ((total(await apiRequests(bench.stack)) - before) * 60_000) / OBSERVE_MS;
  };
  const [before] = await bench.race(`Before ${work}`, [windlass], { count: 1 }, rounds);
  const idle = await perMinute();
  await bench.sample(work, waitingWindlass, { count: settings.waiting });
  const busy = await perMinute();
  const [after] = await bench.race(`Beside ${work}`, [windlass], { count: 1 }, rounds);
  const checks = [
    atMost(`× the ${before.toFixed(2)} s before`, after / before, AS_QUICK),
    atMost(`more requests a minute than the ${idle.toFixed(0)} before`, busy - idle, 60),
  ];
  return { work, windlass: after, checks };
}

/** It counts any write, and reads of what Windlass works with. The servers read other things by themselves. */
async function queued(bench: Bench, settings: Settings): Promise<Result> {
  const ours = /^(?!WATCH)\w+ (appdeployments|jobs|pods|controllerrevisions|secrets|configmaps)/;
  const checks = [];
  for (const reason of ['AwaitingApproval', 'WaitingForSlot'] as const) {
    await bench.sample(`${settings.queued} ${reason}`, queuedWindlass(reason), { count: settings.queued });
    const before = await apiRequests(bench.stack);
    const { starts, writes } = await effectsOf(bench, async () => {});
    const requests = total(growth(before, await apiRequests(bench.stack)), ours);
    checks.push(none(`requests, starts or signals while ${reason}`, requests + starts + writes));
  }
  return { work: `${settings.queued} that await approval, and as many a slot`, checks };
}

/** In the order in which they run: those that leave the most behind come last. */
export const ROWS: Record<string, Row> = {
  one,
  chain,
  reads,
  ...OPERATION_ROWS,
  pool,
  burst,
  workers,
  scale,
  settled,
  hanging,
  // `queued` comes before `waiting`, whose objects go on retrying and would be counted as its requests.
  queued,
  waiting,
  ...SYSTEM_ROWS,
  ...SUPPLY_CHAIN_ROWS,
};

/** Windlass is a long-running service, so it is measured once V8 has compiled its hot paths. */
export async function warmUp(bench: Bench): Promise<void> {
  await bench.sample(undefined, windlass, { count: 30 });
}

/** `helm` is its concurrency, or 0 to leave it out. */
async function compare(bench: Bench, title: string, work: Work, how: { rounds: number; helm: number }) {
  const contenders = [floor, windlass, ...(how.helm ? [helm(how.helm)] : [])];
  const medians = await bench.race(title, contenders, work, how.rounds);
  return { floor: medians[0], windlass: medians[1], helm: medians[2] };
}

/** Doubles it for as long as that gains 3%, and takes the quickest. */
async function bestHelmConcurrency(bench: Bench): Promise<number> {
  let best = { concurrency: 0, perRelease: Infinity };
  for (let concurrency = 8; concurrency <= 256; concurrency *= 2) {
    const count = Math.max(64, concurrency);
    const perRelease = (await bench.sample(`Trial of ${count}`, helm(concurrency), { count })) / count;
    const gained = perRelease < best.perRelease * 0.97;
    if (perRelease < best.perRelease) best = { concurrency, perRelease };
    if (!gained) break;
  }
  return best.concurrency;
}

// The API server renews a Lease of its own, so Windlass's Lease is judged by its version instead.
const WRITES = /^(POST|PUT|PATCH|APPLY|DELETE|DELETECOLLECTION) (?!leases)/;
const STARTS = /^(Start|Signal|SignalWithStart)WorkflowExecution$|^ExecuteMultiOperation$/;

/** What anyone asked of the two servers during an action, and for a while after it. */
async function effectsOf({ stack }: Bench, action: () => Promise<void>): Promise<{ starts: number; writes: number }> {
  const count = async () => ({ ...(await apiRequests(stack)), ...(await temporalRequests(stack)) });
  const leaseVersion = async () => (await stack.kube.get(leases, BINDING_LEASE)).metadata.resourceVersion;
  const [before, version] = [await count(), await leaseVersion()];
  if (!total(before, STARTS) || !total(before, WRITES)) throw new Error("the servers' counters missed the work so far");
  await action();
  await setTimeout(OBSERVE_MS);
  const made = growth(before, await count());
  for (const [what, times] of Object.entries(made)) {
    if (times > 0 && (WRITES.test(what) || STARTS.test(what))) console.log(`Unexpected: ${times} × ${what}`);
  }
  return { starts: total(made, STARTS), writes: total(made, WRITES) + Number(version !== (await leaseVersion())) };
}

/** For a row that later ones build on. */
function once(row: Row): Row {
  let result: Promise<Result> | undefined;
  return (bench, settings) => (result ??= row(bench, settings));
}
