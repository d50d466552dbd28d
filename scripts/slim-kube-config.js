// The kubeconfig code of @kubernetes/client-node imports its whole generated API, which costs each process 0.7 s and
// 70 MB. Windlass never asks it for a client, so the built file gets that code without the API.
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './stamps.js';

const file = join(ROOT, 'dist/platform/kube/config.js');

const withoutGeneratedApi = {
  name: 'without-generated-api',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/gen\/index\.js$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    // node-fetch's fallback for a Node.js without URL. It loads `punycode`, of which Node.js 21 and later warn.
    bundler.onResolve({ filter: /^whatwg-url$/ }, ({ path }) => ({ path, namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'export let createConfiguration, ServerConfiguration;',
    }));
    bundler.onResolve({ filter: /./ }, ({ path, importer }) => {
      // What other files load too stays outside, so that it is loaded once.
      const isShared =
        importer === file ? !path.startsWith('@kubernetes/') : /^(socks-proxy-agent|hpagent)$/.test(path);
      return isShared ? { path, external: true } : null;
    });
  },
};

await build({
  absWorkingDir: ROOT,
  entryPoints: [file],
  outfile: file,
  allowOverwrite: true,
  bundle: true,
  platform: 'node',
  format: 'esm',
  legalComments: 'eof',
  plugins: [withoutGeneratedApi],
  // Some of what the library imports is CommonJS.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
});
