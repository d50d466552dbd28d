import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scheduleSpecOf } from '../../controllers/system/calendar.js';
import { gatewayUrls } from '../../controllers/system/settings.js';
import { FINALIZER } from '../../api/labels.js';
import { SYSTEM_LIMITS } from '../../api/system-deployment.js';
import { changesOf, nextStep, rebind, recordChange, recordRelease } from '../../plan/system/changes.js';
import { deploymentName, usesOf } from '../../plan/system/components.js';
import { hostConflict } from '../../plan/system/hosts.js';
import { restingReport } from '../../plan/system/reports.js';
import { Situation } from '../../plan/system/situation.js';
import { recordCaughtUp, writeSummary } from '../../plan/system/summary.js';
import { faultOf } from '../../plan/system/validate.js';
import { viewsOf } from '../../plan/system/version-reports.js';
import { seeded } from '../properties/seed.js';
import { oneApp, systemObject, versionObject } from './manifests.js';
import { appsOf } from './order-system.js';

const AVAILABLE = { metadata: {}, status: { availableReplicas: 100 } };

/** Takes every step that is due, in a cluster where all is available at once. */
function settle(system, versions) {
  const situation = new Situation(system, versions, () => AVAILABLE);
  rebind(situation);
  for (let steps = 0; ; steps++) {
    expect(steps).toBeLessThan(50);
    recordCaughtUp(situation, [], 0);
    writeSummary(situation);
    const step = nextStep(situation, 0);
    if (!step) break;
    if (step === 'switch') recordRelease(situation, 0);
    for (const change of changesOf(situation, 0)) if (change.step === step) recordChange(situation, change);
  }
  for (const { version, fields } of viewsOf(situation)) version.status = fields;
  return situation;
}

const states = ({ status }) => Object.fromEntries(status.versions.map(({ version, state }) => [version, state]));
const simple = (version, created) => versionObject(version, oneApp({ ui: { image: version } }), { created });

describe('distillation', () => {
  const WALK_THROUGH = {
    a: { deployed: ['api-srv', 'order-ui', 'worker'], reused: [], apps: { fulfillment: 'a', 'web-ui': 'a' } },
    b: { deployed: ['order-ui'], reused: ['api-srv', 'worker'], apps: { fulfillment: 'a', 'web-ui': 'b' } },
    c: { deployed: ['api-srv'], reused: ['order-ui', 'worker'], apps: { fulfillment: 'c', 'web-ui': 'c' } },
    d: { deployed: ['order-ui', 'reviews'], reused: ['api-srv', 'worker'], apps: { fulfillment: 'c', 'web-ui': 'd' } },
  };

  test('versions of one file give one result, in whatever order and batches they are seen', () => {
    const arrivals = fc.shuffledSubarray([...'abcd'], { minLength: 4 });
    fc.assert(
      fc.property(arrivals, fc.array(fc.boolean(), { minLength: 4 }), (order, looks) => {
        const [system, seen] = [systemObject(), []];
        for (const [index, name] of order.entries()) {
          seen.push(versionObject(name, appsOf(name)));
          if (looks[index] || index === 3) settle(system, seen);
        }
        expect(Object.fromEntries(seen.map(({ spec, status }) => [spec.version, status]))).toMatchObject(WALK_THROUGH);
        expect(system.status.components).toHaveLength(7);

        settle(
          system,
          seen.filter(({ spec }) => spec.version === 'd'),
        );
        expect(seen[order.indexOf('d')].status).toMatchObject(WALK_THROUGH.d);
        expect(system.status.components.map(({ version }) => version)).toEqual([...'cdda']);
      }),
      { ...seeded, numRuns: seeded.numRuns / 10 },
    );
  });

  test('a name follows from what the pods run, and stays the same between releases of Windlass', () => {
    const nameOf = (component) => usesOf(versionObject('a', oneApp({ ui: component })))[0].deployment;
    const name = nameOf({ image: 'ui:1', resources: { limits: { cpu: '1', memory: '1Gi' } } });
    expect(name).toBe('order-ui-643a1d46d7');
    expect(
      nameOf({ replicas: 3, port: 8080, env: [], resources: { limits: { memory: '1Gi', cpu: '1' } }, image: 'ui:1' }),
    ).toBe(name);
    const variants = [
      {},
      { image: 'ui:2' },
      { port: 80 },
      { args: ['a', 'b'] },
      { args: ['b', 'a'] },
      { command: ['a', 'b'] },
    ];
    expect(new Set(variants.map((change) => nameOf({ image: 'ui:1', ...change }))).size).toBe(variants.length);
    const long = ['a', 'b'].map((end) => deploymentName(`${'x.'.repeat(120)}${end}`, 'ui', { image: 'ui' }));
    for (const one of long) expect(one).toMatch(/^[a-z0-9-]{1,63}$/);
    expect(long[0]).not.toBe(long[1]);
  });

  test('two apps can run two variants of one component', () => {
    const system = systemObject();
    const apps = (image) => ({
      one: { components: { api: { image: 'api:1' } } },
      two: { components: { api: { image } } },
    });
    const versions = [versionObject('a', apps('api:1')), versionObject('b', apps('api:2'))];
    settle(system, versions);
    expect(system.status.components.map(({ version }) => version).sort()).toEqual(['a', 'b']);
    expect(versions[1].status).toMatchObject({ deployed: ['api'], reused: ['api'], apps: { one: 'a', two: 'b' } });
  });

  test('status grows with what runs, not with versions times components', () => {
    const components = (changed) =>
      Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`c${at}`, { image: at ? 'same' : changed }]));
    const system = systemObject();
    settle(
      system,
      Array.from({ length: 30 }, (_, at) => versionObject(`v${at}`, oneApp(components(`v${at}`)), { created: at })),
    );
    expect(system.status.components).toHaveLength(229);
    expect(JSON.stringify(system.status).length).toBeLessThan(30_000);
  });
});

describe('releases', () => {
  test('keepVersions retires the oldest for good, sparing the current and the previous release', () => {
    const system = systemObject();
    const versions = [...'abcdef'].map(simple);
    for (const release of 'abc') settle(Object.assign(system, { spec: { ...system.spec, release } }), versions);
    system.spec.keepVersions = 2;
    settle(system, versions);
    const kept = { a: 'Retired', b: 'Ready', c: 'Ready', d: 'Retired', e: 'Ready' };
    expect(states(system)).toEqual({ ...kept, f: 'Ready' });
    settle(system, versions.slice(0, -1));
    expect(states(system)).toEqual(kept);
    system.spec.release = 'a';
    settle(system, versions.slice(0, -1));
    expect([system.status.release, states(system)]).toEqual(['a', { ...kept, a: 'Ready', b: 'Retired' }]);
  });

  test('the last ten are kept, and without a release there is none', () => {
    const [system, versions] = [systemObject(), [...'ab'].map(simple)];
    for (const release of [...'abababababab', undefined])
      settle(Object.assign(system, { spec: { ...system.spec, release } }), versions);
    expect([system.status.release, system.status.releases.map(({ version }) => version).join('')]).toEqual([
      undefined,
      'bababababa',
    ]);
  });

  test('a version can be released as its host spells it', () => {
    const system = systemObject({ release: 'v2-0' });
    expect([restingReport(settle(system, [simple('v2.0', 0)])).state, system.status.release]).toEqual([
      'ready',
      'v2.0',
    ]);
  });

  test('a deprecated version is not released', () => {
    const [system, versions] = [systemObject({ release: 'a' }), [...'ab'].map(simple)];
    settle(system, versions);
    [versions[1].spec.deprecated, system.spec.release] = [true, 'b'];
    expect(restingReport(settle(system, versions))).toMatchObject({
      state: 'stalled',
      message: expect.stringMatching(/^spec.release.*Version a is released/),
    });
  });

  test('a suspended version that is deleted or deprecated says what it waits for', () => {
    const [system, versions] = [systemObject({ release: 'a' }), [...'abcd'].map(simple)];
    settle(system, versions);
    for (const { metadata } of versions) metadata.annotations = { 'windlass.dev/suspend': 'true' };
    [versions[0].spec.deprecated, versions[1].spec.deprecated] = [true, true];
    Object.assign(versions[2].metadata, { deletionTimestamp: 'now', finalizers: [FINALIZER.teardown] });
    const phases = viewsOf(settle(system, versions)).map(({ report }) => report.phase);
    expect(phases).toEqual(['Ready', 'Suspended', 'Suspended', 'Ready']);
  });

  test('a release that is deleted by force keeps its components, until its like is created', () => {
    const system = systemObject({ release: 'a' });
    settle(system, [simple('a', 0)]);
    expect([restingReport(settle(system, [])).reason, system.status.components.length]).toEqual(['ReleaseLost', 1]);
    const heir = simple('a', 5);
    heir.metadata.uid = 'restored';
    expect(restingReport(settle(system, [heir])).reason).toBe('SystemReady');
  });

  test("a drain's time runs from when the gateways have caught up", () => {
    const system = systemObject({ drainTimeout: '10s' }, { versions: [{ version: 'a', state: 'Draining' }] });
    const after = (now) => (recordCaughtUp(new Situation(system, []), [{ busy: ['a'] }], now), states(system).a);
    expect([100_000, 109_000, 110_000].map(after)).toEqual(['Draining', 'Draining', 'Drained']);
  });
});

describe('bad input', () => {
  const ui = { image: 'ui' };
  const many = Object.fromEntries(
    Array.from({ length: SYSTEM_LIMITS.componentsPerVersion }, (_, at) => [`c${at}`, ui]),
  );
  test.for([
    [oneApp({ ui }, { cron: [{ schedule: '@daily', component: 'constructor' }] }), 'web.adapters.cron[0].component'],
    [
      oneApp({ ui }, { cron: [{ schedule: '@daily', component: 'ui', path: '/../other' }] }),
      'web.adapters.cron[0].path',
    ],
    [oneApp({ ui }, { http: [{ pathPrefix: 'api', component: 'ui' }] }), 'web.adapters.http[0].pathPrefix'],
    [{ ...oneApp({ ui }), two: oneApp({ ui }).web }, 'two.adapters.http[0].pathPrefix'],
    [
      oneApp({ ui }, { http: ['/a', '/a/'].map((pathPrefix) => ({ pathPrefix, component: 'ui' })) }),
      'web.adapters.http[1].pathPrefix',
    ],
    [oneApp({ _state: ui }), 'web.components._state'],
    [{ 'a,b': oneApp({ ui }).web }, 'a,b'],
    [oneApp({ ui: { ...ui, env: [{ name: 'WINDLASS_GATEWAY' }] } }), 'web.components.ui.env[0].name'],
    [oneApp({ ui: { ...ui, env: [{ name: 'A' }, { name: 'A' }] } }), 'web.components.ui.env[1]'],
    [{ ...oneApp({ ui }), two: { components: many } }, ''],
  ])('%$ is refused with its field', ([apps, field]) => {
    expect(faultOf(versionObject('a', apps)).split(': ')[0]).toBe(['spec.apps', field].filter(Boolean).join('.'));
  });

  test.for([
    '',
    '* * *',
    '* * * * * * *',
    '61 * * * *',
    '0 0 30 2 *',
    '0 0 L * *',
    '0 0 * * 5L',
    '0 0 * * 1#2',
    'H * * * *',
    '@often',
  ])('the schedule "%s" is refused', (schedule) =>
    expect(scheduleSpecOf({ schedule, field: 'cron' })).rejects.toThrow(/^cron.schedule: /),
  );

  test.for(['Mars/Olympus', '+01:00', ''])('the time zone "%s" is refused', (timeZone) =>
    expect(scheduleSpecOf({ schedule: '@daily', timeZone, field: 'cron' })).rejects.toThrow(/^cron.timeZone: /),
  );
});

test.for(['@yearly', '@monthly', '@weekly', '@daily', '@midnight', '@hourly', '0 9 * jul mon-thu'])(
  'the schedule "%s" is one calendar',
  async (schedule) => {
    expect((await scheduleSpecOf({ schedule })).calendars).toHaveLength(1);
  },
);

test('a worker that was given no gateway URL changes none', () => {
  const recorded = { gatewayUrl: 'a', gatewayPreviewUrl: 'b', gatewayInternalUrl: 'c' };
  expect(gatewayUrls({ gatewayPreviewUrl: 'new' }, recorded)).toEqual({ ...recorded, gatewayPreviewUrl: 'new' });
});

test('a time zone keeps its present name', async () => {
  expect((await scheduleSpecOf({ schedule: '@daily', timeZone: 'Asia/Kolkata' })).timezone).toBe('Asia/Kolkata');
});

test('as in cron, either of two given days will do', async () => {
  const time = { second: [0], minute: [0, 30], hour: [9], month: ['JULY'] };
  expect(await scheduleSpecOf({ schedule: '*/30 9 1 JUL THU,7', timeZone: 'europe/paris' })).toMatchObject({
    timezone: 'Europe/Paris',
    calendars: [
      { ...time, dayOfMonth: [1] },
      { ...time, dayOfWeek: expect.toSatisfy((days) => days.toSorted().join() === 'SUNDAY,THURSDAY') },
    ],
  });
});

test.for([
  ['shop.example.com', 'shop', true],
  ['shop.example.com', 'other', true],
  ['b.shop.example.com', 'other', true],
  ['example.com', 'other', true],
  ['order.shop.sys.localhost', 'other', true],
  ['shop.sys.localhost', 'other', true],
  ['localhost', 'other', true],
  ['api.shop.example.com', 'shop', false],
  ['blog.example.com', 'other', false],
  ['blog.localhost', 'other', false],
])('beside shop.example.com of namespace shop, is %s refused to namespace %s? %s', ([host, namespace, refused]) => {
  const holder = systemObject({}, { host: 'shop.example.com' });
  expect(
    hostConflict(systemObject({ host }, {}, { namespace, name: 'rival', uid: 'rival' }), [holder]) !== undefined,
  ).toBe(refused);
});
