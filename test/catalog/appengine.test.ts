import { describe, expect, test } from 'vitest';
import { configsOf, containerOf, engine, installed, podOf, secretsOf } from './support.js';

describe('appengine', () => {
  test('gives the container its variables as text, and generates each secret once', async () => {
    const app = await installed({
      host: 'wiki.example.com',
      tlsSecret: 'tls',
      configs: { PUID: 0, ON: true, EMPTY: null, URL: '$PUBLIC_URL/x $PUBLIC_FQDN', SALT: { generate: true } },
      secrets: [{ KEY: { generate: { length: 12, uppercase: false, numbers: false } } }, { name: 'FIXED', value: 7 }],
      secretRefs: 'database',
    });
    const URL = 'https://wiki.example.com/x wiki.example.com';
    expect(configsOf(app)).toEqual({ PUID: '0', ON: 'true', EMPTY: '', URL });
    const secrets = secretsOf(app);
    expect(secrets).toEqual({ FIXED: '7', KEY: expect.stringMatching(/^[a-z]{12}$/), SALT: expect.any(String) });
    expect(containerOf(app).envFrom).toEqual([
      { secretRef: { name: 'database' } },
      { configMapRef: { name: 'web-config' } },
      { secretRef: { name: 'web-secrets' } },
    ]);
    await app.update({ tag: 2 });
    await app.remove();
    await app.create();
    expect(secretsOf(app)).toEqual(secrets);
    expect(app.warnings).toEqual([]);
  });

  test('restarts the pods when a variable changes, and only then', async () => {
    const app = await installed({ configs: { A: 1 } });
    const before = podOf(app);
    await app.update({ host: 'elsewhere.example.com' });
    expect(podOf(app)).toEqual(before);
    await app.update({ configs: { A: 2 } });
    expect(podOf(app)).not.toEqual(before);
  });

  test.each([
    [{ image: 'a:1', tag: 11 }, 'a:11'],
    [{ image: 'host:5000/a', tag: '1.10' }, 'host:5000/a:1.10'],
    [{ image: 'a:1@sha256:00' }, 'a:1@sha256:00'],
  ])('reads the image of %j', async (spec, image) => {
    expect(containerOf(await installed(spec)).image).toBe(image);
  });

  test('splits a command without a shell', async () => {
    const app = await installed({ command: `run --name="a b" '$(x); y'`, args: ['--port', 80] });
    expect(containerOf(app)).toMatchObject({ command: ['run', '--name=a b', '$(x); y'], args: ['--port', '80'] });
  });

  test('reads escaped quotes in a command, and refuses one that is not closed', async () => {
    const app = await installed({ command: String.raw`sh -c "echo \"a b\"" c\ d` });
    expect(containerOf(app).command).toEqual(['sh', '-c', 'echo "a b"', 'c d']);
    await expect(installed({ command: 'sh -c "echo a' })).rejects.toThrow('command has a quote that is not closed');
  });

  test('warns when a renamed volume leaves its data behind', async () => {
    const app = await installed({ volumes: { name: 'a', mountPath: '/data' } });
    await app.update({ volumes: { name: 'b', mountPath: '/data' } });
    expect(app.warnings).toEqual(['The volume claim web-a is no longer mounted. It is kept, with its data.']);
  });

  test('uses probes, and leaves out one that Kubernetes would refuse', async () => {
    const startupProbe = { httpGet: { path: '/', port: '3000' }, failureThreshold: 30, retries: 2 };
    const app = await installed({ probes: { startupProbe, livenessProbe: { periodSeconds: 5 } } });
    expect(containerOf(app).startupProbe).toMatchObject({ httpGet: { path: '/', port: 3000 }, failureThreshold: 30 });
    expect(containerOf(app).livenessProbe).toBeUndefined();
    expect(app.warnings).toEqual([
      'probes.startupProbe.retries is not understood, and is ignored.',
      expect.stringMatching(/^probes.livenessProbe needs exactly one of .* left out/),
    ]);
  });

  test('warns of each key that it does not understand', async () => {
    const app = await installed({ secret: [{ A: 'b' }], ports: [{ port: 80, external: 8 }, 80] });
    expect(app.warnings.toSorted()).toEqual([
      'ports[0].external is not understood, and is ignored.',
      'ports[1] repeats port 80, and is ignored.',
      'secret is not understood, and is ignored. Did you mean "secrets"?',
    ]);
  });

  test.each([
    [{ image: undefined, Image: 'a' }, 'image is required, and "Image" is not how it is spelt.'],
    [{ ports: 70_000 }, 'ports.port must be a whole number from 1 to 65535.'],
    [{ volumes: [{ name: 'a', size: 5, mountPath: '/a' }] }, 'volumes[0].size must be a size with a unit'],
    [{ secrets: { A: '$answer' } }, 'secrets.A needs a secret answer.'],
    [
      { flow: { prompts: [{ type: 'password', name: 'P', c6o: { required: true } }] } },
      'P needs an answer. Put the key P into a Secret, and name that in spec.answersSecret.',
    ],
    [{ 'prometheus-link': 'monitoring' }, 'metrics.port must be one of ports'],
  ])('refuses %j and applies nothing', async (spec, message) => {
    const app = engine(spec);
    await expect(app.create()).rejects.toThrow(message);
    expect(app.objects.size).toBe(0);
  });

  test('names claims after the App, shares one between mounts, and never shrinks one', async () => {
    const volumes = (size) => [
      { name: 'media', size, mountPath: '/a', subPath: 'a' },
      { name: 'media', mountPath: '/b', subPath: 'b' },
      { name: 'web-Config', size: '1 GB', mountPath: '/c' },
    ];
    const app = await installed({ volumes: volumes('5gi') });
    const sizeOf = (name) => app.objects.get(`PersistentVolumeClaim/${name}`).spec.resources.requests.storage;
    expect([sizeOf('web-media'), sizeOf('web-config')]).toEqual(['5Gi', '1G']);
    expect(containerOf(app).volumeMounts.map(({ name }) => name)).toEqual(['web-media', 'web-media', 'web-config']);
    expect(app.objects.get('Deployment/web').spec.strategy).toEqual({ type: 'Recreate' });
    await app.update({ volumes: volumes('900Mi') });
    expect(sizeOf('web-media')).toBe('5Gi');
    expect(app.warnings).toEqual([expect.stringContaining('cannot shrink to 900Mi')]);
  });

  test('keeps the claim and the selector that the original operator made', async () => {
    const app = engine({ volumes: [{ name: 'music', size: '1Gi', mountPath: '/music' }] });
    const metadata = { name: 'music', labels: { 'system.codezero.io/app': 'web' } };
    const spec = { resources: { requests: { storage: '1Gi' } } };
    app.objects.set('PersistentVolumeClaim/music', { kind: 'PersistentVolumeClaim', metadata, spec });
    app.objects.set('Deployment/web', { kind: 'Deployment', spec: { selector: { matchLabels: { app: 'web' } } } });
    await app.create();
    expect(podOf(app).spec.volumes[0].persistentVolumeClaim.claimName).toBe('music');
    expect(podOf(app).metadata.labels).toEqual({ app: 'web' });
  });

  test('gives valid and distinct names to the objects of any App', async () => {
    const names = [];
    for (const name of ['2048', 'a.b', 'a-b', `${'x'.repeat(252)}a`, `${'x'.repeat(252)}b`]) {
      const app = await installed({ ports: 80, configs: { A: 1 }, volumes: { mountPath: '/data' } }, { name });
      names.push(...app.objects.keys());
    }
    expect(new Set(names).size).toBe(20);
    for (const name of names) expect(name).toMatch(/^\w+\/[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/);
  });
});

describe('routes', () => {
  const ports = [
    { port: 7474, name: 'http' },
    { port: 7687, name: 'bolt' },
  ];
  const route = (type, rest = {}) => ({ type, targetService: 'web', ...rest });

  test('http routes are one Ingress, in which a repeated prefix gets a host of its own', async () => {
    const routes = [
      route('http'),
      route('http', { targetPort: 7687, http: { prefix: 'api' } }),
      route('http', { targetPort: 7687, name: 'bolt' }),
    ];
    const { rules } = (await installed({ ports }, { routes })).objects.get('Ingress/web').spec;
    const served = rules.flatMap(({ host, http }) =>
      http.paths.map(({ path, backend }) => `${host}${path} ${backend.service.name}:${backend.service.port.number}`),
    );
    expect(served).toEqual([
      'web.default.localhost/ web:7474',
      'web.default.localhost/api web:7687',
      'bolt.web.default.localhost/ web:7687',
    ]);
  });

  test('a tcp route is a load balancer on its port, or a node port without one', async () => {
    const routes = [route('tcp', { tcp: { port: 7687 } }), route('tcp', { tcp: { port: 0 } })];
    const { objects } = await installed({ ports }, { routes });
    expect(objects.get('Service/web-tcp-7687').spec).toMatchObject({
      type: 'LoadBalancer',
      selector: objects.get('Service/web').spec.selector,
      ports: [{ port: 7687, targetPort: 7687 }],
    });
    expect(objects.get('Service/web-tcp-7474').spec.type).toBe('NodePort');
  });

  test('a private or disabled route exposes nothing', async () => {
    const app = await installed(
      { ports },
      { routes: [route('http', { private: true }), route('tcp', { disabled: true })] },
    );
    expect([...app.objects.keys()]).toEqual(['Service/web', 'Deployment/web']);
    expect(app.objects.get('Service/web').spec.type).toBeUndefined();
    expect(app.warnings).toEqual([expect.stringContaining('routes[0] is private')]);
  });
});

describe("appengine's questions", () => {
  const flow = {
    prompts: [
      { type: 'confirm', name: 'mail', default: true, c6o: { target: 'transient' } },
      { name: 'SMTP', default: 'smtp.local', when: 'answers.mail' },
      { type: 'password', name: 'SMTP_PASSWORD', when: 'answers.mail', c6o: { required: true } },
      { type: 'password', name: 'ROOT', c6o: { generate: { length: 16 } } },
    ],
  };

  test('secret answers stay out of the App, and transient ones out of the container', async () => {
    const app = engine({ flow, secrets: { SMTP_PASSWORD: 'from the manifest' } });
    await app.inquire('create', { SMTP_PASSWORD: 'hunter2', 'secrets.EXTRA': 'hunter3', 'configs.a.b': '007' });
    await app.create();
    expect(JSON.stringify(app.app)).not.toMatch(/hunter/);
    expect(configsOf(app)).toEqual({ SMTP: 'smtp.local', 'a.b': '007' });
    expect(secretsOf(app)).toEqual({
      SMTP_PASSWORD: 'hunter2',
      EXTRA: 'hunter3',
      ROOT: expect.stringMatching(/^\w{16}$/),
    });
  });

  test('a later change keeps the other answers, and drops those that no longer apply', async () => {
    const app = engine({ flow });
    await app.inquire('create', { SMTP_PASSWORD: 'hunter2', ROOT: 'mine' });
    await app.inquire('update', { SMTP: '', tag: '1.10' });
    await app.create();
    expect([configsOf(app), secretsOf(app)]).toEqual([{ SMTP: '' }, { SMTP_PASSWORD: 'hunter2', ROOT: 'mine' }]);
    expect(containerOf(app).image).toBe('web:1.10');
    await app.inquire('update', { mail: 'no' });
    await app.update();
    expect([configsOf(app), secretsOf(app), app.secrets]).toEqual([{}, { ROOT: 'mine' }, { ROOT: 'mine' }]);
  });

  test("an App that nobody was asked about takes the defaults, and none of another provisioner's secrets", async () => {
    const app = await installed({ flow }, { secrets: { SMTP_PASSWORD: 'hunter2', OTHER: 'not for it' } });
    expect(configsOf(app)).toEqual({ SMTP: 'smtp.local' });
    expect(Object.keys(secretsOf(app))).toEqual(['SMTP_PASSWORD', 'ROOT']);
  });

  test('a value set in secrets is secret even if its question is not, and setting one kind removes the other', async () => {
    const app = engine({ flow: { prompts: [{ name: 'KEY' }] }, configs: { KEY: 'old', T: 'old' } });
    await app.inquire('create', { 'secrets.KEY': 'hunter2', 'secrets.T': 'hunter3' });
    await app.create();
    expect([configsOf(app), secretsOf(app)]).toEqual([{}, { KEY: 'hunter2', T: 'hunter3' }]);
    await app.inquire('update', { KEY: 'hunter4', 'configs.T': 'plain' });
    await app.update();
    expect([configsOf(app), secretsOf(app)]).toEqual([{ T: 'plain' }, { KEY: 'hunter4' }]);
    expect(JSON.stringify(app.app)).not.toMatch(/hunter|old/);
  });

  test("an image that is set with a tag overrides the manifest's tag", async () => {
    const app = engine({ tag: '1.0' });
    await app.inquire('create', { image: 'other:2.0' });
    await app.create();
    expect(containerOf(app).image).toBe('other:2.0');
  });

  test('an answer to a question that does not apply is refused', async () => {
    await expect(engine({ flow }).inquire('create', { mail: 'no', SMTP: 'x' })).rejects.toThrow(
      'SMTP does not apply with the other answers. It is asked only when "answers.mail".',
    );
  });

  test.each(['metrics.prot', 'volumes.0.sise'])('a mistyped --set %s is refused', async (key) => {
    const app = engine({ volumes: [{ mountPath: '/data', colour: 'red' }] });
    await expect(app.inquire('create', { [key]: '1' })).rejects.toThrow(/(prot|sise) is not understood\.$/);
    await app.inquire('create', { 'volumes.0.size': '2Gi' });
  });

  test('a missing answer is named', async () => {
    await expect(engine({ flow }).inquire('create')).rejects.toThrow(
      'SMTP_PASSWORD needs an answer. Give it with --set SMTP_PASSWORD=VALUE, or with --set-file SMTP_PASSWORD=FILE',
    );
  });
});
