// What each folder may import of ours, besides itself. docs/architecture.md explains the layers.
const layers = {
  api: [],
  platform: [],
  plan: ['api'],
  workflows: ['api', 'plan', 'activities'],
  controllers: ['api', 'plan', 'platform', 'provisioners/host'],
  activities: ['api', 'plan', 'platform', 'controllers'],
  'local-cluster': ['api', 'platform'],
  watcher: ['api', 'plan', 'platform'],
  workers: ['api', 'plan', 'platform', 'activities', 'workflows'],
  sdk: ['api', 'platform'],
  'provisioners/host': ['api', 'platform', 'sdk'],
  'provisioners/bundled': ['sdk'],
  gateway: ['api', 'plan', 'platform'],
  inspect: ['api', 'plan', 'platform'],
  console: ['api', 'plan', 'platform', 'controllers', 'sdk', 'provisioners/host', 'inspect'],
  cli: [
    'api',
    'plan',
    'platform',
    'controllers',
    'local-cluster',
    'watcher',
    'workers',
    'sdk',
    'provisioners/host',
    'gateway',
    'inspect',
    'console',
  ],
};

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, allowed]) => ({
      name: `${layer.replace('/', '-')}-imports`,
      severity: 'error',
      from: { path: `^${layer}/` },
      to: { path: `^(${Object.keys(layers).join('|')}|test)/`, pathNot: `^(${[layer, ...allowed].join('|')})/` },
    })),
    {
      name: 'workflows-take-only-types-from-activities',
      severity: 'error',
      from: { path: '^workflows/' },
      to: { path: '^activities/', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'pure-layers-use-no-node-modules',
      severity: 'error',
      from: { path: '^(api|plan|workflows)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
