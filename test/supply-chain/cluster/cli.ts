import { expect } from 'vitest';
import { configMaps } from '../../../api/objects.js';
import { workloads } from '../../../api/supply-chain.js';
import { cli, file } from '../../support/cli.js';
import { configMap } from '../chain-box.js';
import { feature } from './fixture.js';

feature('plan, apply, status and delete take a chain with its templates and a Workload', async ({ chain }) => {
  const { box } = chain;
  const manifest = (kind, name, spec, labels = {}) => ({
    apiVersion: workloads.apiVersion,
    kind,
    metadata: { name, labels },
    spec,
  });
  const [name, selector] = [box.namespace, { test: box.namespace }];
  const build = manifest('ClusterImageTemplate', name, {
    template: configMap('build', { image: 'one' }),
    imagePath: '.data.image',
  });
  const deploy = (value) => manifest('ClusterTemplate', name, { template: configMap('deployed', { value }) });
  const resources = [
    { name: 'build', templateRef: { kind: build.kind, name } },
    { name: 'deploy', templateRef: { kind: 'ClusterTemplate', name }, images: [{ name: 'built', resource: 'build' }] },
  ];
  const all = file(
    box,
    'all.yaml',
    manifest('Workload', 'app', {}, selector),
    manifest('ClusterSupplyChain', name, { selector, resources }),
    build,
    deploy('$(image)$'),
  );
  async function run(line) {
    const { code, output, stdout } = await cli(box, line).result();
    expect(code, output).toBe(0);
    return stdout;
  }
  const plan = async (path) =>
    JSON.parse(await run(`plan -f ${path} -o json`)).steps.map(
      ({ action, what, order = '-' }) => `${order} ${action} ${what}`,
    );

  expect(await plan(all)).toEqual(['1 run build', '2 run deploy']);
  await run(`apply -f ${all}`);
  expect((await chain.get(configMaps, 'deployed')).data).toEqual({ value: 'one' });
  const [edited, status] = await Promise.all([
    plan(file(box, 'edit.yaml', deploy('$(image)$!'))),
    run('status workload/app'),
  ]);
  expect(edited).toEqual(['1 run deploy', '- reuse build']);
  expect(status).toMatch(/build.*Ready.*deploy.*Ready/s);
  await run(`delete -f ${all}`);
  expect(await chain.get(workloads, 'app')).toBeUndefined();
});
