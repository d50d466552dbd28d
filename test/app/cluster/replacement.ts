import { join } from 'node:path';
import { pino } from 'pino';
import { expect } from 'vitest';
import { runDirect } from '../../../workers/direct.js';
import { apps as appKind } from '../../../api/app.js';
import { replace, replaceAndRecover } from '../../support/replace.js';
import { until } from '../../support/until.js';
import { puppet } from '../app-box.js';
import { appTest as test, PUPPET } from '../fixture.js';

test('its marks are put back after kubectl replace, and nothing runs again', async ({ apps }) => {
  const { box } = apps;
  const at = box.at('app');
  const release = apps.hold('create');
  await apps.add('app', puppet({ apply: 'await this.note(argument)', remove: `await this.note('remove')` }));
  await apps.noted('create');
  await replace(box, appKind, at);
  release();
  await apps.reason('app', 'Running');
  await until('its finalizer', async () => (await apps.get('app')).metadata.finalizers);
  await apps.settled('app');
  await replaceAndRecover(box, appKind, at);

  const annotations = { 'windlass.dev/suspend': 'true' };
  await apps.patch('app', { metadata: { annotations }, spec: { provisioner: { edited: true } } });
  await apps.reason('app', 'Suspended');
  await replaceAndRecover(box, appKind, at, { annotations });
  await apps.annotate('app', { 'windlass.dev/suspend': null });
  await apps.noted('update');
  await apps.remove('app');
  expect(apps.notes).toEqual(['create', 'update', 'remove']);
});

test('one that was restored and has failed is not removed by a failure after kubectl replace', async ({ apps }) => {
  const failing = puppet({
    apply: `await this.note(argument); throw new Refusal('no')`,
    remove: `await this.note('remove')`,
  });
  await apps.add('app', failing, {}, { annotations: { 'windlass.dev/provisioned-by': 'an-earlier-uid' } });
  await apps.says('app', /restored or taken over/);
  await replace(apps.box, appKind, apps.box.at('app'));
  await until('its marks', async () => (await apps.get('app')).metadata.annotations?.['windlass.dev/provisioned-by']);
  await apps.edit('app', { edited: true });
  await apps.says('app', /restored or taken over/);
  expect(apps.notes).toEqual(['create', 'create']);
});

test('one that was installed with --direct stays so after kubectl replace', async ({ apps, site }) => {
  const settings = { provisionerFolders: [PUPPET], provisionerCache: join(site.stack.dir, 'provisioners') };
  const app = apps.box.at('app');
  await apps.add('app', puppet(), {}, { annotations: { 'windlass.dev/direct': 'true' } });
  await runDirect({ kube: apps.kube, settings, log: pino({ enabled: false }), app });
  await replaceAndRecover(apps.box, appKind, app);
});

test('a direct run whose App is deleted between its read and its first write ends quietly', async ({ apps, site }) => {
  const settings = { provisionerFolders: [PUPPET], provisionerCache: join(site.stack.dir, 'provisioners') };
  const app = apps.box.at('app');
  const provisioner = puppet({ apply: 'await this.note(argument)' });
  await apps.add('app', provisioner, {}, { annotations: { 'windlass.dev/direct': 'true' } });
  let isDeleted = false;
  const kube = apps.kube.behind({
    isOpen: () => isDeleted,
    reopen: () => apps.kube.delete(appKind, app).then(() => void (isDeleted = true)),
  });
  const result = await runDirect({ kube, settings, log: pino({ enabled: false }), app });
  expect([result, apps.notes]).toEqual([{ failed: false, reason: 'TornDown', message: 'Removed' }, []]);
});
