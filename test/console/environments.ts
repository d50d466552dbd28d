import { expect } from 'vitest';
import { requirements } from '../../api/requirement.js';
import { Platform } from '../self-service/support.js';
import { button, inspect, link, sees } from './browser.js';
import { newUser, scenario } from './fixture.js';

scenario.concurrent('a developer orders, reads, extends and deletes an environment', async ({ world, visit }) => {
  const platform = new Platform(await world.box('platform'));
  const team = await platform.team();
  const properties = {
    branch: { type: 'string', pattern: '^[a-z-]+$', title: 'Branch' },
    size: { enum: ['small', 'large'], default: 'small' },
  };
  await platform.offer({
    description: 'The shop at one branch',
    limits: { ttl: '72h' },
    parameters: { required: ['branch'], properties },
  });
  const user = await newUser(team.box, 'developer');
  await user.grant([{ apiGroups: [requirements.group], resources: [requirements.plural], verbs: ['*'] }]);
  const served = await world.startConsole(user.kubeconfig, '-n', team.box.namespace);

  const page = await visit('environments', served);
  await sees(page, 'The shop at one branch');
  await inspect(page, 'environments');
  const order = async (name: string, branch: string) => {
    await page.getByLabel('Name').fill(name);
    await page.getByLabel('Branch').fill(branch);
    await button(page, 'Order').click();
  };
  await link(page, 'platform/preview').click();
  await page.getByLabel('Lifetime').fill('3h');
  await order('pr-1', 'Fix Cart');
  await sees(page, 'branch must match pattern');
  await inspect(page, 'order');
  await order('pr-1', 'fix-cart');
  expect(await link(page, 'https://fix-cart/').getAttribute('href')).toBe('https://fix-cart/');
  await button(page, 'Show secrets').click();
  await sees(page, 'correct-horse');
  await inspect(page, 'environment');
  const { expiresAt } = await team.status('pr-1', 'Provisioned');
  await button(page, 'Extend').click();
  await team.status('pr-1', (status) => Date.parse(status.expiresAt) === Date.parse(expiresAt) + 86_400_000);
  await button(page, 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await team.gone('pr-1');

  await link(page, 'Environments').click();
  await link(page, 'platform/preview').click();
  await order('pr-2', 'broken');
  await sees(page, 'Why it failed');
  await sees(page, 'ERROR: no such branch');
  await served.command.stop();
});
