// Bundles what runs in a browser: the console's page, the frame for components, and the bundled packages' components.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './stamps.js';

const page = (file, out) => ({ in: `console/page/${file}`, out: `console/public/${out}` });

const components = readdirSync(join(ROOT, 'provisioners/bundled'))
  .map((name) => `provisioners/bundled/${name}`)
  .filter((folder) => existsSync(join(ROOT, folder, 'ui/index.ts')))
  .map((folder) => ({ in: `${folder}/ui/index.ts`, out: `${folder}/lib/ui/index` }));

await build({
  absWorkingDir: ROOT,
  entryPoints: [
    page('page.html', 'page'),
    page('main.ts', 'page'),
    page('styles/page.css', 'page'),
    page('icon.svg', 'icon'),
    page('frame/frame.html', 'frame'),
    page('frame/main.ts', 'frame'),
    page('styles/frame.css', 'frame'),
    ...components,
  ],
  outdir: 'dist',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2022',
  legalComments: 'eof',
  logLevel: 'warning',
});
