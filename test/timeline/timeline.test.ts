// What a person sees in Temporal, for every step of every kind. A signal arrives during each write, also a run's last.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ALL_KINDS } from '../../api/kinds.js';
import { WAKE_SIGNAL } from '../../api/workflows.js';
import { type Rig, startRig } from '../faults/rig/rig.js';
import { saveHistory } from '../replay/histories.js';
import { installCrd, widgets } from '../supply-chain/chain-box.js';
import { Sandbox } from '../support/sandbox.js';
import { timelineOf } from '../support/timeline.js';
import { STORIES } from './stories.js';

let rig: Rig;
/** As `workflow type for a first provision/step`, which is the same for the three kinds of provider. */
const seen = new Set<string>();
const runs = new Map();
let lateSignals = 0;

beforeAll(async () => {
  rig = await startRig();
  await installCrd(rig.stack.kube, widgets);
  rig.proxy.intercept(async ({ method, body }) => {
    const id = method === 'PUT' && JSON.parse(body).status?.workflow?.id;
    const signal = () => rig.stack.temporal.workflow.getHandle(id).signal(WAKE_SIGNAL);
    if (id)
      await signal().then(
        () => lateSignals++,
        () => undefined,
      );
  });
  await rig.startWindlass();
});

afterAll(async () => {
  const folder = process.env.TIMELINE_PICTURES;
  try {
    if (folder) await (await import('./pictures.js')).savePictures(folder, rig.stack.cluster.temporal.uiUrl, runs);
  } finally {
    await rig?.stop();
  }
});

test.concurrent.for(Object.entries(STORIES))('%s', async ([, story], { expect }) => {
  const read = async (handle, name: string) => {
    const timeline = await timelineOf(handle);
    const { workflows } = ALL_KINDS.find((kind) => Object.values(kind.workflows).includes(timeline.type));
    for (const { step } of timeline.rows) seen.add(`${workflows.apply}/${step}`);
    if (process.env.RECORD_HISTORIES) saveHistory(`${timeline.type}.${name}`, handle.workflowId, timeline.history);
    runs.set(`${timeline.type}.${name}`, { workflowId: handle.workflowId, runId: timeline.runId });
    return timeline;
  };
  await story({ rig, box: await Sandbox.create(rig.stack), read, expect });
});

test('those histories hold every step that any kind declares', () => {
  const declared = ALL_KINDS.flatMap(({ workflows, steps }) =>
    Object.keys(steps).map((step) => `${workflows.apply}/${step}`),
  );
  expect([...seen].sort()).toEqual([...new Set(declared)].sort());
  expect(lateSignals).toBeGreaterThan(seen.size);
});
