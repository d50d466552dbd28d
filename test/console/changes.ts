import { expect } from 'vitest';
import { Environment } from '../operation/environment.js';
import { planJob } from '../safe-changes/support.js';
import { button, inspect, link, sees } from './browser.js';
import { scenario } from './fixture.js';

scenario.concurrent('a plan is found, read and approved, and its change is rolled back', async ({ world, visit }) => {
  const box = await world.box('production');
  const env = new Environment(box, 'shop');
  const db = (version) =>
    env.running('db', version, '', [], { plan: planJob(box, 'db', '1 to add <b>now</b>'), approval: 'Updates' });
  await env.provisioned([db('v1')]);
  await env.edit({ applications: [db('v2')] });

  const page = await visit('?namespace=production');
  await sees(page, '1 to add <b>now</b>');
  await inspect(page, 'overview-approvals');
  await link(page, 'shop/db').click();
  await sees(page, 'planning');
  await link(page, 'Operation shop').click();
  await sees(page, 'db awaits approval');
  expect(await page.locator('.differences').innerText()).toMatch(/provision.*command[^]*v1[^]*v2/);
  await inspect(page, 'detail-approval');
  await button(page, 'Approve').click();
  await button(page.getByRole('dialog'), 'Approve').click();
  await sees(page, 'approved by');
  await env.phase('Reconciled');

  box.open('same');
  await button(page, 'Roll back to revision 1').click();
  await page.getByRole('dialog').locator('.differences').waitFor();
  await inspect(page, 'detail-rollback');
  await button(page.getByRole('dialog'), 'Roll back').click();
  await button(page, 'Roll back to revision 2').waitFor();
  await button(page, 'Run again').click();
  await button(page.getByRole('dialog'), 'Run again').click();
  await box.noted('v1', 3);
  expect(box.ledger()).toEqual(['v1', '?db', 'v2', '?db', 'v1', '?db', 'v1']);
});
