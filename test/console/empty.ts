import { inspect, link, sees } from './browser.js';
import { scenario } from './fixture.js';

scenario('an empty cluster says what to do next', async ({ visit }) => {
  const page = await visit();
  await sees(page, 'Nothing here yet');
  await inspect(page, 'overview-empty');
  await link(page, 'Installed').click();
  await sees(page, 'No Apps to show');
  await inspect(page, 'installed-empty');
});
