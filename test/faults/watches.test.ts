// Each fault strikes every watch while all stories are at their midpoint, so each story misses the end of a Job.
import { expect } from 'vitest';
import { jobs, trueCondition } from '../../api/objects.js';
import { until } from '../support/until.js';
import { appDeployment } from './kinds/app-deployment.js';
import { storiesFor } from './kinds/index.js';
import { type OpenWatch, refusal } from './rig/proxy.js';
import { faultTest as test } from './rig/fault-test.js';
import { type Rig } from './rig/rig.js';
import { playInterrupted, runTrial, together } from './rig/run.js';
import { quiet } from './rig/writes.js';

const versionOf = (url: URL) => Number(url.searchParams.get('resourceVersion'));
const errorEvent = (code: number) => `${JSON.stringify({ type: 'ERROR', object: refusal(code) })}\n`;

/** Stalls those that are open, and those that open until `lift` is called. */
function stallWatches({ proxy }: Rig, pathEnd = '') {
  const stalled: OpenWatch[] = [];
  const lift = proxy.onWatch((watch) => watch.url.pathname.endsWith(pathEnd) && (watch.stall(), stalled.push(watch)));
  return { stalled, lift };
}

/** Stalls the watches until the held pods have ended unseen, and then hands them to `end`. */
function missEvents(rig: Rig, end: (watches: OpenWatch[]) => unknown) {
  let blind;
  const stall = async () => (blind = stallWatches(rig));
  const finish = async () => {
    blind.lift();
    expect(blind.stalled).not.toEqual([]);
    await end(blind.stalled);
  };
  return together(
    storiesFor(expect.getState().currentTestName),
    [stall, finish],
    ({ title, scenario, story }, stalls, finishes) => {
      const body = (trial) =>
        playInterrupted(trial, story, async (release) => {
          await stalls();
          const ended = trial.ledger.results().length;
          release();
          await until('the held pod to end', () => trial.ledger.results().length > ended);
          await finishes();
        });
      return runTrial(rig, scenario, body, title);
    },
  );
}

test('watches that stall silently are replaced', ({ rig }) => missEvents(rig, () => {}));

test('watches that break off in mid-event go on', ({ rig }) =>
  missEvents(rig, (watches) => watches.forEach((watch) => watch.end('{"type": "MODIF'))));

test('watches that report an error in the stream go on', ({ rig }) =>
  missEvents(rig, (watches) => watches.forEach((watch) => watch.end(errorEvent(500)))));

test.for(['in the stream', 'as a status'])(
  'watches whose version is gone (410 %s) list again',
  async (how, { rig }) => {
    let lift;
    await missEvents(rig, async (watches) => {
      // As after a compaction, no older version is ever served again.
      const { resourceVersion } = await rig.stack.kube.snapshot(appDeployment.kind, {});
      const isGone = ({ isWatch, url }) => isWatch && versionOf(url) < Number(resourceVersion);
      lift = rig.proxy.intercept((call) => (isGone(call) ? { code: 410 } : undefined));
      for (const watch of watches) watch.end(how === 'in the stream' ? errorEvent(410) : '');
    }).finally(() => lift?.());
  },
);

test('watches that get 429 wait for as long as Retry-After says', async ({ rig }) => {
  // Two watches can ask for the very same, so each is refused once, and the request after those is a second try.
  const asked = new Map<string, { watches: number; times: number[] }>();
  const keyOf = ({ pathname, searchParams }: URL) =>
    [pathname, searchParams.get('fieldSelector'), searchParams.get('labelSelector')].join();
  const lift = rig.proxy.intercept(({ isWatch, url }) => {
    const known = isWatch && asked.get(keyOf(url));
    if (known && known.times.push(Date.now()) <= known.watches) return { code: 429, retryAfter: 2 };
  });
  await missEvents(rig, (watches) => {
    for (const { url } of watches)
      asked.set(keyOf(url), { watches: (asked.get(keyOf(url))?.watches ?? 0) + 1, times: [] });
    for (const watch of watches) watch.end('');
  });
  // A watch that was started on demand may have been given up meanwhile.
  const waits = () =>
    [...asked.values()].flatMap(({ watches, times }) => (times.length > watches ? [times[watches] - times[0]] : []));
  await until('a second try', () => waits().length > 0).finally(lift);
  expect(Math.min(...waits())).toBeGreaterThan(1950);
});

test('a Job that fails while only the watch on pods is stalled is seen to its end', ({ rig }) =>
  runTrial(rig, appDeployment, async (trial) => {
    // The watcher then takes the Job for ended, while the workflow sees that its pod is still dying.
    const { stalled, lift } = stallWatches(rig, '/pods');
    trial.ledger.hold('app', 'up');
    await trial.apply('app', { spec: { timeout: '2s', retry: { attempts: 1 } } });
    const hasFailed = async () => trueCondition(await trial.box.kube.get(jobs, trial.at('provision-app')), 'Failed');
    await until('the Job to fail', hasFailed).finally(lift);
    for (const watch of stalled) watch.end(errorEvent(410));
    expect(await trial.reason('app', 'ProvisionFailed')).toContain('timed out after 2s');
    expect(trial.ledger.results()).toEqual(['app up killed', 'app down ok']);
  }));

test('a wait that begins and ends while the watcher is blind does not last', ({ rig }) =>
  runTrial(rig, appDeployment, async (trial) => {
    await trial.provision('base');
    await quiet(trial);
    let [statusWrites, baseIsHeld, baseMayLook] = [0, false, false];
    let blind;
    // The dependant claims a dependency that has just been deleted, and withdraws once that has begun to wait for it.
    trial.intercept(async ({ method, url }) => {
      if (method === 'GET' && url.pathname.endsWith('/base') && statusWrites === 1 && !baseIsHeld) {
        baseIsHeld = true;
        await until('the claim', () => baseMayLook);
      }
      if (method !== 'PUT' || !url.pathname.endsWith('/app/status')) return;
      if (++statusWrites === 1) {
        await trial.delete('base');
        await until('the teardown to begin', () => baseIsHeld);
        blind = stallWatches(rig);
      } else if (statusWrites === 2) {
        baseMayLook = true;
        await trial.reason('base', 'WaitingForDependants');
      }
    });
    await trial.apply('app', { needs: ['base'] });
    await trial.reason('app', 'WaitingForDependencies').finally(() => blind?.lift());
    expect(statusWrites).toBeGreaterThan(1);
    for (const watch of blind.stalled) watch.end(errorEvent(410));
    await trial.gone('base');
    expect(trial.ledger.results()).toEqual(['base up ok', 'base down ok']);
  }));
