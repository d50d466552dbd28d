// Finds a story's writes by watching it run, and names them so that another run's can be recognised.
import { until } from '../../support/until.js';
import type { Scenario, Story } from '../kinds/scenario.js';
import type { Fault } from './proxy.js';
import type { Rig } from './rig.js';
import { play, runTrial } from './run.js';
import { LONG } from './seed.js';
import type { Trial } from './trial.js';

/** Calls `rule` with a name such as `PUT appdeployments/app/status #2` for each write. Dry runs count in a long run. */
export function onWrite(trial: Trial, rule: (write: string) => Fault | void | Promise<Fault | void>) {
  const counts = new Map<string, number>();
  return trial.intercept(({ method, url, body }) => {
    const dryRun = url.searchParams.has('dryRun');
    if (method === 'GET' || (dryRun && !LONG)) return;
    const path = url.pathname.replace(/^\/(api|apis\/[^/]+)\/[^/]+\/(namespaces\/[^/]+\/(?=.))?/, '');
    const target = (method === 'POST' ? `${path}/${JSON.parse(body).metadata.name}` : path)
      .replace(/^(pods\/.*)-\w{5}$/, '$1')
      .replaceAll(trial.id, 'trial')
      .replace(/-[0-9a-f]{8,}\b/g, '');
    const write = `${method} ${target}${dryRun ? ' (dry run)' : ''}`;
    counts.set(write, (counts.get(write) ?? 0) + 1);
    return rule(`${write} #${counts.get(write)}`);
  });
}

/** Waits until each run has ended or awaits approval, since a run still tidies up after status shows its result. */
export async function quiet(trial: Trial) {
  for (const name of trial.needs.keys()) {
    const isQuiet = async () =>
      (await trial.workflow(name).describe()).closeTime ?? (await trial.get(name))?.status.plan;
    await until(`the run of ${name} to end`, isQuiet);
  }
}

/** Plays the story, and applies the rule to its writes and to none of its arrangement's. */
export async function playWatched(trial: Trial, story: Story, rule: Parameters<typeof onWrite>[1]) {
  await story.arrange?.(trial);
  await quiet(trial);
  const lift = onWrite(trial, rule);
  await play(trial, story);
  await quiet(trial);
  lift();
}

const RECORDINGS = 3;

/** The writes that every one of a few clean runs makes. A write that a race repeated is not one to aim at. */
export async function recordWrites(rig: Rig, scenario: Scenario, story: Story) {
  const record = async (trial: Trial) => {
    const writes: string[] = [];
    await playWatched(trial, story, (write) => void writes.push(write));
    return writes;
  };
  const runs = await Promise.all(Array.from({ length: RECORDINGS }, () => runTrial(rig, scenario, record)));
  return runs[0].filter((write) => runs.every((run) => run.includes(write)));
}
