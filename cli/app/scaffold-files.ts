// The files of a new package. Both names have been checked, and need no escaping.

export function packageFiles(name: string, app: string): Record<string, string> {
  const manifest = {
    name,
    version: '0.1.0',
    description: `Installs ${app} with Windlass`,
    type: 'module',
    main: 'lib/index.js',
    files: ['lib', 'c6o.yaml'],
    scripts: { test: 'node --test' },
    peerDependencies: { windlass: '*' },
    // The host supplies it, so npm must not fetch one.
    peerDependenciesMeta: { windlass: { optional: true } },
  };
  return {
    'package.json': `${JSON.stringify(manifest, undefined, 2)}\n`,
    '.gitignore': 'node_modules\n',
    'README.md': readme(name, app),
    'c6o.yaml': hubManifest(name, app),
    'lib/index.js': PROVISIONER,
    'test/provisioner.test.js': TEST,
  };
}

const readme = (name: string, app: string): string => `# ${name}

A Windlass provisioner. \`lib/index.js\` installs the app, and \`c6o.yaml\` lists it in a catalog.

\`\`\`sh
npm test
windlass app install . --direct
windlass app configure ${app} --direct --provisioner-folders . --set greeting=Ahoy
windlass app configure ${app} --direct --provisioner-folders . --yes   # after each edit of the code
windlass app remove ${app} --direct --provisioner-folders .
npm publish
\`\`\`

The test finds the SDK through \`node_modules/windlass\`, a link to your Windlass. In a fresh clone, make it again with
\`mkdir -p node_modules && ln -s PATH_TO_WINDLASS node_modules/windlass\`.
`;

const hubManifest = (name: string, app: string): string => `appId: '${app}'
name: '${app}'
summary: A web server that greets.
package: '${name}'
editions:
  - name: latest
    status: public
    spec:
      provisioner:
        greeting: Hello
`;

const PROVISIONER = `import { ProvisionerBase, Refusal } from 'windlass/provisioner';

const PORT = 8080;
const SERVER = \`require('http')
  .createServer((request, response) => response.end(process.env.GREETING))
  .listen(\${PORT}, process.env.POD_IP)\`;

// The update methods default to these. What was applied is pruned on update, and removed with the App.
export class Provisioner extends ProvisionerBase {
  /** On the command line. Put secret answers into \`this.secrets\`. */
  async createInquire() {
    const present = this.spec.greeting ?? 'Hello';
    this.spec.greeting = await this.ask({ name: 'greeting', message: 'What should it say?', default: present });
  }

  /** Before anything is changed. */
  createValidate() {
    this.spec.greeting ??= 'Hello';
    if (typeof this.spec.greeting !== 'string' || !this.spec.greeting.trim()) {
      throw new Refusal('greeting must be some text');
    }
  }

  /** It can run again at any time, so it says what should be there and not what to change. */
  async createApply() {
    const metadata = { name: this.serviceName };
    const labels = { app: this.serviceName };
    const token = await this.generatedSecret('token');
    await this.apply({ apiVersion: 'v1', kind: 'Secret', metadata, data: { TOKEN: btoa(token) } });
    await this.apply({ apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: PORT }] } });
    const container = {
      name: 'web',
      image: 'node:22-alpine',
      command: ['node', '-e', SERVER],
      env: [{ name: 'GREETING', value: this.spec.greeting }],
      envFrom: [{ secretRef: metadata }],
      readinessProbe: { httpGet: { port: PORT }, periodSeconds: 1 },
    };
    const deployment = await this.apply({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [container] } } },
    });
    await this.waitUntilReady(deployment);
  }
}
`;

const TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TestApp } from 'windlass/provisioner';
import { Provisioner } from '../lib/index.js';

const greeting = (app) => app.objects.get('Deployment/test').spec.template.spec.containers[0].env[0].value;

test('installs, takes a new greeting with the same token, and leaves nothing behind', async () => {
  const app = new TestApp(Provisioner);
  await app.inquire('create', { greeting: 'Ahoy' });
  await app.create();
  assert.equal(greeting(app), 'Ahoy');

  const token = app.objects.get('Secret/test').data.TOKEN;
  await app.update({ greeting: 'Hi' });
  assert.equal(greeting(app), 'Hi');
  assert.equal(app.objects.get('Secret/test').data.TOKEN, token);

  await app.remove();
  assert.equal(app.objects.size, 0);
});

test('refuses an empty greeting', async () => {
  const app = new TestApp(Provisioner, { spec: { provisioner: { greeting: '' } } });
  await assert.rejects(app.create(), /greeting must be some text/);
  assert.equal(app.objects.size, 0);
});
`;
