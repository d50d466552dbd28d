import { expect } from 'vitest';
import { appDeployments } from '../../api/app-deployment.js';
import { button, link, sees } from './browser.js';
import { scenario } from './fixture.js';

const OBJECTS = 2000;
const WRITERS = 20;

async function timed(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return Math.round(performance.now() - began);
}

scenario(`the overview draws a page of ${OBJECTS} objects, and searches them all`, async ({ world, visit }) => {
  // It would run every one of them.
  await world.windlass.stop('SIGKILL');
  const box = await world.box('crowd');
  const write = async (first) => {
    for (let index = first; index < OBJECTS; index += WRITERS) await box.create(`service-${index}`);
  };
  await Promise.all(Array.from({ length: WRITERS }, (_, first) => write(first)));

  const fresh = await world.startConsole(world.stack.cluster.kubeconfig);
  const listed = (page) => sees(page, '100 of 2,000 resources');
  let page;
  const cold = await timed(async () => listed((page = await visit('?namespace=crowd', fresh))));
  const reload = await timed(() => page.reload().then(() => listed(page)));
  await button(page, 'Show 100 more').click();
  await link(page, 'service-199').waitFor();
  expect(await page.locator('tbody tr').count()).toBe(200);

  const keys = await page.getByLabel('Search').evaluate(async (input) => {
    const times = [];
    for (const letter of 'service-1999') {
      const began = performance.now();
      input.value += letter;
      input.dispatchEvent(new Event('input'));
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      times.push(Math.round(performance.now() - began));
    }
    return times;
  });
  expect(await page.locator('tbody a').allTextContents()).toEqual(['service-1999']);

  await page.getByLabel('Search').fill('');
  const stalled = { type: 'Stalled', status: 'True', reason: 'Failed', message: '', lastTransitionTime: '' };
  const status = { observedGeneration: 1, phase: 'Failed', conditions: [stalled] };
  const change = await timed(async () => {
    await box.kube.merge(appDeployments, box.at('service-1500'), { status }, 'status');
    await link(page.locator('tbody tr').first(), 'service-1500').waitFor();
  });
  console.log(`ms with ${OBJECTS} objects:`, { cold, reload, slowestKey: Math.max(...keys), change });
});
