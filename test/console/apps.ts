import { expect } from 'vitest';
import { apps } from '../../api/app.js';
import { configMaps, resource, secrets } from '../../api/objects.js';
import { until } from '../support/until.js';
import { button, byKeyboard, inspect, link, sees } from './browser.js';
import { scenario } from './fixture.js';

const claims = resource('v1', 'PersistentVolumeClaim');
const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

function configured(box, name, check) {
  let data;
  const look = async () => (data = (await box.kube.get(configMaps, box.at(name)))?.data) && check(data);
  return until(() => `the ConfigMap ${name} to change: ${JSON.stringify(data)}`, look);
}

function createMonitor(box, name) {
  const labels = { [`system.codezero.io/interface-${name}`]: 'true' };
  return box.kube.create(apps, { metadata: { ...box.at(name), labels }, spec: { provisioner: { wait: false } } });
}

scenario.concurrent('an App is installed from its flow, configured, linked and removed', async ({ world, visit }) => {
  const box = await world.box('post');
  await createMonitor(box, 'prometheus');
  const page = await visit('store');
  await sees(page, 'Sends <b>mail</b> for other apps');
  await inspect(page, 'store');
  await byKeyboard(page, link(page, 'Mailer'));
  await page.getByLabel('Namespace').fill('nowhere');
  await page.keyboard.press('Enter');
  await sees(page, 'There is no namespace nowhere');
  await inspect(page, 'install-place');
  await page.getByLabel('Namespace').fill('post');
  await page.keyboard.press('Enter');

  await byKeyboard(page, page.getByLabel("Sender's address"), '');
  await page.keyboard.type('nobody\n');
  await sees(page, 'It needs an @');
  expect(await page.getByLabel('Password of the relay').count()).toBe(0);
  await byKeyboard(page, page.getByLabel('Send through a relay'), 'Space');
  await page.getByLabel('Password of the relay').fill('correct-horse');
  await inspect(page, 'install-form');
  await page.getByLabel("Sender's address").fill('post@example.com');
  await page.keyboard.press('Enter');
  await sees(page, 'RELAY_PASSWORD, kept in a Secret');
  await inspect(page, 'install-review');
  await byKeyboard(page, button(page, 'Install'));
  await heading(page, 'mailer is Running');
  await inspect(page, 'install-done');
  const app = await box.kube.get(apps, box.at('mailer'));
  expect(app.spec.provisioner.configs).toEqual({ SENDER: 'post@example.com', FORMAT: 'text' });
  expect(JSON.stringify(app)).not.toContain('correct-horse');

  const answers = [];
  page.on('response', (response) => response.url().includes('/drafts/') && answers.push(response.text()));
  await byKeyboard(page, link(page, 'Go to the app'));
  await page.getByLabel('Format').selectOption('html');
  await button(page, 'Save').click();
  await sees(page, 'Saved');
  await configured(box, 'mailer-config', ({ FORMAT }) => FORMAT === 'html');
  expect((await box.kube.get(apps, box.at('mailer'))).spec.answersSecret).toBe(app.spec.answersSecret);
  expect((await Promise.all(answers)).join()).toMatch(/^(?!.*correct-horse).*RELAY_PASSWORD/s);
  await sees(page, 'No ingress controller serves it yet');
  const status = { loadBalancer: { ingress: [{ hostname: 'localhost' }] } };
  await box.kube.merge(
    resource('networking.k8s.io/v1', 'Ingress', 'ingresses'),
    box.at('mailer'),
    { status },
    'status',
  );
  expect(await link(page, 'Open').getAttribute('href')).toBe('http://mailer.post.localhost');

  await createMonitor(await world.box('elsewhere'), 'grafana');
  await sees(page, /To link to .*elsewhere\/grafana.*, add\s+post\s+to that App's\s+spec\.allowCallsFrom/);
  await page.getByLabel('Prometheus').selectOption('post/prometheus');
  await button(page, 'Save links').click();
  await link(page.locator('.links'), 'prometheus').waitFor();
  await configured(box, 'prometheus-config', (data) => data['prometheus.yml'].includes('mailer.post.svc'));
  await inspect(page, 'app');
  await link(page.getByLabel('Sections'), 'Installed').click();
  await link(page, 'mailer').waitFor();
  await inspect(page, 'installed');

  await page.goto(`${world.admin.origin}/#/installed/post/prometheus/remove`);
  await sees(page, 'It has no questions about its removal');
  await button(page, 'Next').click();
  await sees(page, 'Linked from post/mailer');
  expect(await button(page, 'Remove').isDisabled()).toBe(true);
  await page.getByLabel('Remove it although').check();
  await button(page, 'Remove').click();
  await heading(page, 'prometheus is removed');
  await inspect(page, 'remove-done');
  expect(await box.kube.get(apps, box.at('prometheus'))).toBeUndefined();
  expect((await box.list(claims)).map(({ metadata }) => metadata.deletionTimestamp)).toEqual([undefined]);
});

scenario.concurrent(
  "a package's components install, configure and remove its App, and no more",
  async ({ world, visit }) => {
    const box = await world.box('office');
    const page = await visit('store/notes');
    const frame = page.frameLocator('iframe:visible');
    await page.getByLabel('Name', { exact: true }).fill('journal');
    await page.getByLabel('Namespace').fill('office');
    await button(page, 'Next').click();
    await page.getByLabel('Size in GiB').fill('large');
    await button(page, 'Next').click();
    await sees(page, 'must be a number');
    await page.getByLabel('Size in GiB').fill('200');
    await button(page, 'Next').click();
    await page.getByLabel('Reserve it all at once').check();
    await button(page, 'Next').click();

    await frame.getByLabel('Title').waitFor();
    await button(page, 'Next').click();
    await frame.locator('.problem').waitFor();
    await inspect(page, 'install-component');
    await frame.getByLabel('Title').fill('Untitled');
    await frame.getByLabel('PIN').fill('4711');
    await button(page, 'Back').click();
    expect(await page.getByLabel('Size in GiB').inputValue()).toBe('200');
    expect(await page.getByLabel('Reserve it all at once').isChecked()).toBe(true);
    await button(page, 'Next').click();
    expect(await frame.getByLabel('Title').inputValue()).toBe('Untitled');
    await button(page, 'Next').click();
    await frame.getByLabel('Ruled paper').check();
    await button(page, 'Next').click();
    await sees(page, 'Untitled is not a title');
    await button(page, 'Back').click();
    await frame.getByLabel('Title').fill('Diary');
    await button(page, 'Next').click();
    await frame.getByLabel('Ruled paper').waitFor();
    await button(page, 'Next').click();
    await button(page, 'Install').click();
    await link(page, 'Go to the app').click();
    const { data } = await box.kube.get(configMaps, box.at('journal'));
    expect(data).toEqual({ title: 'Diary', ruled: 'true', pin: '4' });

    await frame.getByLabel('Title').fill('Minutes');
    await button(frame, 'Rename').click();
    await sees(frame, 'It is called Minutes');
    await configured(box, 'journal', ({ title }) => title === 'Minutes');
    await inspect(page, 'app-component');

    const attempt = (code: string) =>
      frame.locator('notes-settings-main').evaluate(async ({ api }, index) => {
        const patch = (spec) => api.patchManifest({ spec });
        const attempts = {
          storage: () => localStorage.length,
          page: () => parent.localStorage.length,
          network: () => fetch('/api/session'),
          declared: () => api.createService('owner').get('Hello'),
          undeclared: () => api.call('undeclared'),
          name: () => api.patchManifest({ metadata: { name: 'other' } }),
          package: () => patch({ provisioner: { package: '@provisioner/appengine' } }),
          secret: () => patch({ answersSecret: 'another' }),
        };
        return Promise.resolve().then(attempts[index]).catch(String);
      }, code);
    expect(await attempt('declared')).toBe('Hello, office/journal');
    expect(await attempt('undeclared')).toContain('declares no method undeclared');
    expect(await attempt('storage')).toContain('SecurityError');
    expect(await attempt('page')).toContain('SecurityError');
    expect(await attempt('network')).toContain('Failed to fetch');
    expect(await attempt('name')).toContain('changes only spec');
    expect(await attempt('package')).toContain('may not change the packages');
    expect(await attempt('secret')).toContain('may not change spec.answersSecret');
    const files = world.admin.origin + (await page.locator('iframe:visible').getAttribute('src'));
    expect((await fetch(`${files}control.js`)).status).toBe(200);
    expect((await fetch(`${files}..%2Findex.js`)).status).toBe(404);

    await link(page, 'Remove').click();
    await frame.getByLabel('Archive the notes first').check();
    await button(page, 'Next').click();
    await heading(page, 'Options of shelf');
    await sees(page, 'It has no questions about its removal');
    await button(page, 'Next').click();
    await page.getByLabel('Keep the data').uncheck();
    await inspect(page, 'remove-options');
    await button(page, 'Remove and delete the data').click();
    await heading(page, 'journal is removed');
    expect((await box.list(claims)).filter(({ metadata }) => !metadata.deletionTimestamp)).toEqual([]);
  },
);

scenario.concurrent(
  'a wizard names the broken rule, and keeps its answers whichever way one goes',
  async ({ world, visit }) => {
    const box = await world.box('charts');
    const page = await visit('store');
    await link(page, 'Grafana').click();
    const name = page.getByLabel('Name', { exact: true });
    expect(await page.getByLabel('Edition').inputValue()).toBe('local');
    await page.getByLabel('Edition').selectOption('latest');
    await sees(page, 'The local cluster cannot run this edition');
    await name.fill('hello-');
    await page.getByLabel('Namespace').fill('charts');
    await button(page, 'Next').click();
    await sees(page, 'It must end with a letter or a digit');
    expect(await name.getAttribute('aria-invalid')).toBe('true');
    await inspect(page, 'install-name');
    await name.fill('graphs');
    await page.getByLabel('Edition').selectOption('local');
    await button(page, 'Next').click();

    const password = page.getByLabel("The administrator's password");
    await password.fill('first-thought');
    await page.goBack();
    await name.fill('grafana');
    await page.goForward();
    expect(await password.inputValue()).toBe('first-thought');
    await button(page, 'Next').click();
    await sees(page, 'adminPassword, kept in a Secret');
    await link(page.getByLabel('Sections'), 'Installed').click();
    await heading(page, 'Installed');
    await page.goBack();
    await button(page, 'Back').click();
    expect(await password.inputValue()).toBe('first-thought');
    expect(JSON.stringify(await page.evaluate('history.state'))).not.toContain('first-thought');
    await password.fill('');
    await button(page, 'Next').click();
    await button(page, 'Install').click();
    await sees(page, 'kubectl get secret grafana-generated -n charts');
    await inspect(page, 'install-password');
    const [admin, generated] = await Promise.all(
      ['admin', 'generated'].map((part) => box.kube.get(secrets, box.at(`grafana-${part}`))),
    );
    expect(admin.data.GF_SECURITY_ADMIN_PASSWORD).toBe(generated.data.adminPassword);
    await page.goBack();
    await heading(page, 'Store');
  },
);

scenario.concurrent(
  'data that an earlier install kept is named before it is taken over or deleted',
  async ({ world, visit }) => {
    const box = await world.box('lobby');
    const labels = { 'system.codezero.io/app': 'guestbook', 'app.kubernetes.io/managed-by': 'codezero' };
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    await box.kube.create(claims, { metadata: { ...box.at('guestbook-data'), labels }, spec });
    const page = await visit('store/guestbook');
    await page.getByLabel('Namespace').fill('lobby');
    await button(page, 'Next').click();
    await sees(page, 'Leave it empty to have one generated');
    await button(page, 'Next').click();
    await sees(page, 'An earlier install of guestbook left the volume guestbook-data');
    await inspect(page, 'install-over-data');
    await button(page, 'Install').click();
    await link(page, 'Go to the app').click();
    await sees(page, 'Leave it empty to keep the generated one');
    await sees(page, 'kubectl get secret guestbook-generated -n lobby');
    await inspect(page, 'app-passwords');

    await link(page, 'Remove').click();
    await sees(page, 'It has no questions about its removal');
    await button(page, 'Next').click();
    await page.getByLabel('Keep the data').uncheck();
    await sees(page.getByRole('status'), 'the volume guestbook-data, left by an earlier install');
    await inspect(page, 'remove-earlier-data');
    await button(page, 'Remove and delete the data').click();
    await heading(page, 'guestbook is removed');
    expect((await box.list(claims)).filter(({ metadata }) => !metadata.deletionTimestamp)).toEqual([]);
  },
);

scenario.concurrent("Grafana's settings list link targets through its API", async ({ world, visit }) => {
  const box = await world.box('monitoring');
  await Promise.all([createMonitor(box, 'prometheus'), createMonitor(box, 'grafana')]);
  const running = async () => (await box.list(apps)).every(({ status }) => status?.phase === 'Running');
  await until('both to run', running);
  const page = await visit('installed/monitoring/grafana');
  const frame = page.frameLocator('iframe');
  await frame.getByLabel('Prometheus').selectOption('monitoring/prometheus');
  expect(await frame.locator('option').allTextContents()).toEqual(['Not linked', 'monitoring/prometheus']);
  await button(frame, 'Save').click();
  await sees(frame, 'Saved');
  await configured(box, 'grafana-config', (data) => data['datasources.yaml'].includes('prometheus.monitoring.svc'));
  await inspect(page, 'app-grafana');
});

scenario.concurrent('an App that the watcher leaves alone is neither changed nor removed', async ({ world }) => {
  const box = await world.box('workshop');
  const metadata = { ...box.at('draft'), annotations: { 'windlass.dev/direct': 'true' } };
  const app = await box.kube.create(apps, { metadata, spec: {} });
  for (const action of ['save', 'remove']) {
    const response = await world.admin.request(`drafts/${action}`, { draft: { app, secrets: {} } });
    expect((await response.json()).message).toContain('was installed with --direct');
  }
  expect(await box.kube.get(apps, metadata)).toEqual(app);
});

scenario.concurrent('an install that fails says why', async ({ world, visit }) => {
  await world.box('attic');
  const page = await visit('store/notes');
  const frame = page.frameLocator('iframe');
  await page.getByLabel('Namespace').fill('attic');
  await page.getByLabel('Edition').selectOption('loose');
  await button(page, 'Next').click();
  await frame.getByLabel('Title').fill('Broken');
  await button(page, 'Next').click();
  await frame.getByLabel('Ruled paper').waitFor();
  await button(page, 'Next').click();
  await button(page, 'Install').click();
  await heading(page, 'notes could not be installed');
  await sees(page, 'The notebook could not be bound');
  await inspect(page, 'install-failed');
});
