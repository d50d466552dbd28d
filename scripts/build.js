// Compiles the source into dist/ and bundles the workflows. Plain JavaScript, since it runs before anything is built.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { BUILD_STAMP, isBuilt, ROOT, sourceDigest } from './stamps.js';

if (process.argv.includes('--if-stale') && isBuilt()) process.exit(0);

const digest = sourceDigest();
const dist = join(ROOT, 'dist');
rmSync(dist, { recursive: true, force: true });

// `npm run check:types` checks the types. Leaving that out here halves the wait.
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--noCheck'], { cwd: ROOT, stdio: 'inherit' });
chmodSync(join(dist, 'cli/main.js'), 0o755);
await import('./slim-kube-config.js');
await import('./build-console.js');

const { code } = await bundleWorkflowCode({
  workflowsPath: join(dist, 'workflows/index.js'),
  logger: new DefaultLogger('WARN'),
  // Evaluated once instead of once for each run. Our own modules stay apart, so that they cannot share state.
  preloadModules: ['@temporalio/workflow'],
  // Stack traces need only the positions. The sources are half of the bundle, which a worker holds several times.
  webpackConfigHook: (config) => ({ ...config, context: ROOT, devtool: 'inline-nosources-source-map' }),
});
writeFileSync(join(dist, 'workers/workflow-bundle.js'), code);
writeFileSync(BUILD_STAMP, digest);
