// `windlass app` and `windlass provisioner`, as processes, against a real cluster.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { apps } from '../../api/app.js';
import { isReady } from '../../api/conditions.js';
import { configMaps, deployments, pods, resource, secrets } from '../../api/objects.js';
import { workflowId } from '../../api/workflows.js';
import { cleanEnv, Command, MAIN, windlass } from '../support/command.js';
import { feature } from '../support/feature.js';
import { until } from '../support/until.js';
import { decoded, folderOf } from './support.js';

const claims = resource('v1', 'PersistentVolumeClaim');
const ingresses = resource('networking.k8s.io/v1', 'Ingress', 'ingresses');

function attempt(box, ...args) {
  const env = { KUBECONFIG: box.stack.cluster.kubeconfig };
  return windlass(['app', ...args, '-n', box.namespace], { env }).result();
}

async function succeeds(box, ...args) {
  const { code, output } = await attempt(box, ...args);
  expect(code, output).toBe(0);
  return output;
}

async function fails(box, ...args) {
  const { code, output } = await attempt(box, ...args);
  expect(code, output).toBe(1);
  return output;
}

/** What the one pod that is not being deleted answers. */
async function page(box) {
  const live = await until('one pod', async () => {
    const running = (await box.list(pods)).filter(({ metadata }) => !metadata.deletionTimestamp);
    return running.length === 1 && running[0];
  });
  return (await fetch(`http://${live.status.podIP}:8080`)).text();
}

feature('an app is installed at the prompts of a terminal, and configured by a script', async ({ box }) => {
  const line = `"${process.execPath}" "${MAIN}" app install hello -n ${box.namespace}`;
  const env = cleanEnv({ KUBECONFIG: box.stack.cluster.kubeconfig });
  const terminal = spawn('script', ['-qec', `stty cols 200 rows 50; ${line}`, '/dev/null'], { env });
  const closed = once(terminal, 'close');
  let screen = '';
  terminal.stdout.on('data', (text) => (screen += stripVTControlCharacters(String(text))));
  const reply = async (question, keys) => {
    await until(
      () => `${question} in ${screen}`,
      () => question.test(screen),
    );
    terminal.stdin.write(`${keys}\r`);
  };
  try {
    await reply(/What should it say/, 'a'.repeat(81));
    await reply(/Keep it to 80 characters[^]*What should it say/, 'Ahoy');
    await reply(/In capitals/, 'y');
    expect((await closed)[0], screen).toBe(0);
  } finally {
    terminal.kill();
  }
  expect(screen).toMatch(/Installing[^]*hello is Running/);
  expect(await page(box)).toBe('AHOY\n');
  expect(await box.names(ingresses)).toEqual(['hello']);

  await succeeds(box, 'configure', 'hello', '--set', 'SHOUT=no', '--set', 'spec.routes=$unset');
  expect(await page(box)).toBe('Ahoy\n');
  expect(await box.names(ingresses)).toEqual([]);
  expect(await succeeds(box, 'list')).toMatch(/hello +latest +@provisioner\/appengine@\S+ +Running/);
});

feature('a secret answer stays out of the App, and a reinstall finds its volume and password', async ({ box }) => {
  const install = ['install', 'guestbook', '--edition', 'persistent', '--set', 'wait=false', '--yes'];
  const variables = async () => decoded(await box.kube.get(secrets, box.at('guestbook-secrets')));
  const volumes = async () => (await box.list(claims)).filter(({ metadata }) => !metadata.deletionTimestamp);
  const output = await succeeds(box, ...install, '--set', 'secrets.TOKEN=hunter2');
  const [first, [claim]] = [await variables(), await volumes()];
  expect(first).toEqual({ TOKEN: 'hunter2', PASSWORD: expect.stringMatching(/^\w{24}$/) });
  expect(output + JSON.stringify(await box.list(apps))).not.toContain('hunter2');

  const [, words, template] = /To read the generated PASSWORD: kubectl (.*)'(.*)'/.exec(output);
  const read = await box.stack.kubectl(words.split(' ').map((word) => (word.endsWith('=') ? word + template : word)));
  expect(read.output).toBe(first.PASSWORD);

  expect(await succeeds(box, 'remove', 'guestbook')).toMatch(
    /Deleted: the secret answer TOKEN[^]*Kept: the volume guestbook-data\./,
  );
  expect(await box.names(deployments)).toEqual([]);
  expect(await succeeds(box, 'install', 'guestbook', '--set', 'wait=false', '--yes')).toContain(
    'An earlier install of guestbook left the volume guestbook-data and the generated password PASSWORD',
  );
  expect((await variables()).PASSWORD).toBe(first.PASSWORD);
  expect((await volumes()).map(({ metadata }) => metadata.uid)).toEqual([claim.metadata.uid]);

  expect(await fails(box, 'remove', 'guestbook', '--delete-data')).toContain(
    'Will be deleted for good: the volume guestbook-data, left by an earlier install.',
  );
  await succeeds(box, 'remove', 'guestbook', '--delete-data', '--yes');
  expect([await volumes(), await box.names(secrets)]).toEqual([[], []]);
});

feature('a link reaches Prometheus and Grafana, holds their removal, and goes with its App', async ({ box }) => {
  const create = async (name, provisioner) => {
    await box.kube.create(apps, { metadata: box.at(name), spec: { provisioner: { wait: false, ...provisioner } } });
    let app;
    await until(
      () => JSON.stringify(app.status),
      async () => isReady((app = await box.kube.get(apps, box.at(name)))),
    );
  };
  const configuration = async () => JSON.stringify((await box.list(configMaps)).map(({ data }) => data));
  const restarts = async () =>
    (await box.list(deployments)).slice(0, 2).map(({ spec }) => spec.template.metadata.annotations);
  await Promise.all([create('prometheus'), create('grafana')]);
  const unlinked = await restarts();
  const links = { 'prometheus-link': box.namespace, 'grafana-link': box.namespace };
  await create('web', { package: '@provisioner/appengine', image: 'web', ports: 80, ...links });
  for (const part of ['metrics', 'prometheus', 'overview']) {
    expect(await configuration()).toContain(`${box.namespace}-web-${part}`);
  }
  for (const [index, after] of (await restarts()).entries()) expect(after).not.toEqual(unlinked[index]);

  expect(await fails(box, 'remove', 'grafana')).toContain(`grafana is linked to by ${box.namespace}/web`);
  await box.kube.delete(apps, box.at('web'));
  await until('the links to go', async () => !(await configuration()).includes('-web-'));
  expect(await restarts()).toEqual(unlinked);
});

feature('bad input names its cause and changes nothing', async ({ box, onTestFinished }) => {
  const manifest = (provisioner) => JSON.stringify({ appId: 'db', editions: [{ spec: { provisioner } }] });
  const flow = { prompts: [{ type: 'password', name: 'ROOT', c6o: { required: true } }] };
  const db = { package: '@provisioner/appengine', image: 'db', flow };
  const files = { 'db.json': manifest(db), 'wiki.json': manifest({ ...db, services: [{ mariadb: {} }] }) };
  const dir = folderOf(files, onTestFinished);
  const refusal = (file, ...args) => fails(box, 'install', join(dir, file), ...args);
  expect(await refusal('db.json')).toMatch(/no terminal to ask on[^]*ROOT \(required\)/);
  expect(await refusal('db.json', '--yes', '--set', 'ROOT=a', '--set', 'ROTO=b')).toContain(
    'No provisioner asked for ROTO',
  );
  expect(await refusal('wiki.json', '--yes', '--set', 'ROOT=a')).toContain('@provisioner/mariadb');
  expect(await refusal('db.json', '--no-inquire')).toMatch(/refused db, and nothing was changed.*ROOT needs an answer/);
  expect([await box.names(apps), await box.names(secrets)]).toEqual([[], []]);
});

feature('the local cluster gets an edition that it can run, and refuses another at once', async ({ box }) => {
  const [chosen, forced] = await Promise.all([
    succeeds(box, 'install', 'prometheus', '--yes'),
    fails(box, 'install', 'guestbook', '--edition', 'persistent', '--yes'),
  ]);
  expect(chosen).toContain('Taking the edition local of prometheus');
  expect(forced).toContain('guestbook will fail here, because the local node mounts no volumes.');
  expect(forced).toMatch(/Deployment guestbook will never be ready: .*cannot provide the volume/);
});

feature('a new package passes its test, and runs with --direct', async ({ box, onTestFinished }) => {
  const cwd = folderOf({}, onTestFinished);
  const dir = join(cwd, 'greeter');
  expect(await windlass(['provisioner', 'new', '@acme/greeter'], { cwd }).result()).toMatchObject({ code: 0 });
  const tested = await new Command(process.execPath, ['--test'], { cwd: dir }).result();
  expect(tested).toMatchObject({ code: 0, output: expect.stringMatching(/pass 2/) });

  await succeeds(box, 'install', dir, '--direct', '--set', 'greeting=Ahoy');
  expect(await page(box)).toBe('Ahoy');
  const workflow = box.stack.temporal.workflow.getHandle(workflowId({ kind: 'App', ...box.at('greeter') }));
  await expect(workflow.describe()).rejects.toThrow(/not found/);
  const code = join(dir, 'lib/index.js');
  writeFileSync(code, readFileSync(code, 'utf8').replace('value: this.spec.greeting', "value: 'Edited'"));
  await succeeds(box, 'configure', 'greeter', '--direct', '--provisioner-folders', dir, '--yes');
  expect(await page(box)).toBe('Edited');
  await succeeds(box, 'remove', 'greeter', '--direct', '--provisioner-folders', dir);
  expect([await box.names(apps), await box.names(deployments)]).toEqual([[], []]);
});
