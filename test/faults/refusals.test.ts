// An API server that is overloaded or failing, or whose admission refuses for now.
import { describe, expect } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { leadingCondition } from '../../api/conditions.js';
import { configMaps, resource, roles, secrets } from '../../api/objects.js';
import { isApiRefusal } from '../../platform/kube/errors.js';
import { fillQuota } from '../support/quota.js';
import { grantAll } from '../support/rights.js';
import { until } from '../support/until.js';
import { appDeployment } from './kinds/app-deployment.js';
import { STORIES, storiesFor } from './kinds/index.js';
import { faultTest as test } from './rig/fault-test.js';
import { play, runTrial } from './rig/run.js';
import { Dice, EACH_ROUND } from './rig/seed.js';
import { startWebhook } from './rig/webhook.js';
import { quiet } from './rig/writes.js';

const ERRORS = [{ code: 500 }, { code: 502 }, { code: 503 }, { code: 504 }, { code: 429 }, { lost: true }];
const ROUNDS_OF_STORIES = storiesFor('errors').flatMap((one) => EACH_ROUND.map((round) => ({ ...one, round })));

describe.concurrent('errors', () => {
  test.for(ROUNDS_OF_STORIES)('$title survives 5xx at random (round $round)', ({ title, round, ...one }, { rig }) =>
    runTrial(rig, one.scenario, async (trial) => {
      await one.story.arrange?.(trial);
      const dice = new Dice(`errors/${title}/${round}`);
      const unlucky = new Set(Array.from({ length: 6 }, (_, index) => index * 10 + dice.below(10)));
      let calls = 0;
      trial.intercept(() => (unlucky.delete(calls++) ? dice.pick(ERRORS) : undefined));
      await play(trial, one.story);
      expect(unlucky.size).toBeLessThan(6);
    }),
  );

  test.for(storiesFor('Retry-After'))('$title waits for as long as Retry-After says', ({ scenario, story }, { rig }) =>
    runTrial(rig, scenario, async (trial) => {
      await story.arrange?.(trial);
      await quiet(trial);
      const times = [];
      const status = `/${trial.at(story.midpoint[0]).name}/status`;
      trial.intercept(({ method, url }) => {
        const first = method === 'PUT' && url.pathname.endsWith(status) && times.push(Date.now()) === 1;
        return first ? { code: 429, retryAfter: 3 } : undefined;
      });
      await play(trial, story);
      expect(times[1] - times[0]).toBeGreaterThan(2950);
    }),
  );

  test('a write that keeps failing is tried less and less often, although reads work', ({ rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      const times = [];
      trial.intercept(({ method, url }) => {
        const createsJob = method === 'POST' && url.pathname.endsWith('/jobs') && !url.searchParams.has('dryRun');
        return createsJob && times.push(Date.now()) <= 7 ? { code: 503 } : undefined;
      });
      await trial.provision('app');
      expect(times[7] - times[6]).toBeGreaterThan(3950);
    }));
});

describe.concurrent('an object that is deleted between a read and its update', () => {
  test('is made again, and not reported as an obstacle', ({ rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      const { box } = trial;
      await grantAll(box.kube, box.namespace);
      const manifests = {
        objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'token' }, data: { first: 'one' } }],
        outputs: { all: { object: 'ConfigMap/token', path: '.data' } },
      };
      await box.provisioned('kept', { provision: undefined, teardown: undefined, manifests, secretOutputs: ['all'] });
      let deletions = 0;
      const reasons = [];
      trial.intercept(async ({ method, url, body }) => {
        if (method === 'PUT' && url.pathname.endsWith('/kept/status'))
          reasons.push(leadingCondition(JSON.parse(body)).reason);
        if (method !== 'PUT' || !url.pathname.endsWith('/secrets/kept-outputs') || deletions++ > 0) return;
        await box.kube.delete(secrets, box.at('kept-outputs'));
      });
      await box.kube.merge(configMaps, box.at('token'), { data: { second: 'two' } });
      await until('the new output', async () =>
        atob((await box.kube.get(secrets, box.at('kept-outputs')))?.data.all ?? '').includes('two'),
      );
      expect(deletions).toBeGreaterThan(0);
      await box.deleted('kept');
      expect(reasons).toContain('Provisioned');
      expect(reasons).not.toContain('ObjectConflict');
    }));

  test('is told apart from a missing namespace or kind', async ({ rig: { stack } }) => {
    const { kube } = stack;
    const metadata = { namespace: 'default', name: 'absent', resourceVersion: '1' };
    const requests = [
      kube.replace(secrets, { metadata }),
      kube.replace(appDeployments, { metadata }, 'status'),
      kube.merge(roles, { ...metadata, name: 'system:absent' }, {}),
      kube.apply(secrets, { metadata: { namespace: 'absent', name: 'absent' } }),
      kube.merge(resource('absent.example.com/v1', 'Absent', 'absents'), metadata, {}),
    ];
    const errors = await Promise.all(requests.map((request) => request.catch((error) => error)));
    expect(errors.map(({ code }) => code)).toEqual([404, 404, 404, 404, 404]);
    expect(errors.map(isApiRefusal)).toEqual([false, false, false, true, true]);
  });
});

describe.concurrent('admission', () => {
  const HOOKED = [
    { plural: 'jobs', operation: 'CREATE', says: true },
    { plural: 'pods', operation: 'CREATE', says: true },
    { plural: 'controllerrevisions', operation: 'CREATE', says: true },
    { plural: 'secrets', operation: 'CREATE', says: true },
    { plural: 'appdeployments', operation: 'UPDATE', says: true },
    { plural: 'pods', operation: 'UPDATE', says: false },
  ];
  test.for(HOOKED)('a provision waits for a webhook on $operation of $plural that is down', (hooked, { rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      const webhook = await startWebhook(trial, [hooked.plural], [hooked.operation]);
      webhook.down = true;
      await trial.apply('app', { spec: { retry: { attempts: 1 } } });
      if (hooked.says) expect(await trial.reason('app', 'WaitingForCluster')).toContain('failed calling webhook');
      await until('a second try', () => webhook.dropped >= 2);
      await webhook.close();
      await trial.ready('app');
      expect(trial.ledger.results()).toEqual(['app up ok']);
    }),
  );

  test('a teardown waits for a webhook that is down', ({ rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      await trial.provision('app');
      const webhook = await startWebhook(trial, ['jobs'], ['CREATE']);
      webhook.down = true;
      await trial.delete('app');
      expect(await trial.reason('app', 'WaitingForCluster')).toContain('failed calling webhook');
      webhook.down = false;
      await trial.gone('app').finally(webhook.close);
    }));

  const COUNTED = ['pods', 'count/jobs.batch', 'count/controllerrevisions.apps', 'count/secrets'];
  test.for(COUNTED)('a provision waits for a full quota of %s, and says so', (counted, { rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      const lift = await fillQuota(trial.box.kube, trial.box.at('full'), counted);
      await trial.apply('app', { spec: { retry: { attempts: 1 } } });
      expect(await trial.reason('app', 'WaitingForCluster')).toContain('exceeded quota');
      await lift();
      await trial.ready('app');
      expect(trial.ledger.results()).toEqual(['app up ok']);
    }),
  );

  test('a teardown waits for a full quota', ({ rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      await trial.provision('app');
      const lift = await fillQuota(trial.box.kube, trial.box.at('full'), 'pods');
      await trial.delete('app');
      expect(await trial.reason('app', 'WaitingForCluster')).toContain('exceeded quota');
      await lift();
    }));

  const APP_STORIES = STORIES.filter(({ title }) =>
    /^AppDeployment (provision|compensation|rollback|teardown|plan)$/.test(title),
  );
  test.for(APP_STORIES)('$title goes on although an injected sidecar never exits', ({ story }, { rig }) =>
    runTrial(rig, appDeployment, async (trial) => {
      const command = ['sh', '-c', 'trap exit TERM; while :; do sleep 0.2; done'];
      const patch = [{ op: 'add', path: '/spec/containers/-', value: { name: 'mesh', image: 'busybox', command } }];
      const webhook = await startWebhook(trial, ['pods'], ['CREATE'], patch);
      await story.arrange?.(trial);
      await play(trial, story);
      expect((await trial.box.event('Stopping')).message).toContain('sidecar');
      await webhook.close();
    }),
  );
});
