import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Provisioner as AppEngine } from '../../provisioners/bundled/appengine/index.js';
import { TestApp } from '../../sdk/provisioner/index.js';

/** A scratch folder with these files. A concurrent test passes its own `onTestFinished`. */
export function folderOf(files = {}, whenFinished = onTestFinished) {
  const dir = mkdtempSync(join(tmpdir(), 'windlass-catalog-'));
  whenFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** An appengine App named `web`, in memory. */
export function engine(provisioner, { routes, ...options } = {}) {
  const spec = { routes, provisioner: { image: 'web', ...provisioner } };
  return new TestApp(AppEngine, { name: 'web', spec, ...options });
}

export async function installed(provisioner, options = {}) {
  const app = engine(provisioner, options);
  await app.create();
  return app;
}

export const podOf = (app) => app.objects.get(`Deployment/${app.app.metadata.name}`).spec.template;
export const containerOf = (app) => podOf(app).spec.containers[0];

export const decoded = (secret) =>
  Object.fromEntries(
    Object.entries(secret?.data ?? {}).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
  );

export const configsOf = (app) => app.objects.get('ConfigMap/web-config')?.data ?? {};
export const secretsOf = (app) => decoded(app.objects.get('Secret/web-secrets'));
